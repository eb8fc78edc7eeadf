package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Thread returns the prompts and answers of a session's conversation, up to its own.
func (c *Catalog) Thread(ctx context.Context, id string) (contract.Thread, error) {
	last, err := c.store.Find(ctx, id)
	if err != nil {
		return contract.Thread{}, err
	}
	turns, missing, err := c.ancestors(ctx, last)
	if err != nil {
		return contract.Thread{}, err
	}
	if turns, err = c.withSiblings(ctx, turns); err != nil {
		return contract.Thread{}, err
	}
	thread := contract.Thread{Missing: missing}
	for _, r := range turns {
		if r, err = c.bestAttempt(ctx, r); err != nil {
			return contract.Thread{}, err
		}
		turn := c.withPrompt(ctx, r)
		if turn.Error != nil && turn.Error.Code.IsStore() {
			return contract.Thread{}, turn.Error
		}
		thread.Turns = append(thread.Turns, turn)
	}
	return thread, nil
}

// linked returns the session that another names, or nil if it names none or that has been deleted.
func (c *Catalog) linked(ctx context.Context, id string) (*session.Record, error) {
	if id == "" {
		return nil, nil
	}
	r, err := c.store.Get(ctx, id)
	if ledger.Is(err, ledger.SessionNotFound) {
		return nil, nil
	}
	return r, err
}

// ancestors lists the sessions that sent each prompt from the first to this one's, and the id at which they break off.
func (c *Catalog) ancestors(ctx context.Context, r *session.Record) (turns []*session.Record, missing string, err error) {
	for r != nil {
		earlier, err := c.linked(ctx, r.Predecessor)
		if earlier == nil && err == nil {
			turns = append(turns, r)
			missing = r.Parent
			earlier, err = c.linked(ctx, r.Parent)
		}
		if err != nil {
			return nil, "", err
		}
		r = earlier
	}
	slices.Reverse(turns)
	return turns, missing, nil
}

// withSiblings adds the other follow-ups of the same sessions. Whichever one a
// follow-up names, the site puts it at the conversation's end.
func (c *Catalog) withSiblings(ctx context.Context, turns []*session.Record) ([]*session.Record, error) {
	first, last := turns[0], turns[len(turns)-1]
	var between []*session.Record
	for r, err := range c.All(ctx, store.Filter{Vendor: last.Vendor, Before: last.ID}) {
		if err != nil {
			return nil, err
		}
		if r.ID <= first.ID {
			break
		}
		if r.Parent != "" || r.Predecessor != "" {
			between = append(between, r)
		}
	}
	kin := map[string]bool{}
	for _, r := range turns {
		kin[r.ID] = true
	}
	inLine := len(turns)
	for _, r := range slices.Backward(between) {
		if kin[r.ID] || (!kin[r.Parent] && !kin[r.Predecessor]) {
			continue
		}
		kin[r.ID] = true
		if !kin[r.Predecessor] && r.WasSent() {
			turns = append(turns, r)
		}
	}
	if len(turns) > inLine {
		slices.SortFunc(turns, func(a, b *session.Record) int { return strings.Compare(a.ID, b.ID) })
	}
	return turns, nil
}

// bestAttempt returns the last of a session and its successors, unless only an earlier one has the answer.
func (c *Catalog) bestAttempt(ctx context.Context, r *session.Record) (*session.Record, error) {
	best := r
	for {
		next, err := c.linked(ctx, r.Successor)
		if next == nil {
			return best, err
		}
		if next.Answer != nil || best.Answer == nil {
			best = next
		}
		r = next
	}
}
