package provider

import (
	"context"
	"errors"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/ledger"
)

const (
	// LayoutTime is how long a loaded page may match no layout.
	LayoutTime = 11 * time.Second
	// loadTime is how long a page may take to load.
	loadTime = 45 * time.Second
	// wallTime lets a page pass through a sign-in redirect or a spinner in a dialog.
	wallTime = 2 * time.Second
	// challengeTime lets a challenge that asks nothing of a person clear by itself.
	challengeTime = 7 * time.Second
	// redirectTime lets a page pass through another address on its way to the one that was asked for.
	redirectTime = 3 * time.Second
	// fillTime is how long a conversation must stay as it is to count as filled in.
	fillTime = 700 * time.Millisecond
)

// Open loads a URL and waits until the site could take a prompt there. In a
// conversation that means that its turns show, and that no answer is being written.
func (p *Page) Open(ctx context.Context, url string) (Look, error) {
	if err := p.Navigate(ctx, url); errors.Is(err, cdp.ErrNotLoaded) {
		return Look{}, ledger.Fail(ledger.SiteError, "%w", err).Hint("Check the browser's network, then send it again.")
	} else if err != nil {
		return Look{}, err
	}
	return p.awaitReady(ctx, url)
}

func (p *Page) awaitReady(ctx context.Context, url string) (Look, error) {
	var look Look
	opened := time.Now()
	changed, loaded, walled := opened, opened, opened
	for {
		next, err := p.Look(ctx, Watch{After: look, Wait: 250 * time.Millisecond})
		if errors.Is(err, cdp.ErrNavigated) && time.Since(opened) < loadTime {
			continue
		} else if err != nil {
			return look, err
		}
		now := time.Now()
		if next.Phase != look.Phase {
			changed = now
		}
		if !next.Loaded && now.Sub(opened) < loadTime {
			loaded = now
		}
		if next.Wall != look.Wall {
			walled = now
		}
		look = next
		if ready, err := p.Profile.readiness(url, look, now.Sub(changed), now.Sub(loaded), now.Sub(walled)); ready || err != nil {
			return look, err
		}
	}
}

// readiness judges a look, given for how long the page has been unchanged, loaded and behind its wall.
func (p *Profile) readiness(url string, look Look, unchanged, loaded, walled time.Duration) (bool, error) {
	wanted, _ := p.Locate(url)
	place, _ := p.Locate(look.URL)
	switch {
	case look.Wall == WallChallenge && walled < challengeTime, look.Wall != NoWall && walled < wallTime:
		return false, nil
	case look.Wall != NoWall:
		return false, p.wallError(look)
	case wanted != Conversation && place != Nowhere && !p.isAt(look.URL, url) && !p.isHome(url):
		if loaded < redirectTime || unchanged < redirectTime {
			return false, nil
		}
		return false, p.misdirected(look.URL, url)
	case !look.Composer || place == Elsewhere:
		if loaded < LayoutTime {
			return false, nil
		}
		return false, p.LayoutError(look)
	case wanted != Conversation && place != Conversation:
		return true, nil
	case p.Shows(look.URL, url) && look.Turns > 0:
		return !look.Busy && unchanged >= fillTime, nil
	case loaded < loadTime && (p.Shows(look.URL, url) || loaded < LayoutTime):
		return false, nil
	case !p.Shows(look.URL, url):
		return false, p.misdirected(look.URL, url)
	}
	return false, ledger.Fail(ledger.SiteError, "%s did not show %s, but %s with %d turns", p.Title, url, look.URL, look.Turns).
		Hint("Check that the conversation exists for the signed-in account. Nothing was sent.")
}

// LayoutError says that the look matches no layout of the profile.
func (p *Profile) LayoutError(look Look) *ledger.Error {
	return ledger.Fail(ledger.LayoutUnknown, "the page at %s matches no known layout of %s", look.URL, p.Title).With("actualUrl", look.URL)
}

func (p *Profile) wallError(look Look) *ledger.Error {
	code, what := ledger.Interstitial, "shows a "+string(look.Wall)
	switch look.Wall {
	case WallLogin:
		code, what = ledger.LoginRequired, "asks you to sign in"
	case WallLimit:
		code, what = ledger.RateLimited, "says that a usage limit is reached"
	case WallChallenge, WallDialog, NoWall:
	}
	return ledger.Fail(code, "%s %s: %s", p.Title, what, ledger.Line(look.WallText)).With("actualUrl", look.URL).With("wall", string(look.Wall))
}

// CheckSignIn fails if the site says that nobody is signed in, which some do behind a working composer.
func (p *Page) CheckSignIn(ctx context.Context) error {
	if p.Profile.API.Token.Route == "" {
		return nil
	}
	var out bool
	if err := p.call(ctx, "signedOut", args{}, &out); err != nil || !out {
		return err
	}
	return ledger.Fail(ledger.LoginRequired, "nobody is signed in to %s", p.Profile.Title)
}

// Mismatch says that a session's tab shows something other than its conversation.
func (p *Profile) Mismatch(targetID, actualURL, conversation string) *ledger.Error {
	return ledger.Fail(ledger.TargetMismatch, "the session's tab now shows %s, not its %s conversation", actualURL, p.Title).
		With("actualTargetId", targetID).With("actualUrl", actualURL).With("expectedUrl", conversation)
}
