package finalizer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// whole is an answer that has passed the gate.
type whole struct {
	session.Answer
	text     string
	rivals   []string
	contents map[session.Text]string // of the offers that came with it
	notes    []ledger.Entry          // go to the ledger when the answer is stored
}

func (a *whole) note(code ledger.Code, detail string) {
	a.notes = append(a.notes, ledger.Entry{Code: code, Detail: detail})
}

// accept stores the answer, which stops the clocks. The page is nil for an answer that the record alone gives.
func (w *Watcher) accept(ctx context.Context, page Page, by verb) (next, error) {
	behind := page != nil && by == doneByRecord && w.pageIsBehind()
	if behind {
		if how, waits, err := w.awaitPage(ctx, page); waits {
			return how, err
		}
	}
	answer, err := w.assemble(by)
	if err == nil {
		err = answer.addShown(w.Profile.Layouts[w.look.Layout], cmp.Or(w.look.Turn, &provider.Turn{}), cmp.Or(w.site.answer, &record.Answer{}), w.Session.Record().Continued)
	}
	if err != nil {
		return w.doubt(ctx, ledger.ReadUnverified, err.Error())
	}
	if behind {
		answer.note(ledger.PartUnread, unseenCards)
	}
	answer.Proof = w.proof(by)
	return next{}, w.Session.Update(ctx, func(r *session.Record) error {
		now := w.Session.Now()
		r.Answer = &answer.Answer
		r.SetText(session.AnswerText, answer.text)
		for name, content := range answer.contents {
			r.SetText(name, content)
		}
		if w.look.Turn != nil {
			r.Anchor = provider.Pin(r.Anchor, w.look.Turn)
		}
		if w.site.answer == nil && w.site.missing != "" {
			r.Observe(now.Wall, ledger.RecordUnavailable, w.site.missing)
		}
		for _, note := range answer.notes {
			r.Observe(now.Wall, note.Code, note.Detail)
		}
		if len(answer.rivals) > 0 {
			r.Observe(now.Wall, ledger.Candidates, fmt.Sprintf("%s wrote %d answers; this is the first", w.Profile.Title, len(answer.rivals)+1))
		}
		if differs(r.Chosen, answer.Model) {
			r.Observe(now.Wall, ledger.ModelDiffers, fmt.Sprintf("%s answered, not %s", answer.Model, r.Chosen.Model))
		}
		if w.late {
			r.Observe(now.Wall, ledger.RecoveredLate, "")
		}
		return r.Move(session.Saving, now)
	})
}

// differs compares a menu's name for a model with the site's slug, which may add its maker, an effort and a date.
func differs(choice session.Choice, answered string) bool {
	chosen := choice.Model
	if !strings.ContainsFunc(chosen, unicode.IsDigit) || answered == "" {
		return false // A name with no version, such as Auto or Expert, is a mode that any model may serve.
	}
	if choice.Effort != "" && (provider.SameName(chosen+" "+choice.Effort, answered) || provider.SameName(chosen+" thinking", answered)) {
		return false
	}
	words := strings.Split(answered, "-")
	if last := words[len(words)-1]; len(last) == len("20060102") && strings.HasPrefix(last, "20") {
		words = words[:len(words)-1]
	}
	return !provider.SameName(chosen, answered) && !provider.SameName(chosen, strings.Join(words, "-")) && !provider.SameName(chosen, strings.Join(words[min(1, len(words)):], "-"))
}

func (w *Watcher) assemble(by verb) (answer whole, err error) {
	layout, turn := w.Profile.Layouts[w.look.Layout], cmp.Or(w.look.Turn, &provider.Turn{})
	recorded := cmp.Or(w.site.answer, &record.Answer{})
	answer = whole{text: recorded.Text, rivals: recorded.Rivals, contents: map[session.Text]string{}}
	answer.Source, answer.MessageID, answer.Model = "record", recorded.MessageID, cmp.Or(recorded.Model, turn.Model)
	for _, part := range recorded.Unread {
		answer.note(ledger.PartUnread, part)
	}
	if recorded.Doubt != "" {
		answer.note(ledger.CompletionUnverified, recorded.Doubt)
	}
	if recorded.Research != nil || turn.Research == provider.Reported {
		return answer.asReport(by, layout, turn)
	}
	if by == doneByPage {
		answer.Source = "page"
		if answer.text, answer.rivals, err = layout.Text(turn, w.Session.Record().Continued); err != nil {
			return whole{}, err
		}
		if answer.MessageID == "" && len(turn.Parts) > 0 {
			answer.MessageID = turn.Parts[len(turn.Parts)-1-len(answer.rivals)].ID
		}
	}

	for _, file := range recorded.Files {
		offer := session.Offer{Kind: session.File, Name: file.Name, Path: file.Path, FileID: file.ID, URL: file.URL, MessageID: file.MessageID, Link: file.Link}
		if file.Content != nil {
			offer.Text = answer.keep(string(file.Content))
		}
		answer.Offers = append(answer.Offers, offer)
	}
	for _, image := range recorded.Images {
		answer.Offers = append(answer.Offers, session.Offer{Kind: session.Image, FileID: image.ID, URL: image.URL})
	}
	// What the page shows and the record does not know of must not go missing in silence.
	if len(answer.rivals) == 0 {
		answer.Offers = append(answer.Offers, unrecordedFiles(layout, turn, recorded.Files)...)
	}
	if len(recorded.Images) == 0 {
		answer.Offers = append(answer.Offers, layout.Images(turn)...)
	}
	for at, rival := range answer.rivals {
		answer.Offers = append(answer.Offers, session.Offer{Kind: session.Transcript, Name: fmt.Sprintf("candidate-%d.md", at+2), Text: answer.keep(rival)})
	}
	return answer, nil
}

// asReport makes a research's report the answer, and also a file. The turn's own text is only a note.
func (a whole) asReport(by verb, layout provider.Layout, turn *provider.Turn) (_ whole, err error) {
	if a.rivals = nil; by == doneByPage {
		a.Source = "page"
		if a.text, err = layout.ReportText(turn.Report); err != nil {
			return whole{}, err
		}
	}
	a.Offers = []session.Offer{{Kind: session.File, Name: reportName, Text: a.keep(strings.TrimRight(a.text, "\n") + "\n")}}
	return a, nil
}

// recordedAs compares names without their endings, for a card shows a title.
func recordedAs(files []record.File, offer session.Offer) bool {
	title, _, _ := strings.Cut(offer.Name, ".")
	return slices.ContainsFunc(files, func(file record.File) bool {
		name, _, _ := strings.Cut(file.Name, ".")
		return provider.SameName(name, title)
	})
}

func (a *whole) keep(content string) session.Text {
	name := session.Text(fmt.Sprintf("offer/%d", len(a.contents)))
	a.contents[name] = content
	return name
}
