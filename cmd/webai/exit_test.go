package main

import (
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/ledger"
)

func endingIn(status webai.Status, code ledger.Code) webai.Result {
	return webai.Result{Status: status, Error: &ledger.Error{Code: code}}
}

func TestExitCode(t *testing.T) {
	for _, c := range []struct {
		result webai.Result
		want   int
	}{
		{webai.Result{OK: true, Status: webai.StatusComplete}, 0},
		{webai.Result{OK: true, Status: webai.StatusSent}, 0},
		{endingIn(webai.StatusError, ledger.Unreachable), 1},
		{endingIn(webai.StatusError, ledger.StoreUnreadable), 1},
		{endingIn(webai.StatusCancelled, ledger.Cancelled), 1},
		{endingIn(webai.StatusError, ledger.Silence), 2},
		{endingIn(webai.StatusTimeout, ledger.PollTimeout), 3},
		{endingIn(webai.StatusTargetMismatch, ledger.TargetMismatch), 3},
		{endingIn(webai.StatusUnverified, ledger.LivenessUnknown), 3},
		{endingIn(webai.StatusError, ledger.LivenessUnknown), 3}, // of a sweep
		{endingIn(webai.StatusUnverified, ledger.CommitUnverified), 3},
		{endingIn(webai.StatusError, ledger.CommitUnverified), 1}, // once the session has ended
		{endingIn(webai.StatusError, ledger.Budget), 4},
		{endingIn(webai.StatusError, ledger.PromptMissing), 64},
		{endingIn(webai.StatusError, ledger.Interrupted), 130},
	} {
		if got := exitCode(c.result); got != c.want {
			t.Errorf("%s with %+v exits %d, want %d", c.result.Status, c.result.Error, got, c.want)
		}
	}
}

func TestExitCodeOfAll(t *testing.T) {
	results := []webai.Result{{OK: true}, endingIn(webai.StatusError, ledger.Budget), endingIn(webai.StatusError, ledger.SiteError), endingIn(webai.StatusError, ledger.Interrupted)}
	for at, want := range []int{0, 4, 4, 130} {
		if got := exitCodeOfAll(results[:at+1]); got != want {
			t.Errorf("the first %d exit %d, want %d", at+1, got, want)
		}
	}
}
