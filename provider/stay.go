package provider

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// PrepareInPlace is Prepare for a tab that may show the draft's conversation already.
// It loads the page only if that is not so, or if the page could not take a prompt as it is.
func (p *Page) PrepareInPlace(ctx context.Context, draft Draft) (Prepared, error) {
	look, err := p.Look(ctx, Watch{})
	if err != nil || !p.Profile.Shows(look.URL, draft.URL) || look.Turns == 0 || !look.takesPrompt() {
		return p.Prepare(ctx, draft)
	}
	prepared, err := p.compose(ctx, p.Profile.Layouts[look.Layout], draft)
	if errors.Is(err, cdp.ErrScript) || errors.Is(err, cdp.ErrNavigated) || ledger.Is(err, ledger.PromptNotEntered) {
		return p.Prepare(ctx, draft)
	}
	return prepared, err
}

func (l Look) takesPrompt() bool { return l.Composer && !l.Busy && l.Wall == NoWall }

// PrepareAfter is Prepare for a follow-up in a nameless conversation, whose last session is given. It loads nothing.
func (p *Page) PrepareAfter(ctx context.Context, last *session.Record, draft Draft) (Prepared, error) {
	look, err := p.awaitTurn(ctx, last, max(draft.Patience, LayoutTime))
	if err != nil {
		return Prepared{}, err
	}
	draft.URL = cmp.Or(draft.URL, p.Profile.Home)
	prepared, err := p.compose(ctx, p.Profile.Layouts[look.Layout], draft)
	if err == nil {
		// From here on the click itself refuses a page that has changed.
		if look, err = p.Look(ctx, Watch{Anchor: &last.Anchor}); err == nil {
			err = p.Profile.checkEndsWith(look, last)
		}
	}
	if err != nil && !errors.Is(err, ErrPreempted) && p.Profile.Departure(look) == nil {
		_, _ = p.enter(context.WithoutCancel(ctx), "") // Left there, the prompt would pass for the user's draft.
	}
	return prepared, err
}

// awaitTurn waits until the conversation could take a prompt.
func (p *Page) awaitTurn(ctx context.Context, last *session.Record, patience time.Duration) (look Look, err error) {
	for began := time.Now(); ; {
		if look, err = p.Look(ctx, Watch{Anchor: &last.Anchor, After: look, Wait: time.Second}); err != nil {
			return look, err
		}
		if err := p.Profile.checkEndsWith(look, last); err != nil {
			return look, err
		}
		switch waited := time.Since(began); {
		case look.Draft:
			return look, ledger.Fail(ledger.PromptNotEntered, "the conversation's tab holds a draft, so nothing was sent").Hint("Clear the composer in that tab, then send again.")
		case look.takesPrompt():
			return look, nil
		case look.Wall != NoWall && waited >= wallTime:
			return look, p.Profile.wallError(look)
		case look.Busy && waited >= patience:
			return look, ledger.Fail(ledger.Capacity, "an earlier answer of the conversation is still being written").Hint("Wait for it or stop it, then send again.")
		case !look.Busy && !look.Composer && waited >= LayoutTime:
			return look, p.Profile.LayoutError(look)
		}
	}
}

// checkEndsWith fails unless the look shows a nameless conversation as the session left it.
func (p *Profile) checkEndsWith(look Look, last *session.Record) error {
	if left := p.Departure(look); left != nil {
		return left
	}
	switch {
	case !p.ShowsSession(look, last) || look.Turn == nil:
		return p.Lost("its tab no longer shows it")
	case !look.Turn.Last:
		return p.Lost("someone has carried it on in its tab, which is theirs now")
	}
	return nil
}
