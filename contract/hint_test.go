package contract_test

import (
	"regexp"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func advisesResend(hint string) bool {
	hint = regexp.MustCompile(`Do not send it again|will be refused again|fetch it again|cleanup again`).ReplaceAllString(hint, "")
	return regexp.MustCompile(`(?i)\bagain\b|repeat`).MatchString(hint)
}

func TestNoHintAdvisesASecondSend(t *testing.T) {
	for _, definition := range ledger.Definitions() {
		if definition.Stage == "" {
			continue
		}
		failure := ledger.Fail(definition.Code, "failed")
		for _, state := range session.States()[1:] {
			sent := contract.Result{SessionID: "S1", State: state}.Failed(failure)
			if hint := sent.Error.RetryHint; advisesResend(hint) || hint == "" {
				t.Errorf("%s in the state %s advises %q", definition.Code, state, hint)
			}
		}
		unsent := contract.Result{SessionID: "S1", State: session.Failed, Unsent: true}.Failed(failure)
		if advisesResend(unsent.Error.RetryHint) != advisesResend(definition.Remedy) {
			t.Errorf("%s, never sent, advises %q", definition.Code, unsent.Error.RetryHint)
		}
	}
}

func TestHintFollowsTheState(t *testing.T) {
	for _, c := range []struct {
		result contract.Result
		code   ledger.Code
		want   string
	}{
		{contract.Result{State: session.Failed, Progress: 1}, ledger.SiteError, "Send the prompt again."},
		{contract.Result{State: session.Failed}, ledger.SiteError, "The site may have the prompt, so fetch its answer: webai sessions resume S1"},
		{contract.Result{State: session.Queued}, ledger.StoreWriteFailed, "Free disk space or mend the permissions, then run the command again."},
		{contract.Result{State: session.Sent}, ledger.StoreWriteFailed, "Free disk space or mend the permissions. The prompt is out, so pick it up: webai poll --session S1"},
		{contract.Result{State: session.Complete}, ledger.StoreWriteFailed, "Free disk space or mend the permissions. The answer is saved: webai poll --session S1"},
	} {
		c.result.SessionID = "S1"
		if got := c.result.Failed(ledger.Fail(c.code, "failed")).Error.RetryHint; got != c.want {
			t.Errorf("%s in the state %s advises %q, want %q", c.code, c.result.State, got, c.want)
		}
	}
}
