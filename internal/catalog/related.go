package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	// askedTogether is how far apart the sessions of one prompt to several sites may be stored.
	askedTogether = 5 * time.Second
	// maxNeighbours bounds the sessions of that time that are compared, for a batch stores thousands.
	maxNeighbours = 200
)

// Related is what is read along with a session. Both lists have the session itself, and none has texts.
type Related struct {
	// Thread has every turn of its conversation, oldest first. A turn that was resumed is there by its last attempt.
	Thread []contract.Result `json:"thread"`
	// Beside has the answers of other sites or models to the same prompt, asked at the same time.
	Beside []contract.Result `json:"beside"`
}

// Related returns the turns before and after a session, and the answers beside it.
func (c *Catalog) Related(ctx context.Context, id string) (Related, error) {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return Related{}, err
	}
	thread, err := c.wholeThread(ctx, r)
	if err != nil {
		return Related{}, err
	}
	beside, err := c.askedWith(ctx, r)
	return Related{Thread: c.briefs(thread), Beside: c.briefs(beside)}, err
}

// briefs presents sessions that are keyed by their first attempts, in the order of those.
func (c *Catalog) briefs(byFirst map[string]*session.Record) []contract.Result {
	var results []contract.Result
	for _, first := range slices.Sorted(maps.Keys(byFirst)) {
		results = append(results, c.Brief(byFirst[first]))
	}
	return results
}

// chain returns a session and those that link leads to, up to one that was deleted.
func (c *Catalog) chain(ctx context.Context, r *session.Record, link func(*session.Record) string) ([]*session.Record, error) {
	chain := []*session.Record{r}
	for link(r) != "" {
		next, err := c.store.Get(ctx, link(r))
		if ledger.Is(err, ledger.SessionNotFound) {
			break
		}
		if err != nil {
			return nil, err
		}
		r = next
		chain = append(chain, r)
	}
	return chain, nil
}

func predecessorOf(r *session.Record) string { return r.Predecessor }

func successorOf(r *session.Record) string { return r.Successor }

// attemptToShow is the last of a turn's attempts, unless the reader chose another.
func attemptToShow(attempts []*session.Record, chosen *session.Record) *session.Record {
	if slices.ContainsFunc(attempts, func(r *session.Record) bool { return r.ID == chosen.ID }) {
		return chosen
	}
	return attempts[len(attempts)-1]
}

func (c *Catalog) wholeThread(ctx context.Context, chosen *session.Record) (map[string]*session.Record, error) {
	earlier, err := c.chain(ctx, chosen, func(r *session.Record) string { return cmp.Or(r.Predecessor, r.Parent) })
	if err != nil {
		return nil, err
	}
	turns, seen := map[string]*session.Record{}, map[string]bool{}
	for waiting := earlier[len(earlier)-1:]; len(waiting) > 0; waiting = waiting[1:] {
		first := waiting[0]
		if seen[first.ID] {
			continue // It resumes an earlier one.
		}
		attempts, err := c.chain(ctx, first, successorOf)
		if err != nil {
			return nil, err
		}
		turns[first.ID] = attemptToShow(attempts, chosen)
		for _, attempt := range attempts {
			seen[attempt.ID] = true
			later, err := c.store.FollowUps(ctx, attempt.ID)
			if err != nil {
				return nil, err
			}
			slices.SortFunc(later, compareIDs)
			waiting = append(waiting, later...)
		}
	}
	return turns, nil
}

func (c *Catalog) askedWith(ctx context.Context, chosen *session.Record) (map[string]*session.Record, error) {
	earlier, err := c.chain(ctx, chosen, predecessorOf)
	if err != nil {
		return nil, err
	}
	first := earlier[len(earlier)-1]
	beside := map[string]*session.Record{first.ID: chosen}
	if first.Parent != "" || first.Title == "" {
		return beside, nil
	}
	var end ulid.ULID
	_ = end.SetTime(ulid.Timestamp(first.CreatedAt.Add(askedTogether))) // A time out of range has no neighbours.
	neighbours, err := c.store.List(ctx, store.Filter{Before: end.String(), Limit: maxNeighbours})
	if err != nil {
		return nil, err
	}
	type respondent struct {
		vendor string
		want   session.Choice
	}
	asked := map[respondent]bool{{first.Vendor, first.Options.Want}: true}
	for _, other := range neighbours {
		who := respondent{other.Vendor, other.Options.Want}
		if asked[who] || !mayBeAskedTogether(first, other) {
			continue
		}
		if asked[who], err = c.samePrompt(ctx, first, other); err != nil {
			return nil, err
		}
		if asked[who] {
			attempts, err := c.chain(ctx, other, successorOf)
			if err != nil {
				return nil, err
			}
			beside[other.ID] = attemptToShow(attempts, chosen)
		}
	}
	return beside, nil
}

func mayBeAskedTogether(a, b *session.Record) bool {
	sameFiles := slices.EqualFunc(a.Options.Attachments, b.Options.Attachments, func(x, y session.Attachment) bool {
		return x.Name == y.Name && x.SHA256 == y.SHA256 // Each session has a copy at a path of its own.
	})
	return b.Parent == "" && b.Predecessor == "" && a.Title == b.Title && sameFiles && a.CreatedAt.Sub(b.CreatedAt).Abs() <= askedTogether
}

func (c *Catalog) samePrompt(ctx context.Context, a, b *session.Record) (bool, error) {
	ours, errOurs := c.store.Text(ctx, a.ID, session.PromptText)
	theirs, errTheirs := c.store.Text(ctx, b.ID, session.PromptText)
	return ours == theirs, cmp.Or(errOurs, errTheirs)
}

// LinkedText returns a session's answer or unfinished text, with each link to a saved file led to that file's label, and those labels.
func (c *Catalog) LinkedText(ctx context.Context, id string) (text string, labels []string, err error) {
	r, err := c.store.Find(ctx, id)
	if err != nil {
		return "", nil, err
	}
	if r.Answer == nil {
		text, err = c.store.Text(ctx, r.ID, session.PartialText)
		return text, nil, err
	}
	links := map[string]string{}
	for _, file := range r.Artifacts {
		labels = append(labels, file.Label)
		for _, offer := range r.Answer.Offers {
			if offer.Link != "" && offer.Key() == file.Offer {
				links[offer.Link] = file.Label
			}
		}
	}
	text, err = c.store.Text(ctx, r.ID, session.AnswerText)
	if len(links) > 0 {
		text = record.Relink(text, links)
	}
	return text, labels, err
}
