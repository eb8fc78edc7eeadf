package finalizer

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/markdown"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func TestThePageChecksTheRecord(t *testing.T) {
	const (
		opening = "Ferries leave from the north quay."
		more    = "In winter the last crossing is cancelled without notice."
		surplus = "answer-part-unread:text that the page shows and the record lacks; it is kept in page.md"
		diagram = `<div class="mermaid"><svg><text>Quay</text></svg></div>`
	)
	layout := provider.Layout{Markdown: markdown.Rules{Citation: ".pill"}}
	widget := []record.File{{Name: "ferries.html", Content: []byte("<b>" + more + "</b>")}}
	for _, c := range []struct {
		name, recorded, body string
		beside               []string
		files                []record.File
		warning, kept        string
	}{
		{name: "the same", recorded: opening + "\n\n" + more, body: "<p>" + opening + "</p><p>" + more + "</p>"},
		{name: "a paragraph more", recorded: opening, body: "<p>" + opening + "</p><p>" + more + "</p>", warning: surplus, kept: more},
		{name: "a sentence more", recorded: opening, body: "<p>" + opening + " " + more + "</p>", warning: surplus, kept: more},
		{name: "more that a file holds", recorded: opening, body: "<p>" + opening + "</p><p>" + more + "</p>", files: widget},
		{name: "more with no spaces", recorded: "渡轮从北码头出发。", body: "渡轮从北码头出发。冬季末班船可能临时取消。", warning: surplus, kept: "冬季"},
		{name: "less", recorded: opening + more, body: opening},
		{name: "other markup", recorded: "1. __Ferries__ leave\n1. from the [north quay][1].", body: `<ol><li><b>Ferries</b> leave</li><li>from the <a href="https://ferries.test/a/long/way/to/the/timetable">north quay</a>.</li></ol>`},
		{name: "a long citation", recorded: opening, body: opening + `<span class="pill">` + more + `</span>`},
		{name: "a diagram", recorded: opening, body: opening + diagram, warning: `answer-part-unread:diagram "Quay"`},
		{name: "a diagram with its source", recorded: opening + "\n```mermaid\ngraph LR\n```", body: opening + diagram},
		{name: "a frame", recorded: opening, body: opening, beside: []string{"<iframe></iframe>"}, warning: "answer-part-unread:iframe"},
		{name: "a widget's frame", recorded: opening, body: opening, beside: []string{"<iframe></iframe>"}, files: widget},
		{name: "a card", recorded: opening, body: opening, beside: []string{"<p>Wind: 9 knots</p>"}, warning: `answer-part-unread:text "Wind: 9 knots"`, kept: "9 knots"},
		{name: "a file's card", recorded: opening, body: opening, beside: []string{"<p>Ferries, HTML</p>"}, files: widget},
	} {
		answer := whole{text: c.recorded, contents: map[session.Text]string{}, Answer: session.Answer{Source: "record"}}
		turn := &provider.Turn{Marker: provider.Finished, Parts: []provider.Part{{HTML: "<div>" + c.body + "</div>"}}, Beside: c.beside}
		if err := answer.addShown(layout, turn, &record.Answer{Files: c.files}, nil); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var kept string
		for _, offer := range answer.Offers {
			kept += answer.contents[offer.Text]
		}
		if got := strings.Join(ledger.Ledger(answer.notes).Warnings(), "; "); got != c.warning || answer.text != c.recorded {
			t.Errorf("%s: warnings %q and text %q, want %q", c.name, got, answer.text, c.warning)
		}
		if !strings.Contains(kept, c.kept) || (kept == "") != (c.kept == "") {
			t.Errorf("%s: kept %q, want %q", c.name, kept, c.kept)
		}
	}
}

func TestAnEmptyAnswerIsNotAccepted(t *testing.T) {
	turn := &provider.Turn{Marker: provider.Finished, Parts: []provider.Part{{HTML: "<div><canvas></canvas></div>"}}}
	answer := whole{contents: map[session.Text]string{}, Answer: session.Answer{Source: "page"}}
	if err := answer.addShown(provider.Layout{}, turn, &record.Answer{}, nil); err == nil || !strings.Contains(err.Error(), "canvas") {
		t.Errorf("a canvas alone: %v", err)
	}
	turn.Documents = []provider.DocumentMark{{Title: "Plan", HTML: "<p>Sail.</p>"}}
	if err := answer.addShown(provider.Layout{}, turn, &record.Answer{}, nil); err != nil || len(answer.Offers) != 1 || answer.contents[answer.Offers[0].Text] != "Sail.\n" {
		t.Errorf("with a document: %v, offers %v", err, answer.Offers)
	}
}

