package engine

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// neighbours is how many of the sessions around a lost one are asked which conversations are theirs.
const neighbours = 1000

// History lists a site's own conversations, newest first.
func (e *Engine) History(ctx context.Context, vendor string, limit int) ([]provider.Listed, error) {
	profile, err := e.Sites.Load(vendor)
	switch {
	case err != nil:
		return nil, err
	case limit < 1 || limit > provider.MaxHistory:
		return nil, ledger.Fail(ledger.Invalid, "the limit is %d, and must be from 1 to %d", limit, provider.MaxHistory)
	case !profile.HasHistory():
		return nil, ledger.Fail(ledger.Invalid, "the profile of %s has no way to list its conversations", profile.Title).Hint("Add [api.history] to %s.", e.Sites.File(profile.Name))
	}
	if err := e.Browsers.Reach(ctx); err != nil {
		return nil, err
	}
	conversations := []provider.Listed{}
	err = e.askSite(ctx, e.Browsers.Own(), profile, profile.Home, func(page *provider.Page) error {
		listed, _, err := page.History(ctx, provider.HistoryQuery{Limit: limit})
		conversations = append(conversations, listed...)
		return err
	})
	if err != nil {
		return nil, siteFailure(profile, "list its conversations", err)
	}
	return conversations, nil
}

// askSite lends a tab that shows a page of the site, from which its routes can be asked.
func (e *Engine) askSite(ctx context.Context, place recovery.Place, profile *provider.Profile, url string, ask func(*provider.Page) error) error {
	return chrome.WithScratch(ctx, place, profile, url, func(page *provider.Page) error {
		if _, err := page.Open(ctx, url); err != nil {
			return e.Sites.WithPage(ctx, page, err)
		}
		if err := page.CheckSignIn(ctx); err != nil {
			return err
		}
		return ask(page)
	})
}

// siteFailure gives the error of askSite a code.
func siteFailure(profile *provider.Profile, task string, err error) error {
	refusal, bySite := errors.AsType[*provider.SiteError](err)
	if !bySite {
		return ledger.ErrorOf(err, ledger.Unreachable)
	}
	code := ledger.SiteError
	switch refusal.Status {
	case http.StatusTooManyRequests:
		code = ledger.RateLimited
	case http.StatusUnauthorized:
		return ledger.Fail(ledger.LoginRequired, "%s asks you to sign in", profile.Title)
	}
	return ledger.Fail(code, "%s would not %s: %w", profile.Title, task, err).Hint("Nothing was sent. Repeat the command later.")
}

// withinRation reads records unless the site has limited them, and tells all processes when it does.
func (e *Engine) withinRation(ctx context.Context, r *session.Record, read func() error) error {
	ration := session.RecordRation(r)
	hold, err := e.store.Hold(ctx, ration)
	if err != nil {
		return err
	}
	if hold.Limited(time.Now()) {
		return &provider.SiteError{Status: http.StatusTooManyRequests, Reason: "its record is rate-limited until " + hold.Until.Format(time.RFC3339)}
	}
	err = read()
	if refusal, bySite := errors.AsType[*provider.SiteError](err); bySite && refusal.Status == http.StatusTooManyRequests {
		return cmp.Or(e.store.EditHold(ctx, ration, func(hold *session.Hold) { hold.Limit(time.Now(), refusal.RetryAfter) }), err)
	}
	return err
}

// isSearchable reports whether the site's history may hold a conversation of which the session has no URL.
func isSearchable(profile *provider.Profile, r *session.Record) bool {
	return r.Address() == "" && !r.Nameless && !r.Options.NoRecord && profile.HasHistory() && profile.HasRecord()
}

// afterTabWent settles a session whose tab went before its conversation had a URL. It stays open while the site cannot be asked.
func (d *driver) afterTabWent(ctx context.Context) error {
	const went = "the tab went before the conversation had a URL; the prompt may have gone out"
	failure := ledger.Fail(ledger.CommitUnverified, went)
	if isSearchable(d.profile, d.claim.Record()) {
		err := d.searchHistory(ctx)
		if err == nil || ctx.Err() != nil || isOwnFailure(err) {
			return err
		}
		if !errors.Is(err, recovery.ErrNotSingledOut) && d.claim.Record().Clock.Expired(clock.Now()) == nil {
			return d.cannotSearch(went, err)
		}
		failure = ledger.Fail(ledger.CommitUnverified, "%s, but %s", went, err.Error())
	}
	return d.claim.end(ctx, session.Unconfirmed, failure.Hint("Look for it in your %s history, and finalize it with webai adopt URL.", d.profile.Title))
}

