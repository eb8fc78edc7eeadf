package webai

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

const (
	// prepareAttempts is how many tabs may be lost under a prompt before it is given up. None of them has sent it.
	prepareAttempts = 3
	// turnPause spaces a waiting send's requests for a tab, and roomPause its efforts to free one.
	turnPause = 150 * time.Millisecond
	roomPause = 2 * time.Second
)

func (c *Client) breaker(vendor string) monitor.Breaker {
	return monitor.Breaker{Holds: c.store, Vendor: vendor, Account: c.here.Account}
}

// submit takes a queued session to Submitting and makes the one click, or ends it as never sent.
func (w *work) submit(ctx context.Context) error {
	at := w.c.own()
	held, prepared, err := w.prepare(ctx, at)
	if err == nil {
		err = w.keepGap(ctx)
	}
	if err == nil {
		// Nothing can fence a click, so only the winner of this change makes it.
		err = w.h.Update(ctx, func(r *session.Record) error {
			r.Browser, r.TargetID, r.Strategy = at.name, held.TargetID, string(recovery.ExistingTab)
			r.URL, r.Anchor, r.Chosen = prepared.URL, prepared.Anchor, prepared.Chosen
			return r.Move(session.Submitting, now())
		})
	}
	if err != nil {
		w.letGo(ctx, at, held)
		return w.neverSent(ctx, err)
	}
	w.know(cdp.Alive, nil)
	w.watcher.Own, w.strategy = true, recovery.ExistingTab
	// An interruption must not fall between the stored intent and the click. After an error the watcher looks for the prompt.
	if clicked, err := w.page.Submit(context.WithoutCancel(ctx)); clicked || err != nil {
		return nil
	}
	w.letGo(ctx, at, held)
	return w.h.Update(ctx, func(r *session.Record) error {
		r.Refused = true
		return r.End(session.Failed, now(), ledger.Fail(ledger.PromptNotEntered, "the page changed just before the click, so nothing was sent"))
	})
}

// submitted tells the circuit breaker how the site took the prompt.
func (w *work) submitted(ctx context.Context) error {
	r := w.h.Record()
	if w.page != nil {
		w.page.SubmitSettled()
	}
	if held, leased, _ := w.c.own().pool.Of(ctx, r.ID); r.Refused && leased {
		w.letGo(ctx, w.c.own(), held)
	}
	return w.c.breaker(r.Vendor).Note(ctx, r.Failure)
}

// letGo closes the tab of a prompt that was not sent.
func (w *work) letGo(ctx context.Context, at place, held lease.Lease) {
	w.dropPage()
	if held.Borrowed() {
		_ = at.pool.GiveBack(context.WithoutCancel(ctx), held) // Failing that, the session's end releases it.
	} else if held.ID != "" {
		at.discard(ctx, w.profile, held, w.h.Record().Options.StartURL)
	}
}

// neverSent ends the session, unless the error is one that leaves it queued.
func (w *work) neverSent(ctx context.Context, err error) error {
	if ctx.Err() != nil || lostClaim(err) {
		return err
	}
	r, failure := w.h.Record(), ledger.ErrorOf(err, ledger.Unreachable)
	_, held := failure.Evidence["until"]
	switch {
	case failure.Code.IsStore():
		return failure
	case r.Options.Job && (held || (failure.Code == ledger.Unreachable && wall().Sub(r.CreatedAt) < r.Clock.Budget)):
		// A job outlasts a hold and an outage.
		if !held {
			err = w.observe(ctx, ledger.LivenessUnverified, failure.Message)
		}
		return errors.Join(failure, err)
	case !held:
		if err := w.c.breaker(r.Vendor).Note(ctx, failure); err != nil {
			return err
		}
	}
	return w.end(ctx, session.Failed, failure)
}

