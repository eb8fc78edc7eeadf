package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/provider"
)

const (
	// clockSlack is how far this machine's clock may be ahead of the site's.
	clockSlack = 5 * time.Second
	// ArrivalTime is how long after the click a site may date a prompt.
	ArrivalTime = 2 * time.Minute
	// listingTime is how long after the click a conversation may be missing from the list.
	listingTime  = 8 * time.Second
	listingPause = time.Second
	// maxReads is how much of the record's ration one search may spend.
	maxReads = 10
)

// ErrNotSingledOut says that the site's history has no conversation, or more than one, that can be the session's.
var ErrNotSingledOut = errors.New("the site's history does not single it out")

// History is what a search needs of a site in a tab.
type History interface {
	History(ctx context.Context, query provider.HistoryQuery) (listed []provider.Listed, whole bool, err error)
	Thread(ctx context.Context, conversation string) (record.Thread, error)
}

// Lost is a prompt that began a conversation whose URL was never seen.
type Lost struct {
	PromptID string // if the page's request had one
	Text     string
	SentAt   time.Time
	Budget   time.Duration
	From     string // the page that it was sent from
	// Taken reports whether another session began the conversation.
	Taken func(conversation string) bool
	// HasTwin says that another session sent the same text at about the same time, and has no URL either.
	HasTwin bool
}

// Search returns the URL of the one conversation that fits. Beside ErrNotSingledOut, its errors say that it could not tell.
func (l Lost) Search(ctx context.Context, site History) (string, error) {
	if l.HasTwin && l.PromptID == "" {
		return "", fmt.Errorf("%w: another session sent the same prompt at that time", ErrNotSingledOut)
	}
	read := map[string]bool{}
	for {
		late := time.Since(l.SentAt) > listingTime
		listed, whole, err := site.History(ctx, provider.HistoryQuery{From: l.From, Since: l.SentAt.Add(-clockSlack)})
		if isMissing(err) {
			return "", fmt.Errorf("%w: its list cannot be read: %w", ErrNotSingledOut, err)
		} else if err != nil {
			return "", err
		}
		found, err := l.among(ctx, site, l.candidates(listed), whole, read)
		if found != "" || err != nil {
			return found, err
		}
		if late {
			return "", fmt.Errorf("%w: no conversation of that time begins with the prompt", ErrNotSingledOut)
		}
		if err := clock.Sleep(ctx, listingPause); err != nil {
			return "", err
		}
	}
}

// among reads the candidates that are not among those read. Its URL is empty if none fits.
func (l Lost) among(ctx context.Context, site History, candidates []provider.Listed, whole bool, read map[string]bool) (found string, err error) {
	tooMany := fmt.Errorf("%w: more than %d conversations are of that time", ErrNotSingledOut, maxReads)
	candidates = slices.DeleteFunc(candidates, func(each provider.Listed) bool { return read[each.URL] })
	// A text names one conversation only if all the others were seen not to have it.
	if l.PromptID == "" && (!whole || len(read)+len(candidates) > maxReads) {
		return "", tooMany
	}
	var unread error
	for _, candidate := range candidates {
		if len(read) == maxReads {
			return "", tooMany
		}
		read[candidate.URL] = true
		thread, err := site.Thread(ctx, candidate.URL)
		switch {
		case isMissing(err):
			unread = fmt.Errorf("%w: the record of %s cannot be read: %w", ErrNotSingledOut, candidate.URL, err)
		case err != nil:
			return "", err
		case !l.fits(candidate, thread.Prompts):
		case l.PromptID != "":
			return candidate.URL, nil
		case found != "":
			return "", fmt.Errorf("%w: both %s and %s fit", ErrNotSingledOut, found, candidate.URL)
		default:
			found = candidate.URL
		}
	}
	if unread != nil {
		return "", unread
	}
	return found, nil
}

// isMissing reports whether the site has no such route or record, which asking again would not change.
func isMissing(err error) bool {
	refusal, bySite := errors.AsType[*provider.SiteError](err)
	return bySite && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusOK)
}

// candidates keeps what the list alone cannot rule out, the nearest in time first.
func (l Lost) candidates(listed []provider.Listed) []provider.Listed {
	listed = slices.DeleteFunc(listed, func(each provider.Listed) bool {
		return l.Taken(each.URL) || (!each.CreatedAt.IsZero() && !l.isOfItsTime(each.CreatedAt))
	})
	// Some lists have only the last change. Of too many, those are left that ended when this answer could have.
	if len(listed) > maxReads {
		listed = slices.DeleteFunc(listed, func(each provider.Listed) bool {
			return each.CreatedAt.IsZero() && each.UpdatedAt.After(l.SentAt.Add(l.Budget+ArrivalTime))
		})
	}
	distance := func(each provider.Listed) time.Duration {
		return cmp.Or(each.CreatedAt, each.UpdatedAt).Sub(l.SentAt).Abs()
	}
	slices.SortStableFunc(listed, func(a, b provider.Listed) int { return cmp.Compare(distance(a), distance(b)) })
	return listed
}

func (l Lost) isOfItsTime(at time.Time) bool {
	return !at.Before(l.SentAt.Add(-clockSlack)) && !at.After(l.SentAt.Add(ArrivalTime))
}

// fits goes by the message id if there is one, and otherwise by the whole text and its time.
func (l Lost) fits(listed provider.Listed, prompts []record.Prompt) bool {
	if len(prompts) == 0 {
		return false
	}
	opening := prompts[0]
	if l.PromptID != "" {
		return opening.ID == l.PromptID
	}
	at := cmp.Or(opening.At, listed.CreatedAt)
	if at.IsZero() && len(prompts) == 1 {
		at = listed.UpdatedAt
	}
	// Editors change white space, and nothing else of a prompt that was read back.
	return l.isOfItsTime(at) && slices.Equal(strings.Fields(opening.Text), strings.Fields(l.Text))
}

// Reopen takes a conversation that has just come by its URL: the next Page opens that in a new tab.
// The old tab is closed only if it shows an empty new chat, which cannot be the user's work.
func (f *Finder) Reopen(ctx context.Context) {
	f.Options.Force, f.Options.Moved, f.err = true, true, nil
	if f.page != nil {
		look, err := f.page.Look(ctx, provider.Watch{})
		if place, _ := f.Profile.Locate(look.URL); err == nil && place == provider.Passing && look.Turns == 0 && !look.Draft {
			f.Options.Moved = false
		}
	}
	f.Detach()
}
