package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

var (
	ctx     = context.Background()
	now     = session.Instant{Wall: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	errMine = errors.New("the caller's own error")
)

// runSuite runs every test of the store, each on the empty database at the place that fresh returns.
func runSuite(t *testing.T, fresh func(*testing.T) string) {
	for name, test := range map[string]func(rig){
		"a key has one session":          testKeys,
		"a change is whole or not":       testAtomicity,
		"texts are exact":                testTexts,
		"finding and listing":            testFinding,
		"searching":                      testSearch,
		"searching unfinished text":      testSearchOfUnfinishedText,
		"searching an older webai's":     testSearchOfOlderWrites,
		"follow-ups":                     testFollowUps,
		"an end releases the lease":      testRelease,
		"leases are kept by browser":     testLeases,
		"notices":                        testNotices,
		"deleting":                       testDeleting,
		"a damaged record is an error":   testDamagedRecord,
		"many processes, many writers":   testManyWriters,
		"an interrupted caller's writes": testInterruptedCaller,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			place := fresh(t)
			test(rig{t, openAt(t, place), place})
		})
	}
}

func storeAt(place string) (*Store, error) {
	if strings.HasPrefix(place, "postgres") {
		return Postgres(place)
	}
	return SQLite(place), nil
}

func openAt(t testing.TB, place string) *Store {
	s, err := storeAt(place)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

type rig struct {
	testing.TB
	s     *Store
	place string
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// got returns a check of a call's value, which also fails on its error.
func (r rig) got(value any, err error) func(want any) {
	return func(want any) {
		r.Helper()
		r.must(err)
		if diff := cmp.Diff(want, value); diff != "" {
			r.Error(diff)
		}
	}
}

func (r rig) create(records ...*session.Record) {
	r.Helper()
	for _, record := range records {
		r.got(r.s.Create(ctx, record, nil))((*session.Record)(nil))
	}
}

func (r rig) move(id string, to session.State) {
	r.Helper()
	_, err := r.s.Update(ctx, id, func(record *session.Record) error { return record.Move(to, now) })
	r.must(err)
}

func idOf(record *session.Record, err error) (string, error) {
	if record == nil {
		return "", err
	}
	return record.ID, err
}

func (r rig) addLeases(browser string, added ...lease.Lease) {
	r.Helper()
	r.must(r.s.EditLeases(ctx, browser, func(leases []lease.Lease) []lease.Lease { return append(leases, added...) }))
}

func (r rig) leaseStates(browser string) (states []string, err error) {
	leases, err := r.s.Leases(ctx, browser)
	for _, l := range leases {
		states = append(states, l.ID+" "+string(l.State))
	}
	return states, err
}

func testKeys(r rig) {
	r.create(&session.Record{ID: "A", State: session.Queued, Key: "key"}, &session.Record{ID: "B"}, &session.Record{ID: "C"})
	r.got(idOf(r.s.Create(ctx, &session.Record{ID: "D", Key: "key"}, nil)))("A")
	r.got(idOf(r.s.ByKey(ctx, "")))("")
	r.move("A", session.Failed)
	r.create(&session.Record{ID: "D", State: session.Sent, Key: "key"})
	r.move("D", session.Failed)
	r.got(idOf(r.s.ByKey(ctx, "key")))("D")
}

func testAtomicity(r rig) {
	_, err := r.s.Create(ctx, &session.Record{ID: "A"}, func(context.Context, *sql.Tx) error { return errMine })
	r.got(errors.Is(err, errMine), nil)(true)
	r.got(r.s.Count(ctx, Filter{}))(0)

	r.create(&session.Record{ID: "A", State: session.Sent})
	for _, c := range []struct {
		err    error
		state  session.State
		text   string
		events int
	}{{errMine, session.Sent, "", 0}, {nil, session.Cancelled, "So far", 1}} {
		_, err := r.s.Update(ctx, "A", func(record *session.Record) error {
			record.SetText(session.PartialText, "So far")
			return errors.Join(record.Move(session.Cancelled, now), c.err)
		})
		r.got(errors.Is(err, c.err), nil)(true)
		r.got(r.s.Count(ctx, Filter{States: []session.State{c.state}}))(1)
		r.got(r.s.Text(ctx, "A", session.PartialText))(c.text)
		events, err := r.s.Events(ctx, "A", 0)
		r.got(len(events), err)(c.events)
	}
	_, err = r.s.Update(ctx, "A", func(record *session.Record) error { record.State = session.Complete; return nil })
	r.got(errors.Is(err, errFinal), nil)(true)
}

func testTexts(r rig) {
	r.create(&session.Record{ID: "A", State: session.Queued, Title: "\x00'; --", Options: session.Options{Attachments: []session.Attachment{{Name: "a.bin"}}}})
	const upload = session.AttachmentPrefix + "0"
	for _, text := range []string{"\x00\xff'; DROP TABLE texts; --\r\n", "", strings.Repeat("한", 1<<19)} {
		_, err := r.s.Update(ctx, "A", func(record *session.Record) error {
			record.SetText(session.PromptText, text)
			record.SetText(upload, "bytes")
			return nil
		})
		r.must(err)
		stored, err := r.s.Text(ctx, "A", session.PromptText)
		r.got(stored == text, err)(true)
	}
	r.got(r.s.Text(ctx, "A", upload))("bytes")
	r.move("A", session.Submitting)
	r.got(r.s.Text(ctx, "A", upload))("")
}

func testFinding(r rig) {
	r.create(
		&session.Record{ID: "01AA", Vendor: "grok", State: session.Sent},
		&session.Record{ID: "01AB", Vendor: "claude", State: session.Complete, Options: session.Options{Label: "it's"}},
		&session.Record{ID: "01B0", Vendor: "grok", State: session.Complete},
	)
	r.got(idOf(r.s.Find(ctx, " 01b ")))("01B0")
	for prefix, code := range map[string]ledger.Code{"01A": ledger.Ambiguous, "01C": ledger.SessionNotFound, "": ledger.SessionNotFound, "%": ledger.SessionNotFound, "\x00\xff": ledger.SessionNotFound} {
		if _, err := r.s.Find(ctx, prefix); !ledger.Is(err, code) {
			r.Errorf("%q gave %v, want %s", prefix, err, code)
		}
	}
	for want, filter := range map[string]Filter{
		"01B0 01AB 01AA": {}, "01B0 01AA": {Vendor: "grok"}, "01AB": {Label: "it's"}, "01B0 01AB": {Limit: 2}, "01AB 01AA": {Before: "01B0"},
		"01AA": {States: session.OpenStates(), Vendor: "grok"}, "": {Vendor: "gemini"},
	} {
		records, err := r.s.List(ctx, filter)
		var ids []string
		for _, record := range records {
			ids = append(ids, record.ID)
		}
		r.got(strings.Join(ids, " "), err)(want)
	}
}

func testRelease(r rig) {
	r.create(
		&session.Record{ID: "A", State: session.Saving, TargetID: "a"}, &session.Record{ID: "B", State: session.Saving, TargetID: "b"},
		&session.Record{ID: "C", State: session.Sent, TargetID: "c"},
	)
	r.addLeases("",
		lease.Lease{ID: "1", SessionID: "A", TargetID: "a", State: lease.Active}, lease.Lease{ID: "2", SessionID: "B", TargetID: "b", State: lease.Active},
		lease.Lease{ID: "3", SessionID: "C", TargetID: "c", State: lease.Active}, lease.Lease{ID: "4", SessionID: "A", TargetID: "older", State: lease.Active},
		lease.Lease{ID: "5", SessionID: "B", State: lease.Reserved}, lease.Lease{ID: "6", SessionID: "B", State: lease.Waiting},
	)
	r.move("A", session.Complete)
	r.move("B", session.Failed)
	r.move("C", session.Saving)
	r.addLeases("", lease.Lease{ID: "7", SessionID: "B", TargetID: "late", State: lease.Active})
	r.got(r.leaseStates(""))([]string{"1 pooled", "2 released", "3 active", "4 released", "7 released"})
}

func testLeases(r rig) {
	r.addLeases("one", lease.Lease{ID: "3", Browser: "one", State: lease.Pooled}, lease.Lease{ID: "1", Browser: "one", State: lease.Pooled})
	r.addLeases("two", lease.Lease{ID: "2", Browser: "two", State: lease.Pooled})
	r.got(r.leaseStates("one"))([]string{"1 pooled", "3 pooled"})
	r.must(r.s.EditLeases(ctx, "one", func([]lease.Lease) []lease.Lease { return nil }))
	r.got(r.leaseStates(""))([]string{"2 pooled"})
}

func testNotices(r rig) {
	r.s.Channels = []string{"webhook", "desktop"}
	r.create(&session.Record{ID: "A", State: session.Sent})
	take := func(channel string, after time.Duration, attempts int) session.Notice {
		r.Helper()
		at := now.Wall.Add(after)
		notice, found, err := r.s.TakeNotice(ctx, channel, at, at.Add(time.Minute))
		r.got([]any{found, notice.Attempts}, err)([]any{attempts > 0, attempts})
		return notice
	}
	r.move("A", session.Saving)
	take("webhook", 0, 0)
	r.move("A", session.Complete)
	r.got(take("webhook", 0, 1).Event.Event, nil)("complete")
	take("webhook", time.Second, 0)
	notice := take("webhook", time.Minute, 2) // Its first taker has died.
	r.must(r.s.SettleNotice(ctx, notice, now.Wall.Add(time.Hour)))
	due, _, err := r.s.NextNotice(ctx, "webhook")
	r.got(due, err)(now.Wall.Add(time.Hour))
	r.must(r.s.SettleNotice(ctx, notice, time.Time{}))
	take("webhook", 24*time.Hour, 0)
	take("desktop", 0, 1)
}

func testDeleting(r rig) {
	r.s.Channels = []string{"webhook"}
	for _, id := range []string{"A", "B"} {
		record := &session.Record{ID: id, State: session.Sent}
		record.SetText(session.PromptText, "Hello")
		r.create(record)
		r.move(id, session.Failed)
	}
	r.must(r.s.Delete(ctx, "A"))
	db, err := r.s.DB(ctx)
	r.must(err)
	for _, table := range []string{"sessions", "texts", "events", "notices"} {
		r.got(documents[int](ctx, db, "SELECT COUNT(*) FROM "+table))([]int{1})
	}
	r.got(r.s.Text(ctx, "B", session.PromptText))("Hello")
}

func testDamagedRecord(r rig) {
	r.create(&session.Record{ID: "A", State: session.Sent})
	db, err := r.s.DB(ctx)
	r.must(err)
	_, err = db.ExecContext(ctx, `UPDATE sessions SET record = '{"id":'`)
	r.must(err)
	_, listErr := r.s.List(ctx, Filter{})
	_, updateErr := r.s.Update(ctx, "A", func(*session.Record) error { return nil })
	if !ledger.Is(listErr, ledger.StoreUnreadable) || !ledger.Is(updateErr, ledger.StoreUnreadable) {
		r.Errorf("got %v and %v", listErr, updateErr)
	}
}

// testInterruptedCaller holds that a Ctrl-C never leaves it in doubt whether a write was made.
func testInterruptedCaller(r rig) {
	r.create(&session.Record{ID: "A", State: session.Queued})
	interrupted, interrupt := context.WithCancel(ctx)
	_, err := r.s.Update(interrupted, "A", func(record *session.Record) error {
		interrupt()
		return record.Move(session.Submitting, now)
	})
	r.must(err)
	r.got(r.s.Count(interrupted, Filter{States: []session.State{session.Submitting}}))(1)
}
