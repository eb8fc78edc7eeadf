package store

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// keptVersions name the stores in testdata, whose README says how they were made.
var keptVersions = []string{"release", "format-2"}

// shown is what the webai that made a store printed of one of its sessions.
type shown struct {
	SessionID   string
	State       session.State
	Vendor      string
	URL         string
	Label       string
	Parent      string
	Title       string
	CreatedAt   time.Time
	EndedAt     time.Time
	AnswerText  string
	PartialText string
	Error       struct {
		Code    ledger.Code `json:"errorCode"`
		Message string
	}
	Artifacts []session.Artifact
	Events    []session.Event
}

func TestKeptStores(t *testing.T) {
	for _, version := range keptVersions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := rig{TB: t, place: filepath.Join(t.TempDir(), "webai.db")}
			content, err := os.ReadFile("testdata/" + version + ".db")
			r.must(err)
			r.must(os.WriteFile(r.place, content, 0o600))
			raw, err := sql.Open("sqlite", dsn(r.place))
			r.must(err)
			defer raw.Close()
			testKept(r, raw, "testdata/"+version+".db.json")
		})
	}
}

func TestTheLatestFormatIsKept(t *testing.T) {
	if !slices.Contains(keptVersions, fmt.Sprint("format-", Format)) {
		t.Errorf("keep a store of format %d, as testdata/README.md says", Format)
	}
}

// testKept opens the store at r.place, which raw reads without migrating it.
func testKept(r rig, raw *sql.DB, shownFile string) {
	var sessions []shown
	content, err := os.ReadFile(shownFile)
	r.must(err)
	r.must(json.Unmarshal(content, &sessions))

	before := r.allRows(raw)
	r.s = openAt(r, r.place)
	r.must(r.s.Check(ctx))
	r.got(r.allRows(raw), nil)(before)
	readsAllFields[session.Record](r, raw, `SELECT record FROM sessions`)
	readsAllFields[session.Event](r, raw, `SELECT event FROM events`)
	readsAllFields[lease.Lease](r, raw, `SELECT lease FROM leases`)

	var states []session.State
	for _, s := range sessions {
		states = append(states, s.State)
	}
	if !slices.Equal(states, []session.State{session.Sent, session.Queued, session.Failed, session.Complete, session.Complete, session.Complete}) {
		r.Fatalf("%s has the states %v", shownFile, states)
	}
	testKeptSessions(r, sessions)
	testKeptLookUps(r, sessions)
	testKeptWrites(r, sessions)
}

// allRows returns the rows that every format has, those of the service's queue too.
func (r rig) allRows(db *sql.DB) (all []string) {
	for _, table := range []string{"sessions", "texts", "events", "notices", "leases", "holds", "river_job"} {
		rows, err := db.QueryContext(ctx, `SELECT * FROM `+table+` ORDER BY 1, 2`)
		r.must(err)
		names, err := rows.Columns()
		r.must(err)
		for rows.Next() {
			values := make([]any, len(names))
			for at := range values {
				values[at] = new(sql.NullString)
			}
			r.must(rows.Scan(values...))
			for at, value := range values {
				all = append(all, fmt.Sprintf("%s.%s %v", table, names[at], value))
			}
		}
		r.must(rows.Err())
	}
	return all
}

func testKeptSessions(r rig, want []shown) {
	records, err := r.s.List(ctx, Filter{})
	r.must(err)
	var got []shown
	for _, record := range records {
		got = append(got, r.show(record))
	}
	r.got(got, nil)(want)
}

func (r rig) show(record *session.Record) shown {
	s := shown{
		SessionID: record.ID, State: record.State, Vendor: record.Vendor, URL: record.Address(), Label: record.Options.Label,
		Parent: record.Parent, CreatedAt: record.CreatedAt, EndedAt: record.EndedAt, Artifacts: []session.Artifact{},
	}
	if record.Failure != nil {
		s.Error.Code = record.Failure.Code
		s.Error.Message = record.Failure.Message
	}
	for _, artifact := range record.Artifacts {
		artifact.Offer = ""
		s.Artifacts = append(s.Artifacts, artifact)
	}
	var err error
	s.Title, err = r.s.Text(ctx, record.ID, session.PromptText) // Each prompt is short enough to be its own title.
	r.must(err)
	s.AnswerText, err = r.s.Text(ctx, record.ID, session.AnswerText)
	r.must(err)
	s.PartialText, err = r.s.Text(ctx, record.ID, session.PartialText)
	r.must(err)
	s.Events, err = r.s.Events(ctx, record.ID, 0)
	r.must(err)
	return s
}

// keptIDs names the sessions that internal/tools/keepstore makes.
type keptIDs struct{ open, queued, failed, japanese, followUp, first string }

func idsOfKept(s []shown) keptIDs {
	return keptIDs{s[0].SessionID, s[1].SessionID, s[2].SessionID, s[3].SessionID, s[4].SessionID, s[5].SessionID}
}

func testKeptLookUps(r rig, sessions []shown) {
	id := idsOfKept(sessions)
	labelled := slices.IndexFunc(sessions, func(s shown) bool { return s.Label == "astronomy" })
	r.got(idOf(r.s.Find(ctx, "astronomy")))(sessions[labelled].SessionID)
	r.got(idOf(r.s.ByKey(ctx, "moons")))(id.first)
	followUps, err := r.s.FollowUps(ctx, id.first)
	r.got(len(followUps) == 1 && followUps[0].ID == id.followUp, err)(true)
	queued, err := r.s.Get(ctx, id.queued)
	r.must(err)
	r.got(queued.Options.Attachments[0].Name, nil)("notes.bin")
	if queued.Options.Attachments[0].Path == "" {
		r.got(r.s.Text(ctx, id.queued, session.AttachmentPrefix+"0"))("\x00\xff notes")
	}
	for text, want := range map[string]string{
		"TITAN saturn": id.first, "moons.csv": id.first, "mimas 396": id.followUp, "東京": id.japanese, "МИР": id.japanese,
		"goddess": id.failed, "summarize": id.queued, "universe": id.open, strings.ToLower(id.failed): id.failed, "titan mimas": "",
	} {
		r.finds(Filter{}, text, want)
	}
	r.got(r.stale(), nil)(2) // All but the two open sessions were found through the index.
}

func testKeptWrites(r rig, sessions []shown) {
	id := idsOfKept(sessions)
	_, err := r.s.Update(ctx, id.open, func(record *session.Record) error {
		record.Answer = &session.Answer{}
		record.SetText(session.AnswerText, "Titan is a speck in it")
		return record.Move(session.Saving, now)
	})
	r.must(err)
	r.move(id.open, session.Complete)
	r.move(id.queued, session.Cancelled)
	r.create(answered("NEW", "Is Titan cold?", "Very"))
	r.must(r.s.Delete(ctx, id.followUp))

	r.s = openAt(r, r.place)
	r.must(r.s.Check(ctx))
	r.finds(Filter{}, "titan", "NEW "+id.open+" "+id.first)
	r.finds(Filter{}, "mimas", "")
	r.got(r.stale(), nil)(0)
	events, err := r.s.Events(ctx, id.open, int64(len(sessions[0].Events)))
	r.got(len(events) == 2 && events[1].Event == string(session.Complete), err)(true)
	leases, err := r.s.Leases(ctx, "")
	r.got(slices.ContainsFunc(leases, func(l lease.Lease) bool { return l.SessionID == id.open && l.State == lease.Pooled }), err)(true)
}
