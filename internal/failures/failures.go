// Package failures turns the errors that a sweep went past into the one that it returns.
package failures

import (
	"errors"
	"strings"

	"github.com/hashicorp/go-multierror"

	"github.com/webai-cli/webai/ledger"
)

// All returns nil, or an error whose one line names every failure. A result shows only
// the outermost ledger.Error, so the whole list goes under the first one's code and remedy.
func All(list *multierror.Error) error {
	if list.ErrorOrNil() == nil {
		return nil
	}
	if list.Len() == 1 {
		return list.Errors[0]
	}
	list.ErrorFormat = oneLine
	if first, ok := errors.AsType[*ledger.Error](list); ok {
		return ledger.Fail(first.Code, "%w", list).Hint("%s", first.RetryHint)
	}
	return list
}

func oneLine(errs []error) string {
	messages := make([]string, len(errs))
	for at, err := range errs {
		messages[at] = err.Error()
	}
	return strings.Join(messages, "; ")
}
