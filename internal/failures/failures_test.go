package failures_test

import (
	"errors"
	"io"
	"testing"

	"github.com/hashicorp/go-multierror"

	"github.com/webai-cli/webai/internal/failures"
	"github.com/webai-cli/webai/ledger"
)

func TestAllFailuresReachTheResult(t *testing.T) {
	if err := errors.Join(failures.All(nil), failures.All(multierror.Append(nil, nil))); err != nil {
		t.Errorf("no failure gave %v", err)
	}
	full := ledger.Fail(ledger.StoreWriteFailed, "the disk is full").Hint("Make room.")
	err := failures.All(multierror.Append(nil, io.EOF, full, ledger.Fail(ledger.CloseFailed, "the tab stays")))
	shown := ledger.ErrorOf(err, ledger.Internal)
	if shown.Message != "EOF; the disk is full; the tab stays" || shown.Code != full.Code || shown.RetryHint != full.RetryHint || !errors.Is(err, io.EOF) {
		t.Errorf("got %+v", shown)
	}
}
