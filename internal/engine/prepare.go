package engine

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

const (
	// prepareAttempts is how many tabs may be lost under a prompt before it is given up. None of them has sent it.
	prepareAttempts = 3
	attemptPause    = 400 * time.Millisecond
	// turnPause spaces a waiting send's requests for a tab, and roomPause its efforts to free one.
	turnPause = 150 * time.Millisecond
	roomPause = 2 * time.Second
)

// typedPrompt is a prompt that is one click from being sent.
type typedPrompt struct {
	provider.Prepared
	page  *provider.Page
	lease lease.Lease
}

// prepare leases a tab and types the prompt. A tab that is lost meanwhile is replaced.
// Beside an error it returns the tab that it holds, if any.
func (e *Engine) prepare(ctx context.Context, c *claim, profile *provider.Profile, noFreeTab func()) (typed typedPrompt, err error) {
	r := c.Record()
	draft, err := draftOf(ctx, c)
	if err != nil {
		return typed, err
	}
	own := e.Browsers.Own()
	starter := recovery.Starter{Pool: own.Pool, Browser: own.Browser, Profile: profile, Get: e.store.Get}
	for attempt := 1; ; attempt++ {
		// An earlier attempt, perhaps of a process that died, may have left a tab.
		left, _, _ := own.Pool.Of(ctx, r.ID)
		e.giveUpTab(ctx, r, profile, typed.page, left)
		typed = typedPrompt{}
		if typed.lease, err = e.waitForTab(ctx, starter, r, noFreeTab); err == nil {
			typed.page, typed.Prepared, err = starter.Prepare(ctx, typed.lease, draft)
		}
		if errors.Is(err, provider.ErrPreempted) {
			return typed, err
		}
		// An error with a code is the site's or the store's, and another tab would meet it too.
		if _, coded := errors.AsType[*ledger.Error](err); coded || err == nil || attempt == prepareAttempts {
			return typed, e.Sites.WithPage(ctx, typed.page, err)
		}
		if clock.Sleep(ctx, time.Duration(attempt)*attemptPause) != nil {
			return typed, err
		}
		if err := e.Browsers.Reach(ctx); err != nil {
			return typed, err
		}
	}
}

func draftOf(ctx context.Context, c *claim) (provider.Draft, error) {
	r := c.Record()
	prompt, err := c.Text(ctx, session.PromptText)
	draft := provider.Draft{URL: r.Options.StartURL, Text: prompt, Want: r.Options.Want, Patience: r.Clock.Budget}
	for index, attachment := range r.Options.Attachments {
		open := func() (io.ReadCloser, error) {
			if attachment.Path != "" {
				return os.Open(attachment.Path)
			}
			data, err := c.Text(ctx, attachmentText(index))
			return io.NopCloser(strings.NewReader(data)), err
		}
		draft.Files = append(draft.Files, provider.File{Name: attachment.Name, Open: open})
	}
	return draft, err
}

// waitForTab waits its turn for as long as the budget. Meanwhile it finalizes
// the finished sessions that nobody polls, since they hold tabs.
func (e *Engine) waitForTab(ctx context.Context, starter recovery.Starter, r *session.Record, noFreeTab func()) (lease.Lease, error) {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	end := time.Now().Add(r.Clock.Budget)
	for first := true; ; first = false {
		changed := e.NextChange()
		if err := e.Browsers.Breaker(r.Vendor).Allow(ctx); err != nil {
			return lease.Lease{}, err
		}
		held, err := starter.Acquire(ctx, r)
		if !errors.Is(err, lease.ErrFull) {
			return held, err
		}
		if time.Now().After(end) && !r.Options.Job {
			limits := e.config.Tabs
			return held, ledger.Fail(ledger.Capacity, "no tab became free within %s; %d may be active for a site and %d in all", r.Clock.Budget, limits.ActivePerVendor, limits.Active)
		}
		noFreeTab()
		if first {
			background.Go(func() { e.keepMakingRoom(ctx) })
		}
		if err := clock.Await(ctx, changed, turnPause); err != nil {
			return held, err
		}
	}
}

func (e *Engine) keepMakingRoom(ctx context.Context) {
	e.makeRoom(ctx)
	for clock.Sleep(ctx, roomPause) == nil {
		e.makeRoom(ctx)
	}
}

// keepGap takes the next free moment for a send to the site, among all processes, and waits for it.
func (e *Engine) keepGap(ctx context.Context, vendor string) error {
	gap := time.Duration(e.config.SendGap)
	if gap == 0 {
		return nil
	}
	var turn time.Time
	err := e.store.EditHold(ctx, "gap/"+vendor+"/"+e.Browsers.Here.Account, func(hold *session.Hold) {
		turn = clock.Wall()
		if hold.On(turn) {
			turn = hold.Until
		}
		hold.Until = turn.Add(gap)
	})
	if err != nil {
		return err
	}
	return clock.Sleep(ctx, time.Until(turn))
}

// giveUpTab lets go of the page and the tab, if any, of a prompt that was not sent.
func (e *Engine) giveUpTab(ctx context.Context, r *session.Record, profile *provider.Profile, page *provider.Page, held lease.Lease) {
	if page != nil {
		page.Detach()
	}
	if held.Borrowed() {
		_ = e.Browsers.Own().Pool.GiveBack(context.WithoutCancel(ctx), held) // Failing that, the session's end releases it.
	} else if held.ID != "" {
		chrome.Discard(ctx, e.Browsers.Own(), profile, held, r.Options.StartURL)
	}
}

// failUnsent ends a session whose prompt was not sent, unless the error is one that leaves it queued.
func (e *Engine) failUnsent(ctx context.Context, c *claim, err error) error {
	if ctx.Err() != nil || lostClaim(err) {
		return err
	}
	r := c.Record()
	failure := ledger.ErrorOf(err, ledger.Unreachable)
	held := !failure.HeldUntil.IsZero()
	// A job outlasts a hold and an outage.
	switch {
	case failure.Code.IsStore():
		return failure
	case r.Options.Job && held:
		return errors.Join(failure, endOutage(ctx, c))
	case r.Options.Job && isOutage(failure):
		return e.waitOut(ctx, c, failure)
	case !held:
		if err := e.Browsers.Breaker(r.Vendor).Note(ctx, failure); err != nil {
			return err
		}
	}
	return c.end(ctx, session.Failed, failure)
}
