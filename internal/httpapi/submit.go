package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"reflect"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

// order is one session to be queued.
type order struct {
	request contract.Request
	options contract.Options
	index   int // of its request in a batch
}

// ordersOf gives one order for each site that a prompt names.
func ordersOf(prompt option.Values, index int) (orders []order, err error) {
	request := prompt.Request
	for _, upload := range request.Uploads {
		if upload.Name == "" || upload.Data == nil {
			return nil, badRequest("an upload needs a name and data")
		}
	}
	if len(prompt.Sources) > 0 {
		if request, err = withContext(request, prompt.Sources); err != nil {
			return nil, err
		}
	}
	vendors := option.SplitVendors(request.Vendor)
	if vendors == nil {
		return []order{{request, prompt.Options, index}}, nil
	}
	all, err := option.PerVendor(vendors, request, prompt.Options)
	for _, one := range all {
		orders = append(orders, order{one.Request, one.Options, index})
	}
	return orders, err
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request) error {
	prompt, err := readPrompt(w, r)
	if err != nil {
		return err
	}
	key := r.Header.Get("Idempotency-Key")
	prompt.Request.IdempotencyKey = cmp.Or(prompt.Request.IdempotencyKey, key)
	if key != "" && key != prompt.Request.IdempotencyKey {
		return badRequest("the header and the body give different idempotency keys")
	}
	orders, err := ordersOf(prompt, 0)
	if err != nil {
		return err
	}
	if len(orders) > 1 {
		return s.submitAll(r.Context(), w, orders, func(_ int, err error) error { return err })
	}
	result := s.queue.Submit(r.Context(), orders[0].request, orders[0].options)
	if result.SessionID != "" {
		w.Header().Set("Location", "/v1/sessions/"+result.SessionID)
	}
	reply(w, http.StatusAccepted, result)
	return nil
}

func (s *Server) submitBatch(w http.ResponseWriter, r *http.Request) error {
	var batch api.Batch
	if err := readJSON(w, r, &batch); err != nil {
		return err
	}
	if len(batch.Requests) == 0 {
		return badRequest("the batch has no requests")
	}
	blame := func(index int, err error) error {
		failure := ledger.ErrorOf(err, ledger.Internal).With("index", index)
		failure.Message = fmt.Sprintf("requests[%d]: %s", index, failure.Message)
		return failure
	}
	var orders []order
	for index, text := range batch.Requests {
		prompt, err := decodeForm(string(text), option.HTTPPrompt)
		if err != nil {
			return blame(index, err)
		}
		if key := r.Header.Get("Idempotency-Key"); key != "" && prompt.Request.IdempotencyKey == "" {
			prompt.Request.IdempotencyKey = fmt.Sprintf("%s/%d", key, index)
		}
		more, err := ordersOf(prompt, index)
		if err != nil {
			return blame(index, err)
		}
		orders = append(orders, more...)
	}
	return s.submitAll(r.Context(), w, orders, blame)
}

// submitAll queues none of the orders unless all are valid and fit.
func (s *Server) submitAll(ctx context.Context, w http.ResponseWriter, orders []order, blame func(int, error) error) error {
	fresh := 0
	byKey := map[string]order{}
	for _, o := range orders {
		vendor, repeat, err := s.client.Vet(ctx, o.request, o.options)
		if err == nil {
			err = s.queue.Serves(vendor)
		}
		first, twice := byKey[o.request.IdempotencyKey]
		if err == nil && twice && !reflect.DeepEqual(first.request, o.request) {
			err = ledger.Fail(ledger.IdempotencyConflict, "its idempotency key is also that of requests[%d]", first.index)
		}
		if err != nil {
			return blame(o.index, err)
		}
		if !repeat && !twice {
			fresh++
		}
		if o.request.IdempotencyKey != "" {
			byKey[o.request.IdempotencyKey] = o
		}
	}
	if fresh > s.config.MaxQueue {
		return ledger.Fail(ledger.TooLarge, "%d prompts can never fit in a queue of %d", fresh, s.config.MaxQueue).Hint("Send them in parts, or raise --max-queue.")
	}
	if err := s.queue.Room(ctx, fresh); err != nil {
		return err
	}
	all := api.Results{OK: true}
	for _, o := range orders {
		result := s.queue.Submit(ctx, o.request, o.options)
		all.OK = all.OK && result.OK
		all.Results = append(all.Results, result)
	}
	writeJSON(w, http.StatusAccepted, all)
	return nil
}

// adopt takes the first look itself, since the conversation is in this node's account, and leaves the wait to the queue.
func (s *Server) adopt(w http.ResponseWriter, r *http.Request) error {
	adoption, err := readForm(w, r, option.HTTPAdoption)
	if err != nil {
		return err
	}
	adoption.Options.Once = true
	ctx, done := s.untilDrain(r)
	defer done()
	result := s.client.Adopt(ctx, adoption.Request, adoption.Options)
	if !result.EndedAt.IsZero() {
		s.ended(result)
	} else if result.SessionID != "" {
		result = s.queue.HandOff(r.Context(), result.SessionID, contract.Options{})
	}
	reply(w, http.StatusAccepted, result)
	return nil
}
