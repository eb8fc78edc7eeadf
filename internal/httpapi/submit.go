package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/ledger"
)

// order is one session to be queued.
type order struct {
	request contract.Request
	options contract.Options
	index   int // of its request in a batch
}

// ordersOf gives one order for each site that a prompt names.
func ordersOf(prompt api.Prompt, index int) ([]order, error) {
	for _, upload := range prompt.Uploads {
		if upload.Name == "" || upload.Data == nil {
			return nil, badRequest("an upload needs a name and data")
		}
	}
	request, options := prompt.Request(), prompt.Kept()
	if len(prompt.Context) > 0 {
		var err error
		if request, err = withContext(request, prompt.Context); err != nil {
			return nil, err
		}
	}
	if !strings.Contains(prompt.Vendor, ",") {
		return []order{{request, options, index}}, nil
	}
	var orders []order
	named := map[string]bool{"": true}
	for vendor := range strings.SplitSeq(strings.ToLower(prompt.Vendor), ",") {
		if vendor = strings.TrimSpace(vendor); named[vendor] {
			return nil, badRequest("the vendors %q have one twice, or an empty one", prompt.Vendor)
		}
		named[vendor] = true
		request, options := contract.ForVendor(vendor, request, options)
		orders = append(orders, order{request, options, index})
	}
	return orders, nil
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request) error {
	prompt, err := readPrompt(w, r)
	if err != nil {
		return err
	}
	key := r.Header.Get("Idempotency-Key")
	if prompt.IdempotencyKey = cmp.Or(prompt.IdempotencyKey, key); key != "" && key != prompt.IdempotencyKey {
		return badRequest("the header and the body give different idempotency keys")
	}
	orders, err := ordersOf(prompt, 0)
	if err != nil {
		return err
	} else if len(orders) > 1 {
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
	} else if len(batch.Requests) == 0 {
		return badRequest("the batch has no requests")
	}
	blame := func(index int, err error) error {
		failure := ledger.ErrorOf(err, ledger.Internal).With("index", index)
		failure.Message = fmt.Sprintf("requests[%d]: %s", index, failure.Message)
		return failure
	}
	var orders []order
	for index, prompt := range batch.Requests {
		if key := r.Header.Get("Idempotency-Key"); key != "" && prompt.IdempotencyKey == "" {
			prompt.IdempotencyKey = fmt.Sprintf("%s/%d", key, index)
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
	fresh, byKey := 0, map[string]order{}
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
	} else if err := s.queue.Room(ctx, fresh); err != nil {
		return err
	}
	all := api.Results{OK: true}
	for _, o := range orders {
		result := s.queue.Submit(ctx, o.request, o.options)
		all.OK, all.Results = all.OK && result.OK, append(all.Results, result)
	}
	writeJSON(w, http.StatusAccepted, all)
	return nil
}

// adopt takes the first look itself, since the conversation is in this node's account, and leaves the wait to the queue.
func (s *Server) adopt(w http.ResponseWriter, r *http.Request) error {
	var adoption api.Adoption
	if err := readJSON(w, r, &adoption); err != nil {
		return err
	}
	options := adoption.Kept()
	options.Once = true
	ctx, done := s.untilDrain(r)
	defer done()
	result := s.client.Adopt(ctx, adoption.Request(), options)
	if !result.EndedAt.IsZero() {
		s.ended(result)
	} else if result.SessionID != "" {
		result = s.queue.HandOff(r.Context(), result.SessionID, contract.Options{})
	}
	reply(w, http.StatusAccepted, result)
	return nil
}