// lookElsewhere searches the history for a prompt that its living tab does not show, as after a reload or once the user has
// taken the tab. It returns nil if the conversation is found, and otherwise the failure with what came of the search.
// Any other failure, and nil, is returned as it is.
func (d *driver) lookElsewhere(ctx context.Context, failure error) error {
	if !ledger.Is(failure, ledger.CommitUnverified) || !isSearchable(d.profile, d.claim.Record()) {
		return failure
	}
	unseen := ledger.ErrorOf(failure, ledger.CommitUnverified)
	err := d.searchHistory(ctx)
	switch {
	case err == nil || isOwnFailure(err):
		return err
	case errors.Is(err, recovery.ErrNotSingledOut):
		return ledger.Fail(ledger.CommitUnverified, "%s, and %s", unseen.Message, err.Error()).Hint("%s", unseen.RetryHint)
	}
	return d.cannotSearch(unseen.Message, err)
}

// isOwnFailure reports whether a search failed for want of the claim or the store, which says nothing of the site.
func isOwnFailure(err error) bool {
	return lostClaim(err) || ledger.ErrorOf(err, ledger.Internal).Code.IsStore()
}

// cannotSearch tells of a search that had no verdict, and so is worth repeating.
func (d *driver) cannotSearch(why string, cause error) error {
	again := "webai poll --session ID"
	if d.options.Navigate {
		again += " --navigate"
	}
	return ledger.Fail(ledger.CommitUnverified, "%s, and the history of %s cannot be searched now: %s", why, d.profile.Title, cause.Error()).
		Hint("Search again later: %s", again)
}

// searchHistory gives the session the URL of its conversation, where the watcher must still recognize the prompt.
func (d *driver) searchHistory(ctx context.Context) error {
	e, r := d.engine, d.claim.Record()
	lost, err := e.describeLost(ctx, d.profile, r)
	if err != nil {
		return err
	}
	place, err := e.Browsers.PlaceOf(ctx, r)
	if err != nil {
		return err
	}
	var found string
	err = e.withinRation(ctx, r, func() error {
		return e.askSite(ctx, place, d.profile, lost.From, func(page *provider.Page) (err error) {
			found, err = lost.Search(ctx, page)
			return err
		})
	})
	if err != nil {
		return err
	}
	d.tab.Reopen(ctx)
	return d.claim.Update(ctx, func(r *session.Record) error {
		r.Anchor.Promised = found
		r.Observe(clock.Wall(), ledger.FoundInHistory, "")
		return nil
	})
}

func (e *Engine) describeLost(ctx context.Context, profile *provider.Profile, r *session.Record) (lost recovery.Lost, err error) {
	// A successor's clock runs from the resume, and not from the click.
	sender := r
	for sender.Predecessor != "" {
		earlier, err := e.store.Get(ctx, sender.Predecessor)
		if ledger.Is(err, ledger.SessionNotFound) {
			return lost, errors.Join(recovery.ErrNotSingledOut, err)
		} else if err != nil {
			return lost, err
		}
		sender = earlier
	}
	lost = recovery.Lost{PromptID: r.Anchor.PromptID, SentAt: sender.Clock.Started.Wall, Budget: sender.Clock.Budget, From: cmp.Or(r.Options.StartURL, profile.Home)}
	if lost.Text, err = e.store.Text(ctx, r.ID, session.PromptText); err != nil {
		return lost, err
	}
	var until ulid.ULID
	_ = until.SetTime(ulid.Timestamp(lost.SentAt.Add(max(lost.Budget, recovery.ArrivalTime))))
	others, err := e.store.List(ctx, store.Filter{Vendor: r.Vendor, Before: until.String(), Limit: neighbours})
	taken := map[string]bool{}
	for _, other := range others {
		start, _ := profile.Locate(other.Options.StartURL)
		if other.ID == sender.ID || other.Digest == "" || other.Nameless || start == provider.Conversation || !other.WasSent() {
			continue // It began no conversation that the history lists.
		}
		if _, id := profile.Locate(other.Address()); id != "" {
			taken[id] = true
		} else if other.Title == r.Title && other.Clock.Started.Wall.Sub(lost.SentAt).Abs() <= recovery.ArrivalTime {
			text, err := e.store.Text(ctx, other.ID, session.PromptText)
			lost.HasTwin = lost.HasTwin || err != nil || text == lost.Text
		}
	}
	lost.Taken = func(conversation string) bool {
		_, id := profile.Locate(conversation)
		return taken[id]
	}
	return lost, err
}
