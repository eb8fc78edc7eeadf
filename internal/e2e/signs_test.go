package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/ledger"
)

// The toast comes and goes between send and poll, and the page then marks the answer as finished.
func TestToastBetweenSendAndPoll(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	for _, tc := range []struct{ name, toast, proof string }{
		{"harmless", "Copied", "marker"},
		{"an error", "Something went wrong", ""},
		{"an error, and a record", "Something went wrong", "record"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := s.on(t, fixtures.Claude, func(o *fixtures.Options) {
				if tc.proof != "record" {
					o.RecordStatus = http.StatusServiceUnavailable
				}
			})
			sent, reply := c.send(webai.Request{})
			reply.Finish("Half")
			c.must(c.Browser.Evaluate(c.Ctx, sent.TargetID, `(async () => {
				while (!document.body.textContent.includes('Half')) await new Promise((done) => setTimeout(done, 50));
				const toast = Object.assign(document.createElement('div'), { className: 'toast', textContent: '`+tc.toast+`' });
				document.body.append(toast);
				await 0;
				toast.remove();
			})()`, nil))
			if tc.proof != "" {
				if proof := c.answered(sent, "Half").Evidence.Proof; proof != tc.proof {
					t.Errorf("the proof is %q", proof)
				}
				return
			}
			result := c.failed(c.poll(sent), ledger.SiteError)
			if result.PartialText != "Half" || !strings.Contains(result.Error.Message, tc.toast) {
				t.Errorf("it ended with %q and the partial text %q", result.Error.Message, result.PartialText)
			}
		})
	}
}
