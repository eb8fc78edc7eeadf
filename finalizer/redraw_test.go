package finalizer

import (
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func TestEditedPromptIsAnother(t *testing.T) {
	const ours, theirs = "Is 7 > 5?", "Is 7 < 5?"
	asked := func(name string, recorded string, test func(*scene)) {
		play(t, name, func(s *scene) {
			s.session.Edit(func(r *session.Record) { r.SetText(session.PromptText, ours) })
			s.record = func(time.Duration) (record.Answer, error) {
				return record.Answer{Status: record.Finished, Text: "Record text.", Prompt: recorded}, nil
			}
			test(s)
		})
	}
	// underItsID shows a text as the page script does: as the anchor's turn only if the anchor has its hash.
	underItsID := func(s *scene, text string) {
		s.show = func(time.Duration) (provider.Look, error) {
			look := showing(provider.Finished, "Page text.")
			if look.Turn.Shown = text; s.session.Record().Anchor.Shown != text {
				look.Turn, look.InPlace = nil, provider.Redrawn{Shown: text, Skeleton: text, Named: true}
			}
			return look, nil
		}
	}
	wantAnswer := func(s *scene, taken bool) {
		s.Helper()
		if taken {
			s.want(session.Saving, "", "Record text.")
		} else {
			s.want(session.Unconfirmed, ledger.Silence, "")
		}
	}
	for _, text := range []string{ours, theirs} {
		asked("the page has "+text, "", func(s *scene) {
			underItsID(s, text)
			wantAnswer(s, text == ours)
		})
		asked("the page adds to it, and the record has "+text, text, func(s *scene) {
			underItsID(s, ours+" 10:42")
			wantAnswer(s, text == ours)
		})
		asked("the page is frozen, and the record has "+text, text, func(s *scene) {
			s.always(showing(provider.Writing, "Half"), nil)
			wantAnswer(s, text == ours)
		})
		asked("the page cuts it, and the record has "+text, text, func(s *scene) {
			s.session.Edit(func(r *session.Record) { r.Anchor.Partly = true })
			wantAnswer(s, text == ours)
		})
		asked("an older anchor finds "+text, "", func(s *scene) {
			look := showing(provider.Finished, "Page text.")
			look.Turn.Shown, look.Turn.Skeleton = "whole", text
			s.always(look, nil)
			wantAnswer(s, text == ours)
		})
	}
	asked("the record has it as the composer escaped it", `Is 7 \>&#x20;5?`, func(s *scene) { wantAnswer(s, true) })
}

func TestMissingPromptEndsSoonerLongAfterTheBudget(t *testing.T) {
	for overdue, took := range map[time.Duration]time.Duration{time.Second: fillPatience, time.Minute: longLook} {
		play(t, overdue.String(), func(s *scene) {
			s.withoutWitnesses()
			look := showing(provider.Finished, "")
			look.Turn = nil
			s.always(look, nil)
			s.session.Edit(func(r *session.Record) { r.Clock.Budget = -overdue })
			s.want(session.Unconfirmed, ledger.Budget, "")
			s.wantTime(took, took+2*time.Second)
		})
	}
}
