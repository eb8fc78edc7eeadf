package catalog

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// defaultLimit keeps the cost of a list the same however many sessions there are.
	defaultLimit = 100
	pageSize     = 500
)

func storedFilter(f contract.Filter) (store.Filter, error) {
	filter := store.Filter{Vendor: strings.ToLower(f.Vendor), Label: f.Label, Before: strings.ToUpper(f.Before)}
	for name := range strings.FieldsFuncSeq(strings.ToLower(f.Status), func(r rune) bool { return r == ',' || r == ' ' }) {
		switch state := session.State(name); {
		case name == "open":
			filter.States = append(filter.States, session.OpenStates()...)
		case name == string(contract.StatusError):
			filter.States = append(filter.States, session.Failed, session.Unconfirmed)
		case slices.Contains(session.States(), state):
			filter.States = append(filter.States, state)
		default:
			return filter, ledger.Fail(ledger.Invalid, "%q is not a status", name).Hint("Use open, error, or one of %v.", session.States())
		}
	}
	return filter, names.Check(f.Vendor, f.Label, f.Before)
}

// All yields the filter's sessions, newest first, reading filter.Limit of them at a time. It ends after an error.
func (c *Catalog) All(ctx context.Context, filter store.Filter) iter.Seq2[*session.Record, error] {
	filter.Limit = cmp.Or(filter.Limit, pageSize)
	return func(yield func(*session.Record, error) bool) {
		for {
			page, err := c.store.List(ctx, filter)
			if err = cmp.Or(err, context.Cause(ctx)); err != nil {
				yield(nil, err)
				return
			}
			for _, r := range page {
				if !yield(r, nil) {
					return
				}
			}
			if len(page) < filter.Limit {
				return
			}
			filter.Before = page[len(page)-1].ID
		}
	}
}

// Sessions lists sessions, newest first. The list is never nil.
func (c *Catalog) Sessions(ctx context.Context, f contract.Filter) ([]contract.Result, error) {
	filter, err := storedFilter(f)
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(f.Limit, defaultLimit)
	filter.Limit = max(limit, 0)
	records := c.All(ctx, filter)
	if strings.TrimSpace(f.Search) != "" {
		records = c.store.Search(ctx, filter, f.Search)
	}
	results := []contract.Result{}
	for r, err := range records {
		switch {
		case err != nil:
			return nil, err
		case f.Brief:
			results = append(results, c.Brief(r))
		default:
			results = append(results, c.Full(ctx, r))
		}
		if len(results) == limit {
			break
		}
	}
	return results, nil
}

// Count counts the sessions that have the filter's status, vendor and label.
func (c *Catalog) Count(ctx context.Context, f contract.Filter) (int, error) {
	filter, err := storedFilter(f)
	if err != nil {
		return 0, err
	}
	return c.store.Count(ctx, filter)
}

// Leases lists the leases of all browsers. The list is never nil.
func (c *Catalog) Leases(ctx context.Context) ([]lease.Lease, error) {
	leases, err := c.store.Leases(ctx, "")
	leases = append([]lease.Lease{}, leases...)
	return slices.DeleteFunc(leases, func(l lease.Lease) bool { return l.State == lease.Waiting }), err
}
