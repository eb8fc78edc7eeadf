package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// earlierTurnTime is how long an earlier answer, whose text only the page has, is waited for.
const earlierTurnTime = 15 * time.Second

// adoptThread stores each exchange of a conversation as a session that follows up the one before, and drives the last.
// The record is read once for them all. The page cannot stand in for it, since it keeps only some of the turns.
func (e *Engine) adoptThread(ctx context.Context, profile *provider.Profile, request contract.Request, options contract.Options) contract.Result {
	if !profile.HasRecord() || options.NoRecord || e.config.NoRecord {
		return e.Failure(ledger.Fail(ledger.Invalid, "--all-turns needs the record of %s, since a page does not keep every turn", profile.Title).
			Hint("Leave out --no-record, or leave out --all-turns for the latest answer."))
	}
	thread, err := e.readThread(ctx, profile, request.URL)
	if err != nil {
		return e.Failure(err)
	}
	earlier := contract.Options{MaxArtifactSize: options.MaxArtifactSize, UnverifiedAfter: options.UnverifiedAfter, Unsupervised: options.Unsupervised}
	var result contract.Result
	var unread []string
	for at, prompt := range thread.Prompts {
		last := at == len(thread.Prompts)-1
		own := earlier
		if last {
			own = options
		}
		r := e.newAdoption(profile, request, own)
		r.Parent, r.Title, r.Anchor = result.SessionID, names.Title(prompt.Text), profile.AnchorOf(thread, at)
		r.SetText(session.PromptText, prompt.Text)
		common := len(r.Ledger) // What every session starts with, such as an outdated profile.
		if last {
			for _, detail := range unread {
				r.Observe(clock.Wall(), ledger.PartUnread, detail)
			}
		}
		if err := settle(ctx, profile, r, thread.Answer(prompt), last); err != nil {
			return e.Failure(err)
		}
		if r.State == session.Sent && !last {
			r.Clock.Budget = earlierTurnTime
		}
		if !r.State.Final() {
			e.takeClaim(r)
		}
		if _, err := e.store.Create(ctx, r, nil); err != nil {
			return e.Failure(err)
		}
		result = e.drive(ctx, r, creator, session.State.Final, own)
		if ctx.Err() != nil && !last {
			return e.Failure(ledger.Fail(ledger.Interrupted, "interrupted after %d of %d exchanges", at+1, len(thread.Prompts)).Hint("Repeat the command; it sends nothing."))
		}
		if result.State != session.Complete || len(result.Warnings) > common {
			unread = append(unread, fmt.Sprintf("exchange %d is %s with %d warnings; see session %s", at+1, result.State, len(result.Warnings), r.ID))
		}
	}
	return result
}

func (e *Engine) readThread(ctx context.Context, profile *provider.Profile, conversation string) (thread record.Thread, err error) {
	if err := e.Browsers.Reach(ctx); err != nil {
		return thread, err
	}
	err = e.withinRation(ctx, &session.Record{Vendor: profile.Name, Browser: e.Browsers.Here}, func() error {
		return e.askSite(ctx, e.Browsers.Own(), profile, profile.HomeOf(conversation), func(page *provider.Page) (err error) {
			thread, err = page.Thread(ctx, conversation)
			return err
		})
	})
	if err == nil && len(thread.Prompts) == 0 {
		err = &provider.SiteError{Reason: "it has no prompt"}
	}
	if err != nil {
		return thread, siteFailure(profile, "give the record of "+conversation, err)
	}
	return thread, nil
}

// settle takes a session that is not stored yet as far as the record can. Only the last answer may still be coming.
func settle(ctx context.Context, profile *provider.Profile, r *session.Record, answer record.Answer, last bool) error {
	switch {
	case answer.Status == record.Finished && !answer.PageText:
		return finalizer.AcceptRecorded(ctx, unstored{r}, profile, answer)
	case last || answer.Status == record.Finished:
		return nil
	}
	r.SetText(session.PartialText, answer.Text)
	if answer.Status == record.Interrupted {
		return r.End(session.Cancelled, clock.Now(), ledger.Fail(ledger.Cancelled, "the answer was stopped on %s", profile.Title))
	}
	return r.End(session.Failed, clock.Now(), ledger.Fail(ledger.SiteError, "the conversation went on without a whole answer to this prompt, which %s has as %s", profile.Title, answer.Status))
}

// unstored is the handle of a session that nobody else can see yet.
type unstored struct{ record *session.Record }

func (u unstored) Record() *session.Record { return u.record }

func (u unstored) Update(_ context.Context, change func(*session.Record) error) error {
	return change(u.record)
}

func (unstored) Text(context.Context, session.Text) (string, error) { return "", nil }

func (unstored) Now() session.Instant { return clock.Now() }