// prepare leaves w.page one click from sending. A tab that is lost meanwhile is replaced.
func (w *work) prepare(ctx context.Context, at place) (held lease.Lease, prepared provider.Prepared, err error) {
	r := w.h.Record()
	draft, err := w.draftOf(ctx, r)
	if err != nil {
		return held, prepared, err
	}
	for attempt := 1; ; attempt++ {
		// An earlier attempt, perhaps of a process that died, may have left a tab.
		if left, leased, _ := at.pool.Of(ctx, r.ID); leased {
			w.letGo(ctx, at, left)
		}
		if held, err = w.waitForTab(ctx, at); err == nil {
			w.page, prepared, err = w.starter(at).Prepare(ctx, held, draft)
		}
		if ledger.Is(err, ledger.LayoutUnknown) {
			err = w.c.keepPage(ctx, w.page, err)
		}
		if _, typed := errors.AsType[*ledger.Error](err); typed || err == nil || attempt == prepareAttempts || await(ctx, nil, time.Duration(attempt)*retryPause) != nil {
			return held, prepared, err
		}
		if err := w.c.reach(ctx); err != nil {
			return held, prepared, err
		}
	}
}

func (w *work) starter(at place) recovery.Starter {
	return recovery.Starter{Pool: at.pool, Browser: at.browser, Profile: w.profile, Get: w.c.store.Get}
}

func (w *work) draftOf(ctx context.Context, r *session.Record) (provider.Draft, error) {
	prompt, err := w.h.Text(ctx, session.PromptText)
	draft := provider.Draft{URL: r.Options.StartURL, Text: prompt, Want: r.Options.Want, Patience: r.Clock.Budget}
	for index, attachment := range r.Options.Attachments {
		draft.Files = append(draft.Files, provider.File{Name: attachment.Name, Open: func() (io.ReadCloser, error) {
			if attachment.Path != "" {
				return os.Open(attachment.Path)
			}
			data, err := w.h.Text(ctx, attachmentText(index))
			return io.NopCloser(strings.NewReader(data)), err
		}})
	}
	return draft, err
}

// waitForTab waits its turn for as long as the budget. Meanwhile it finalizes
// the finished sessions that nobody polls, since they hold tabs.
func (w *work) waitForTab(ctx context.Context, at place) (lease.Lease, error) {
	r := w.h.Record()
	var helper sync.WaitGroup
	defer helper.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	makeRoom := sync.OnceFunc(func() {
		helper.Go(func() {
			for pause := time.Duration(0); await(ctx, nil, pause) == nil; pause = roomPause {
				w.c.makeRoom(ctx, at)
			}
		})
	})
	for end := time.Now().Add(r.Clock.Budget); ; {
		changed := w.c.nextChange()
		if err := w.c.breaker(r.Vendor).Allow(ctx); err != nil {
			return lease.Lease{}, err
		}
		held, err := w.starter(at).Acquire(ctx, r)
		if !errors.Is(err, lease.ErrFull) {
			return held, err
		}
		if time.Now().After(end) && !r.Options.Job {
			limits := w.c.config.Tabs
			return held, ledger.Fail(ledger.Capacity, "no tab became free within %s; %d may be active for a site and %d in all", r.Clock.Budget, limits.ActivePerVendor, limits.Active)
		}
		makeRoom()
		if err := await(ctx, changed, turnPause); err != nil {
			return held, err
		}
	}
}

// keepGap takes the next free moment for a send to the site, among all processes, and waits for it.
func (w *work) keepGap(ctx context.Context) error {
	gap := time.Duration(w.c.config.SendGap)
	if (!w.paced && !w.c.serving) || gap == 0 {
		return nil
	}
	var turn time.Time
	err := w.c.store.EditHold(ctx, "gap/"+w.profile.Name+"/"+w.c.here.Account, func(hold *session.Hold) {
		if turn = wall(); hold.On(turn) {
			turn = hold.Until
		}
		hold.Until = turn.Add(gap)
	})
	if err != nil {
		return err
	}
	return await(ctx, nil, time.Until(turn))
}
