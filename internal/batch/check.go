package batch

import (
	"cmp"
	"context"
	"reflect"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

// Item is one prompt of a batch, ready to be asked.
type Item struct {
	Place   int // the number by which its sender knows it
	Request contract.Request
	Options contract.Options
}

// Vet refuses an item as sending it would, and reports whether its key has a session already.
type Vet func(Item) (repeat bool, err error)

// Check vets every item before any is sent, and counts those that need a new session. blame names a bad item's place.
func Check(ctx context.Context, items []Item, vet Vet, blame func(place int, err error) error) (fresh int, err error) {
	byKey := map[string]Item{}
	for _, item := range items {
		repeat, err := vet(item)
		first, twice := byKey[item.Request.IdempotencyKey]
		if err == nil && twice && !reflect.DeepEqual(first.Request, item.Request) {
			err = ledger.Fail(ledger.IdempotencyConflict, "its idempotency key is also that of requests[%d]", first.Place)
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return 0, blame(item.Place, err)
		}
		if !repeat && !twice {
			fresh++
		}
		if item.Request.IdempotencyKey != "" {
			byKey[item.Request.IdempotencyKey] = item
		}
	}
	return fresh, nil
}

// Blame words the refusal of a batch for one of its items, which the noun names: "line" or "prompt".
func Blame(noun string) func(place int, err error) error {
	return func(place int, err error) error {
		cause := ledger.ErrorOf(err, ledger.Invalid)
		return ledger.Fail(cause.Code, "%s %d: %w; nothing was sent", noun, place, err).With(noun, place).Hint("%s", cause.RetryHint)
	}
}