func TestTheStoredTurnHasNoSecretsAndALimit(t *testing.T) {
	stored := storedTurn(`<div data-turn-key="k1" data-access-token="SECRET" onclick="SECRET"><img src="/a?id=7&amp;sig=SECRET"><input type="hidden" value="SECRET">` +
		`<i data-state="eyJSECRETSECRET.SECRET.SECRET"></i><p>Set ?token=abc &amp; go</p></div>`)
	if strings.Contains(stored, "SECRET") {
		t.Errorf("a secret is stored: %s", stored)
	}
	for _, kept := range []string{`data-turn-key="k1"`, "id=7", "Set ?token=abc &amp; go"} {
		if !strings.Contains(stored, kept) {
			t.Errorf("%s is lost: %s", kept, stored)
		}
	}
	if long := storedTurn("<p>" + strings.Repeat("a", maxTurn)); len(long) != maxTurn || !strings.HasSuffix(long, turnCut) {
		t.Errorf("a long turn is stored in %d bytes", len(long))
	}
}

// viewing is a page that shows an image, and a document whose second card opens nothing.
type viewing struct{ *saving }

func (viewing) CopyImage(context.Context, string) ([]byte, error) { return []byte(png), nil }

func (viewing) ReadDocument(_ context.Context, _ session.Anchor, card int) (string, []string, error) {
	if card == 2 {
		return "", nil, errors.New("closed")
	}
	return "# Plan", []string{"canvas"}, nil
}

func TestAFileThatMayNotBeTheSitesOwnSaysSo(t *testing.T) {
	blob := session.Offer{Kind: session.Image, URL: "blob:1"}
	for name, c := range map[string]struct {
		offer   session.Offer
		revoked bool
		labels  []string
		warning string
	}{
		"a blob":           {offer: blob, labels: []string{"image-1.png"}},
		"a revoked blob":   {offer: blob, revoked: true, labels: []string{"image-1.copy.png"}, warning: "file-artifact-copied:image-1.copy.png"},
		"a known path":     {offer: session.Offer{Kind: session.File, Name: "a.csv", Path: "/d/a.csv"}, labels: []string{"a.csv"}},
		"a guessed path":   {offer: session.Offer{Kind: session.File, Name: "a.csv", Path: "/d/a.csv", Guessed: true}, labels: []string{"a.csv"}, warning: "file-artifact-guessed:a.csv: fetched as /d/a.csv"},
		"a document":       {offer: session.Offer{Kind: session.File, Name: "p.md", Document: true, Card: 1}, labels: []string{"p.md"}, warning: "answer-part-unread:document p.md: canvas"},
		"one that is shut": {offer: session.Offer{Kind: session.File, Name: "p.md", Document: true, Card: 2}, warning: "answer-part-unread:document p.md: closed"},
	} {
		save(t, name, []session.Offer{c.offer}, func(s *saving) {
			s.Page = func(context.Context) (Fetcher, error) { return viewing{s}, nil }
			if c.revoked {
				s.forGood(blob.URL, failing(cdp.ErrFetch))
			}
			if got := strings.Join(s.want(session.Complete, c.labels...).Ledger.Warnings(), "; "); got != c.warning {
				s.Errorf("warnings %q, want %q", got, c.warning)
			}
		})
	}
}

func (s *saving) setTexts(texts map[session.Text]string) {
	s.Helper()
	err := s.session.Update(s.Context(), func(r *session.Record) error {
		for name, text := range texts {
			r.SetText(name, text)
		}
		return nil
	})
	if err != nil {
		s.Fatal(err)
	}
}

func TestNoTextAndNoFileIsNotComplete(t *testing.T) {
	save(t, "saved", []session.Offer{picture}, func(s *saving) {
		s.setTexts(map[session.Text]string{session.AnswerText: ""})
		s.want(session.Complete, "image-1.png")
	})
	save(t, "lost", []session.Offer{picture}, func(s *saving) {
		s.setTexts(map[session.Text]string{session.AnswerText: ""})
		s.forGood(picture.URL, failing(cdp.ErrFetch))
		s.want(session.Failed)
	})
}

func TestTheSitesFormsLieBesideTheTranscript(t *testing.T) {
	s := newSaving(t, []session.Offer{file(turnName)})
	s.setTexts(map[session.Text]string{session.TurnText: "<p>turn", session.RecordText: "{}"})
	if err := s.Saver.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	r := s.session.Record()
	for name, want := range map[string]string{turnName: "<p>turn", recordName: "{}"} {
		got, err := os.ReadFile(filepath.Join(s.Home, ClaimFolder(r), name))
		if string(got) != want || slices.ContainsFunc(r.Artifacts, func(a session.Artifact) bool { return a.Label == name }) {
			t.Errorf("%s holds %q (%v), want %q and no artifact of that name", name, got, err, want)
		}
	}
}

func TestAFileThatOnlyThePageShowsIsOffered(t *testing.T) {
	layout := provider.Layout{FileDir: "/d/"}
	turn := &provider.Turn{Files: []provider.FileMark{{Name: "a.csv"}}}
	for name, c := range map[string]struct {
		recorded record.File
		want     int
	}{
		"the record has it":       {record.File{Name: "a.csv", Path: "/d/a.csv"}, 0},
		"the record has a canvas": {record.File{Name: "Essay.md", Content: []byte("E")}, 1},
	} {
		if got := unrecordedFiles(layout, turn, []record.File{c.recorded}); len(got) != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
