package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// defaultLimit keeps the cost of a list the same however many sessions there are.
	defaultLimit = 100
	searchPage   = 500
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

// Show returns a session as it stands, and needs no browser.
func (c *Engine) Show(ctx context.Context, id string) contract.Result {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return c.failure(err)
	}
	return c.full(ctx, r)
}

// Sessions lists sessions, newest first. The list is never nil.
func (c *Engine) Sessions(ctx context.Context, f contract.Filter) ([]contract.Result, error) {
	filter, err := storedFilter(f)
	if err != nil {
		return nil, err
	}
	limit := f.Limit
	if limit == 0 {
		limit = defaultLimit
	}
	if filter.Limit = searchPage; f.Search == "" && limit > 0 {
		filter.Limit = limit
	}
	results := []contract.Result{}
	for {
		records, err := c.store.List(ctx, filter)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			if found, err := c.mentions(ctx, r, f.Search); err != nil {
				return nil, err
			} else if !found {
				continue
			}
			if f.Brief {
				results = append(results, c.brief(r))
			} else {
				results = append(results, c.full(ctx, r))
			}
			if len(results) == limit {
				return results, nil
			}
		}
		if len(records) < filter.Limit || ctx.Err() != nil {
			return results, context.Cause(ctx)
		}
		filter.Before = records[len(records)-1].ID
	}
}

// Count counts the sessions that have the filter's status, vendor and label.
func (c *Engine) Count(ctx context.Context, f contract.Filter) (int, error) {
	filter, err := storedFilter(f)
	if err != nil {
		return 0, err
	}
	return c.store.Count(ctx, filter)
}

func (c *Engine) mentions(ctx context.Context, r *session.Record, words string) (bool, error) {
	words = strings.ToLower(words)
	if strings.Contains(strings.ToLower(r.Options.Label), words) {
		return true, nil
	}
	for _, name := range []session.Text{session.PromptText, session.AnswerText} {
		if text, err := c.store.Text(ctx, r.ID, name); err != nil || strings.Contains(strings.ToLower(text), words) {
			return err == nil, err
		}
	}
	return false, nil
}

// Extend adds to an open session's budget: at most three times, and only after progress since the last.
func (c *Engine) Extend(ctx context.Context, id string, by time.Duration) contract.Result {
	if by <= 0 {
		return c.failure(ledger.Fail(ledger.Invalid, "an extension needs a length").Hint("Give one, as in --by 30m."))
	}
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return c.failure(err)
	}
	extended, err := c.update(ctx, r.ID, func(r *session.Record) error { return r.Extend(now(), by) })
	if err != nil {
		result := c.brief(r)
		result = result.Failed(err)
		return result
	}
	return c.brief(extended)
}
