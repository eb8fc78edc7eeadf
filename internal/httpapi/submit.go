package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/internal/batch"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

const (
	maxSites = 100
	// maxBatch is above the default --max-queue, since the repeats of a batch take no room in the queue.
	maxBatch = 10_000
)

// itemsOf gives one item for each site that a prompt names.
func itemsOf(prompt option.Values, index int) (items []batch.Item, err error) {
	request := prompt.Request
	if strings.Count(request.Vendor, ",") >= maxSites {
		return nil, ledger.Fail(ledger.TooLarge, "a prompt may name up to %d sites", maxSites).Hint("Name fewer.")
	}
	if len(prompt.Sources) > 0 {
		if request, err = withContext(request, prompt.Sources); err != nil {
			return nil, err
		}
	}
	vendors := option.SplitVendors(request.Vendor)
	if vendors == nil {
		return []batch.Item{{Place: index, Request: request, Options: prompt.Options}}, nil
	}
	all, err := option.PerVendor(vendors, request, prompt.Options)
	for _, one := range all {
		items = append(items, batch.Item{Place: index, Request: one.Request, Options: one.Options})
	}
	return items, err
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request) error {
	arrival, err := s.intake.receive(w, r)
	if err != nil {
		return err
	}
	defer arrival.close()
	prompt, err := arrival.readPrompt()
	if err != nil {
		return err
	}
	key := r.Header.Get("Idempotency-Key")
	prompt.Request.IdempotencyKey = cmp.Or(prompt.Request.IdempotencyKey, key)
	if key != "" && key != prompt.Request.IdempotencyKey {
		return badRequest("the header and the body give different idempotency keys")
	}
	items, err := itemsOf(prompt, 0)
	if err != nil {
		return err
	}
	if len(items) > 1 {
		return s.submitAll(r.Context(), w, items, func(_ int, err error) error { return err })
	}
	result := s.queue.Submit(r.Context(), items[0].Request, items[0].Options)
	if result.SessionID != "" {
		w.Header().Set("Location", "/v1/sessions/"+result.SessionID)
	}
	reply(w, http.StatusAccepted, result)
	return nil
}

func (s *Server) submitBatch(w http.ResponseWriter, r *http.Request) error {
	arrival, err := s.intake.receive(w, r)
	if err != nil {
		return err
	}
	defer arrival.close()
	requests, err := arrival.readBatch()
	if err != nil {
		return err
	}
	limit := max(maxBatch, s.config.MaxQueue)
	tooMany := ledger.Fail(ledger.TooLarge, "a batch may have up to %d prompts", limit).Hint("Send it in parts.")
	if len(requests) > limit {
		return tooMany
	}
	blame := func(index int, err error) error {
		failure := ledger.ErrorOf(err, ledger.Internal).With("index", index)
		failure.Message = fmt.Sprintf("requests[%d]: %s", index, failure.Message)
		return failure
	}
	var items []batch.Item
	for index, text := range requests {
		prompt, err := arrival.decodePrompt(text, nil)
		if err != nil {
			return blame(index, err)
		}
		prompt.Request.IdempotencyKey = cmp.Or(prompt.Request.IdempotencyKey, batch.SubKey(r.Header.Get("Idempotency-Key"), index))
		more, err := itemsOf(prompt, index)
		if err != nil {
			return blame(index, err)
		}
		if items = append(items, more...); len(items) > limit {
			return tooMany
		}
	}
	return s.submitAll(r.Context(), w, items, blame)
}

// submitAll queues none of the items unless all are valid and fit.
func (s *Server) submitAll(ctx context.Context, w http.ResponseWriter, items []batch.Item, blame func(int, error) error) error {
	vet := func(item batch.Item) (bool, error) {
		vendor, repeat, err := s.client.Vet(ctx, item.Request, item.Options)
		if err != nil {
			return false, err
		}
		return repeat, s.queue.Serves(vendor)
	}
	fresh, err := batch.Check(ctx, items, vet, blame)
	if err != nil {
		return err
	}
	if fresh > s.config.MaxQueue {
		return ledger.Fail(ledger.TooLarge, "%d prompts can never fit in a queue of %d", fresh, s.config.MaxQueue).Hint("Send them in parts, or raise --max-queue.")
	}
	if err := s.queue.Room(ctx, fresh); err != nil {
		return err
	}
	all := api.Results{OK: true}
	for _, item := range items {
		result := s.queue.Submit(ctx, item.Request, item.Options)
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
