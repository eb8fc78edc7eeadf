package contract

import (
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// WaitEnded returns the error, a *ledger.Error, of a wait that ran out while its session was open and in this state.
func WaitEnded(state session.State) error {
	switch state {
	case session.Queued:
		return ledger.Fail(ledger.PollTimeout, "the prompt is still waiting for its turn")
	case session.Submitting:
		return ledger.Fail(ledger.CommitUnverified, "the prompt may have gone out, but it has not been seen in the conversation")
	case session.Saving:
		return ledger.Fail(ledger.PollTimeout, "the answer is whole, but its files are not saved yet")
	case session.Sent, session.Complete, session.Failed, session.Unconfirmed, session.Cancelled:
	}
	return ledger.Fail(ledger.PollTimeout, "the answer is not finished yet")
}
