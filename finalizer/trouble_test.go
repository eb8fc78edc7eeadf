package finalizer

import (
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

func signed(marker provider.Marker, signs provider.Signs) provider.Look {
	look := showing(marker, "Half")
	look.Signs = signs
	return look
}

func TestTroubleBeatsTheMarker(t *testing.T) {
	play(t, "no sign", func(s *scene) {
		s.withoutWitnesses()
		s.always(signed(provider.Finished, provider.Signs{}), nil)
		s.want(session.Saving, "", "Half")
	})
	for _, c := range []struct {
		name  string
		signs provider.Signs
		state session.State
		code  ledger.Code
		words string
	}{
		{"error", provider.Signs{Kind: provider.NoticeError, Notice: "It broke"}, session.Failed, ledger.SiteError, "It broke"},
		{"limit", provider.Signs{Kind: provider.NoticeError, Notice: "No more", Limit: true}, session.Failed, ledger.RateLimited, "No more"},
		{"unclear alert", provider.Signs{Kind: provider.NoticeAlert, Notice: "Hmm"}, session.Failed, ledger.SiteError, "Hmm"},
		{"request", provider.Signs{Broken: "net::ERR_FAILED"}, session.Failed, ledger.SiteError, "net::ERR_FAILED"},
		{"Stop", provider.Signs{Stopped: true}, session.Cancelled, ledger.Cancelled, "stopped"},
	} {
		for _, marker := range []provider.Marker{provider.Finished, provider.Writing} {
			name := c.name + " " + string(marker)
			play(t, name, func(s *scene) {
				s.withoutWitnesses()
				s.always(signed(marker, c.signs), nil)
				s.want(c.state, c.code, "")
				s.wantTime(0, alertTime+longLook)
				if partial := s.text(session.PartialText); partial != "Half" || !strings.Contains(s.failure.Message, c.words) {
					s.Errorf("it ended with %q and the partial text %q", s.failure.Message, partial)
				}
			})
			play(t, name+" with a complete status", func(s *scene) {
				s.withoutWitnesses()
				s.status = func(time.Duration) provider.Status { return provider.Complete }
				s.always(signed(marker, c.signs), nil)
				s.want(c.state, c.code, "")
			})
			play(t, name+" with a finished record", func(s *scene) {
				s.always(signed(marker, c.signs), nil)
				s.want(session.Saving, "", "Record text.")
			})
		}
	}
}

func TestTroubleWaitsForASiteThatGoesOn(t *testing.T) {
	for name, status := range map[string]provider.Status{"streaming": provider.Streaming, "silent": provider.NoStatus} {
		play(t, name, func(s *scene) {
			s.always(signed(provider.Writing, provider.Signs{Broken: "net::ERR_FAILED"}), nil)
			s.status = func(time.Duration) provider.Status { return status }
			s.record = func(now time.Duration) (record.Answer, error) {
				if now < time.Minute {
					return record.Answer{Status: record.Unfinished}, nil
				}
				return record.Answer{Status: record.Finished, Text: "Whole."}, nil
			}
			if status == provider.Streaming {
				s.want(session.Saving, "", "Whole.")
			} else {
				s.want(session.Failed, ledger.SiteError, "")
			}
		})
	}
}

func TestUnclearDialogEndsOnlyAnAnswerThatEndsWithIt(t *testing.T) {
	dialog := provider.Signs{Kind: provider.NoticeAside, Notice: "Hmm"}
	play(t, "it ends", func(s *scene) {
		s.withoutWitnesses()
		s.always(signed(provider.Writing, dialog), nil)
		s.from(time.Minute, signed(provider.Finished, dialog), nil)
		s.want(session.Failed, ledger.SiteError, "")
	})
	play(t, "it goes on", func(s *scene) {
		s.withoutWitnesses()
		s.always(signed(provider.Writing, dialog), nil)
		s.from(time.Minute, showing(provider.Finished, "Whole."), nil)
		s.want(session.Saving, "", "Whole.")
	})
}

func TestProof(t *testing.T) {
	for want, arrange := range map[string]func(*scene){
		"record": func(*scene) {},
		"marker": (*scene).withoutWitnesses,
		"status": func(s *scene) {
			s.withoutWitnesses()
			s.status = func(time.Duration) provider.Status { return provider.Complete }
		},
	} {
		play(t, want, func(s *scene) {
			arrange(s)
			if err := s.run(); err != nil {
				s.Fatal(err)
			}
			if got := s.session.Record().Answer.Witness(); got != want {
				s.Errorf("the proof is %q", got)
			}
		})
	}
	for source, want := range map[string]string{"record": "record", "page": "marker"} {
		if got := (&session.Answer{Source: source}).Witness(); got != want {
			t.Errorf("an answer from the %s that was stored without a proof has %q", source, got)
		}
	}
}
