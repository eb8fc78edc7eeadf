package batch

import (
	"context"
	"testing"

	"github.com/webai-cli/webai/contract"
)

// pacedOnly is an Asker of another type than the client, whose result says whether it was told to pace.
type pacedOnly struct{ contract.Asker }

func (pacedOnly) Query(_ context.Context, _ contract.Request, options contract.Options) contract.Result {
	return contract.Result{OK: options.Paced}
}

func TestAnyAskerIsToldToPace(t *testing.T) {
	results, err := Run(t.Context(), contract.Batch{Text: "one", Options: contract.Options{Out: t.TempDir()}}, pacedOnly{})
	if err != nil || !results[0].OK {
		t.Errorf("got %+v, %v", results, err)
	}
}
