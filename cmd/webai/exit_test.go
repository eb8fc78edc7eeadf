package main

import (
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

func endingIn(status contract.Status, code ledger.Code) contract.Result {
	return contract.Result{Status: status, Error: &ledger.Error{Code: code}}
}

func TestExitCode(t *testing.T) {
	for _, c := range []struct {
		result contract.Result
		want   int
	}{
		{contract.Result{OK: true, Status: contract.StatusComplete}, 0},
		{contract.Result{OK: true, Status: contract.StatusSent}, 0},
		{endingIn(contract.StatusError, ledger.Unreachable), 1},
		{endingIn(contract.StatusError, ledger.StoreUnreadable), 1},
		{endingIn(contract.StatusCancelled, ledger.Cancelled), 1},
		{endingIn(contract.StatusError, ledger.Silence), 2},
		{endingIn(contract.StatusTimeout, ledger.PollTimeout), 3},
		{endingIn(contract.StatusTargetMismatch, ledger.TargetMismatch), 3},
		{endingIn(contract.StatusUnverified, ledger.LivenessUnknown), 3},
		{endingIn(contract.StatusError, ledger.LivenessUnknown), 3}, // of a sweep
		{endingIn(contract.StatusUnverified, ledger.CommitUnverified), 3},
		{endingIn(contract.StatusError, ledger.CommitUnverified), 1}, // once the session has ended
		{endingIn(contract.StatusError, ledger.Budget), 4},
		{endingIn(contract.StatusError, ledger.PromptMissing), 64},
		{endingIn(contract.StatusError, ledger.Interrupted), 130},
	} {
		if got := exitCode(c.result); got != c.want {
			t.Errorf("%s with %+v exits %d, want %d", c.result.Status, c.result.Error, got, c.want)
		}
	}
}

func TestExitCodeOfAll(t *testing.T) {
	results := []contract.Result{{OK: true}, endingIn(contract.StatusError, ledger.Budget), endingIn(contract.StatusError, ledger.SiteError), endingIn(contract.StatusError, ledger.Interrupted)}
	for at, want := range []int{0, 4, 4, 130} {
		if got := exitCodeOfAll(results[:at+1]); got != want {
			t.Errorf("the first %d exit %d, want %d", at+1, got, want)
		}
	}
}
