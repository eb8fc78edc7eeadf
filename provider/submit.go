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

const (
	composeAttempts = 3
	enterTimeout    = 3 * time.Minute
	sendTimeout     = 10 * time.Second
	// typeLimit is the longest text that is typed when pasting fails; typing is far slower.
	typeLimit = 20_000
)

// Draft is a prompt to be made ready in the composer.
type Draft struct {
	URL   string // where to start; the site's home if empty
	Text  string
	Files []File
	Want  session.Choice
	// Patience bounds the wait for uploads, and for an earlier answer of the conversation to end.
	Patience time.Duration
}

// Prepared is a composer that holds the prompt, one click from sending it.
type Prepared struct {
	URL    string // the conversation's, if it exists already
	Anchor session.Anchor
	Chosen session.Choice
}

// Prepare does all that comes before the click: it opens the site, clears an
// old draft, selects, attaches, enters the prompt and reads it back. Whatever
// its error, other than ErrPreempted, nothing was sent.
func (p *Page) Prepare(ctx context.Context, draft Draft) (prepared Prepared, err error) {
	draft.URL = cmp.Or(draft.URL, p.Profile.Home)
	// A page that is still starting up may replace its composer, or itself, under the prompt.
	for attempt, ready := 1, p.openSettled; ; attempt, ready = attempt+1, p.awaitReady {
		opening, cancel := context.WithTimeout(ctx, max(draft.Patience, loadTime+LayoutTime+time.Second))
		look, openErr := ready(opening, draft.URL)
		cancel()
		if look.Busy && errors.Is(openErr, context.DeadlineExceeded) && ctx.Err() == nil {
			return prepared, ledger.Fail(ledger.Capacity, "an earlier answer in %s is still being written", draft.URL).Hint("Wait for it or stop it, then send again.")
		} else if openErr != nil {
			return prepared, openErr
		}
		if prepared, err = p.compose(ctx, p.Profile.Layouts[look.Layout], draft); !errors.Is(err, cdp.ErrScript) && !errors.Is(err, cdp.ErrNavigated) {
			break
		} else if attempt == composeAttempts {
			err = ledger.Fail(ledger.PromptNotEntered, "%s changed while the prompt was being entered: %w", p.Profile.Title, err)
			break
		}
	}
	if ledger.Is(err, ledger.PromptNotEntered) || ledger.Is(err, ledger.AttachmentFailed) {
		err = p.Explain(ctx, draft.URL, ledger.ErrorOf(err, ledger.PromptNotEntered))
	}
	return prepared, err
}

func (p *Page) compose(ctx context.Context, layout Layout, draft Draft) (prepared Prepared, err error) {
	signIn := make(chan error, 1)
	go func() { signIn <- p.CheckSignIn(ctx) }()
	p.entered = nil
	chips, err := p.fill(ctx, layout, draft, &prepared)
	// Being signed out explains any other failure.
	if signInErr := <-signIn; ledger.Is(signInErr, ledger.LoginRequired) {
		return prepared, signInErr
	}
	if err == nil {
		err = p.arm(ctx, draft, chips, &prepared)
	}
	if err != nil && p.Preempted(ctx) {
		prepared.Anchor = p.entered.Anchor
		if place, _ := p.Profile.Locate(p.entered.URL); place == Conversation {
			prepared.URL = p.entered.URL
		}
		_ = p.watchSigns(ctx, prepared.Anchor) // Whatever keeps this from working must not get the prompt entered again.
		return prepared, ErrPreempted
	}
	return prepared, err
}

// fill returns the number of chips that the composer then holds.
func (p *Page) fill(ctx context.Context, layout Layout, draft Draft, prepared *Prepared) (chips int, err error) {
	if prepared.Chosen, err = p.choose(ctx, layout, draft.Want); err != nil {
		return 0, err
	}
	if chips, err = p.enter(ctx, draft.Text); err != nil {
		return 0, err
	}
	if err := p.call(ctx, "entered", args{}, &p.entered); err != nil {
		return 0, err
	}
	prepared.Chosen.Tool = draft.Want.Tool
	if draft.Want.Tool != "" {
		if err := p.chooseTool(ctx, layout, draft.Want.Tool); err != nil {
			return 0, err
		}
	}
	return chips + len(draft.Files), p.upload(ctx, layout, draft.Files, draft.Patience)
}

// enter pastes in pieces, since some accounts turn a long paste into an attachment.
func (p *Page) enter(ctx context.Context, text string) (chips int, err error) {
	ctx, cancel := context.WithTimeout(ctx, enterTimeout)
	defer cancel()
	sizes := []int{50_000, 4_000}
	if len(text) <= typeLimit {
		sizes = append(sizes, 0)
	}
	var line int
	for _, size := range sizes {
		if err := p.call(ctx, "dropChips", args{}, &chips); err != nil {
			return 0, err
		}
		if err := p.call(ctx, "enter", args{"text": text, "pieceSize": size}, &line); err != nil || line < 0 {
			return chips, err
		}
	}
	return 0, ledger.Fail(ledger.PromptNotEntered, "the editor of %s changed the prompt at line %d, so it was not sent", p.Profile.Title, line).With("line", line)
}

func (p *Page) arm(ctx context.Context, draft Draft, chips int, prepared *Prepared) (err error) {
	p.SubmitSettled()
	if p.request, err = p.watchSubmit(ctx, draft.Text); err != nil {
		return err
	}
	var armed struct {
		Problem, URL string
		Anchor       session.Anchor
	}
	if err := p.call(ctx, "arm", args{"text": draft.Text, "chips": chips, "tool": draft.Want.Tool, "waitMs": sendTimeout.Milliseconds()}, &armed); err != nil {
		return err
	}
	if armed.Problem == "" && !p.Profile.isAt(armed.URL, draft.URL) {
		return p.Profile.misdirected(armed.URL, draft.URL)
	}
	place, _ := p.Profile.Locate(armed.URL)
	if armed.Problem != "" {
		return ledger.Fail(ledger.PromptNotEntered, "%s, so nothing was sent to %s", armed.Problem, p.Profile.Title)
	}
	if prepared.Anchor = armed.Anchor; place == Conversation {
		prepared.URL = armed.URL
	}
	return p.watchSigns(ctx, prepared.Anchor)
}

// Submit makes the one click that follows Prepare. Only false with a nil error
// says that it was not made; after any error it may have been.
func (p *Page) Submit(ctx context.Context) (bool, error) {
	p.request.start()
	var clicked bool
	err := p.call(ctx, "submit", args{}, &clicked)
	return clicked, err
}
