package remote

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestAWaitSaysWhyItEnded(t *testing.T) {
	doubt := ledger.Ledger{{Code: ledger.LivenessUnverified, Last: time.Now()}}
	client := New(nil, &url.URL{Scheme: "http", Host: "service.test"}, "")
	for _, c := range []struct {
		state    session.State
		observed ledger.Ledger
		code     ledger.Code
		words    string
	}{
		{session.Queued, doubt, ledger.PollTimeout, "waiting for its turn"},
		{session.Submitting, nil, ledger.CommitUnverified, "may have gone out"},
		{session.Sent, nil, ledger.PollTimeout, "not finished"},
		{session.Sent, doubt, ledger.LivenessUnknown, "cannot tell"},
		{session.Saving, nil, ledger.PollTimeout, "files are not saved"},
	} {
		// With one look, the service is not asked again.
		open := contract.Result{SessionID: "S1", State: c.state, Observations: c.observed}
		got := client.await(t.Context(), open, contract.Options{Once: true}, session.State.Final)
		if !ledger.Is(got.Err(), c.code) || !strings.Contains(got.Error.Message, c.words) || !strings.Contains(got.Error.RetryHint, "--server http://service.test --session S1") {
			t.Errorf("%s: got %+v, want %s with %q", c.state, got.Error, c.code, c.words)
		}
	}
}
