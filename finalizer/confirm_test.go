package finalizer

import (
	"net/http"
	"testing"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func TestConfirm(t *testing.T) {
	const home = "https://chatgpt.com/"
	submitted := func(s *scene, skeleton string, since ...string) provider.Look {
		s.session.Edit(func(r *session.Record) {
			r.State, r.URL, r.Anchor = session.Submitting, "", session.Anchor{}
			r.SetText(session.PromptText, "What is two and two?")
		})
		look := showing(provider.Writing, "So far")
		look.Turn.Skeleton, look.Since = skeleton, since
		s.always(look, nil)
		return look
	}
	newChat := provider.Look{URL: home, Loaded: true, Layout: "autumn", Composer: true, Draft: true, Since: []string{home}}

	play(t, "the prompt shows, and the conversation is named", func(s *scene) {
		look := submitted(s, "What is two and two?", home, ourURL)
		s.watcher.Own = true
		s.always(at(home+"c/WEB:1", look), nil)
		s.from(20*time.Second, look, nil)
		s.want(session.Sent, "", "")
		if r := s.session.Record(); r.URL != ourURL || r.Anchor.PromptID != "prompt" || len(r.Ledger) > 0 {
			s.Errorf("stored %s, %+v and %q", r.URL, r.Anchor, r.Ledger.Warnings())
		}
	})
	play(t, "the site's request names it", func(s *scene) {
		submitted(s, "somethingelse")
		s.request = provider.Submission{PromptID: "prompt", Status: http.StatusOK, Altered: true}
		s.want(session.Sent, "", "")
		s.wantNoted(ledger.PromptAltered, true)
	})
	play(t, "another prompt shows", func(s *scene) {
		submitted(s, "What is two and six?", home, ourURL)
		s.want(session.Submitting, ledger.CommitUnverified, "")
	})
	play(t, "an older conversation has the same words", func(s *scene) {
		submitted(s, "What is two and two?", home, otherURL, ourURL)
		s.want(session.Submitting, ledger.CommitUnverified, "")
	})
	play(t, "not finding it never proves it unsent", func(s *scene) {
		submitted(s, "")
		s.session.Edit(func(r *session.Record) { r.Clock.Budget = 10 * time.Second })
		s.always(newChat, nil)
		s.want(session.Unconfirmed, ledger.Budget, "")
		if !s.session.Record().WasSent() {
			s.Error("the prompt counts as unsent")
		}
	})
	play(t, "an unknown look ends nothing, even when late", func(s *scene) {
		submitted(s, "")
		s.session.Edit(func(r *session.Record) { r.Clock.Budget = 10 * time.Second })
		s.always(provider.Look{}, nil)
		s.want(session.Submitting, ledger.CommitUnverified, "")
	})
	play(t, "the user has taken the tab", func(s *scene) {
		submitted(s, "")
		s.always(provider.Look{URL: "https://example.test/", Loaded: true}, nil)
		s.want(session.Submitting, ledger.TargetMismatch, "")
	})
	for status, c := range map[int]struct {
		code    ledger.Code
		wasSent bool
	}{http.StatusTooManyRequests: {ledger.RateLimited, false}, http.StatusBadGateway: {ledger.SiteError, true}} {
		play(t, http.StatusText(status), func(s *scene) {
			submitted(s, "")
			s.always(newChat, nil)
			s.request = provider.Submission{Status: status}
			s.want(session.Failed, c.code, "")
			if got := s.session.Record().WasSent(); got != c.wasSent {
				s.Errorf("WasSent is %t", got)
			}
		})
	}
}

func TestAdoptWaitsForThePageToFill(t *testing.T) {
	play(t, "a later turn appears", func(s *scene) {
		s.withoutWitnesses()
		s.session.Edit(func(r *session.Record) { r.Anchor = session.Anchor{Latest: true} })
		later := showing(provider.Finished, "Later.")
		later.Turns, later.Turn.PromptID = 2, "later"
		s.from(time.Second, later, nil)
		s.want(session.Saving, "", "Later.")
		if anchor := s.session.Record().Anchor; anchor.Latest || anchor.PromptID != "later" {
			s.Errorf("the anchor is %+v", anchor)
		}
	})
}
