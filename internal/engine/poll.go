package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Poll waits for a session's answer and finalizes it. For an ended session it returns the stored result, and needs no browser.
func (e *Engine) Poll(ctx context.Context, id string, options contract.Options) contract.Result {
	if err := options.Check(); err != nil {
		return e.Failure(err)
	}
	r, err := e.store.Find(ctx, id)
	if err != nil {
		return e.Failure(err)
	}
	return e.join(ctx, r, waiter, session.State.Final, options)
}

// join drives a session that exists already, after adding the call's options to those kept with it.
func (e *Engine) join(ctx context.Context, r *session.Record, as role, goal func(session.State) bool, options contract.Options) contract.Result {
	options.NoRecord = options.NoRecord || e.config.NoRecord
	if !r.State.Final() && !reflect.DeepEqual(withOptions(r.Options, options), r.Options) {
		var err error
		r, err = e.Update(ctx, r.ID, func(r *session.Record) error {
			if !r.State.Final() {
				r.Options = withOptions(r.Options, options)
			}
			return nil
		})
		if err != nil {
			return e.Failure(err)
		}
	}
	return e.drive(ctx, r, as, goal, options)
}

// deliver does for an ended session what the options of this call ask: it copies, and holds it to their requirements.
func (e *Engine) deliver(ctx context.Context, r *session.Record, options contract.Options) error {
	if !r.State.Final() || r.Answer == nil {
		return nil
	}
	image := options.OutputImage
	if slices.ContainsFunc(r.Ledger, func(entry ledger.Entry) bool { return entry.Code == ledger.CopyFailed }) {
		image = cmp.Or(image, r.Options.OutputImage)
		_ = e.Files.Mirror(ctx, r.Artifacts) // The result warns of it already.
	}
	if err := e.Files.Copy(ctx, r.Artifacts, image, cmp.Or(options.Out, r.Options.Out)); err != nil {
		return ledger.ErrorOf(fmt.Errorf("the answer is saved, but copying it failed: %w", err), ledger.StoreWriteFailed)
	}
	return unmet(r, options)
}

// unmet returns the requirement of this call that a complete session does not meet, if any.
func unmet(r *session.Record, options contract.Options) error {
	if r.State != session.Complete || r.Answer == nil {
		return nil
	}
	if failure := finalizer.Unmet(r, withOptions(session.Options{}, options)); failure != nil {
		return failure
	}
	return nil
}

// Infer returns the id of the one open session, of the vendor or else of any site, and records that it was not named.
func (e *Engine) Infer(ctx context.Context, vendor string) (string, error) {
	filter, of := store.Filter{States: session.OpenStates()}, ""
	if vendor != "" {
		profile, err := e.Sites.Load(vendor)
		if err != nil {
			return "", err
		}
		filter.Vendor, of = profile.Name, " of "+profile.Name
	}
	open, err := e.store.List(ctx, filter)
	switch {
	case err != nil:
		return "", err
	case len(open) == 0:
		return "", ledger.Fail(ledger.SessionNotFound, "no session%s is open", of).Hint("Name one, as in webai poll last; webai sessions list shows them.")
	case len(open) > 1:
		ids := make([]string, len(open))
		for at, r := range open {
			ids[at] = r.ID
		}
		return "", ledger.Fail(ledger.Ambiguous, "%d sessions%s are open", len(open), of).
			With("sessionIds", ids).Hint("Name one with --session; webai status shows them.")
	}
	_, err = e.Observe(ctx, open[0].ID, ledger.BaselineInferred, "")
	return open[0].ID, err
}

// Watch is Poll that also passes on each of the session's events, from its first.
func (e *Engine) Watch(ctx context.Context, id string, options contract.Options, each func(session.Event)) contract.Result {
	r, err := e.store.Find(ctx, id)
	if err != nil {
		return e.Failure(err)
	}
	var follower sync.WaitGroup
	defer follower.Wait()
	following, stop := context.WithCancel(ctx)
	defer stop()
	follower.Go(func() {
		_ = e.Follow(following, r.ID, 0, each) // Poll meets the same errors, and reports them.
	})
	return e.Poll(ctx, r.ID, options)
}

// Extend adds to an open session's budget: at most three times, and only after progress since the last.
func (e *Engine) Extend(ctx context.Context, id string, by time.Duration) contract.Result {
	if by <= 0 {
		return e.Failure(ledger.Fail(ledger.Invalid, "an extension needs a length").Hint("Give one, as in --by 30m."))
	}
	r, err := e.store.Find(ctx, id)
	if err != nil {
		return e.Failure(err)
	}
	extended, err := e.Update(ctx, r.ID, func(r *session.Record) error { return r.Extend(clock.Now(), by) })
	if err != nil {
		return e.Brief(r).Failed(err)
	}
	return e.Brief(extended)
}
