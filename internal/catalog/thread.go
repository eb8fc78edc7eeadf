package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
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
	between, err := c.offshoots(ctx, turns)
	if err != nil {
		return nil, err
	}
	kin := map[string]bool{}
	for _, r := range turns {
		kin[r.ID] = true
	}
	inLine := len(turns)
	for _, r := range between {
		kin[r.ID] = true
		if !kin[r.Predecessor] && r.WasSent() {
			turns = append(turns, r)
		}
	}
	if len(turns) > inLine {
		slices.SortFunc(turns, compareIDs)
	}
	return turns, nil
}

// offshoots lists, oldest first, the other sessions that descend from the turns and are older than the last.
// It follows their links, so its cost does not grow with the unrelated sessions of that time.
func (c *Catalog) offshoots(ctx context.Context, turns []*session.Record) ([]*session.Record, error) {
	last := turns[len(turns)-1]
	seen := map[string]bool{}
	for _, r := range turns {
		seen[r.ID] = true
	}
	family := slices.Clone(turns)
	for at := 0; at < len(family); at++ {
		later, err := c.store.FollowUps(ctx, family[at].ID)
		if err != nil {
			return nil, err
		}
		successor, err := c.linked(ctx, family[at].Successor)
		if err != nil {
			return nil, err
		}
		for _, r := range append(later, successor) {
			if r != nil && !seen[r.ID] && r.ID < last.ID && r.Vendor == last.Vendor {
				seen[r.ID] = true
				family = append(family, r)
			}
		}
	}
	others := family[len(turns):]
	slices.SortFunc(others, compareIDs)
	return others, nil
}

func compareIDs(a, b *session.Record) int { return strings.Compare(a.ID, b.ID) }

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
