package provider

import (
	"context"
	"errors"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/webai-cli/webai/cdp"
)

// restlessTime is how much longer than its settle time a page that never rests is waited for.
const restlessTime = 4 * time.Second

// openSettled is Open, and on a tab's first visit also waits for the page to
// settle: an app that is still starting shows its composer, and loses the prompt.
func (p *Page) openSettled(ctx context.Context, url string) (Look, error) {
	warm, err := p.isOnSite(ctx)
	if err != nil {
		return Look{}, err
	}
	look, err := p.Open(ctx, url)
	if warm || err != nil {
		return look, err
	}
	for attempt := 1; ; attempt++ {
		still := p.Profile.Layouts[look.Layout].settleTime()
		err := p.call(ctx, "settle", args{"stillMs": still.Milliseconds(), "waitMs": (still + restlessTime).Milliseconds()}, nil)
		reloaded := errors.Is(err, cdp.ErrNavigated)
		if err != nil && !reloaded {
			return look, err
		}
		look, err = p.awaitReady(ctx, url)
		if err != nil || !reloaded || attempt == composeAttempts {
			return look, err
		}
	}
}

// isOnSite reports whether the tab shows a page of the site, as a pooled one does.
func (p *Page) isOnSite(ctx context.Context) (bool, error) {
	history, err := cdp.Call(ctx, p.tab, page.GetNavigationHistory, protocol.Empty{})
	if err != nil || history.CurrentIndex < 0 || int(history.CurrentIndex) >= len(history.Entries) {
		// Chrome refuses this in mid-navigation. Such a tab counts as cold, unless it has gone.
		return false, p.Err()
	}
	place, _ := p.Profile.Locate(history.Entries[history.CurrentIndex].URL)
	return place == Passing || place == Conversation || place == OnSite, nil
}
