package cdp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

const (
	// askTimeout bounds a question to the browser process, which answers at once when it is well.
	askTimeout = 10 * time.Second
	// firstCloseWait is how long a closed tab may stay in the list before it is closed again.
	firstCloseWait = 300 * time.Millisecond
	closePace      = 10 * time.Millisecond
)

// Browser is a Chrome that may come and go. It holds one connection, and dials
// again when that is lost. It is safe for concurrent use.
type Browser struct {
	endpoint Endpoint
	dialer   *dialer
}

// NewBrowser does not connect; the first call does.
func NewBrowser(endpoint Endpoint) *Browser {
	return &Browser{endpoint: endpoint, dialer: &dialer{endpoint: endpoint}}
}

// String names the browser.
func (b *Browser) String() string { return b.endpoint.String() }

// Close drops the connection. Chrome and its tabs stay as they are.
func (b *Browser) Close() { b.dialer.close() }

func ask[P, R any](caller context.Context, b *Browser, command protocol.Command[P, R], params P) (R, *conn, error) {
	var result R
	c, err := b.dialer.connect(caller)
	if err == nil {
		ctx, cancel := context.WithTimeout(caller, askTimeout)
		defer cancel()
		err = c.call(ctx, c.life, "", command.Method, params, &result)
		// A socket that has gone silent may never close by itself.
		if errors.Is(err, context.DeadlineExceeded) && caller.Err() == nil {
			c.end(errLost)
		}
	}
	if err != nil {
		return result, nil, fmt.Errorf("asking Chrome at %s: %w", b, err)
	}
	return result, c, nil
}

// Version returns the browser's name and version.
func (b *Browser) Version(ctx context.Context) (string, error) {
	version, _, err := ask(ctx, b, browser.GetVersion, protocol.Empty{})
	return version.Product, err
}

// Tabs reads the list of tabs.
func (b *Browser) Tabs(ctx context.Context) ([]TabInfo, error) {
	list, _, err := ask(ctx, b, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return nil, err
	}
	if list.TargetInfos == nil {
		return nil, fmt.Errorf("the reply of %s holds no list of tabs", b)
	}
	tabs := []TabInfo{}
	for _, info := range list.TargetInfos {
		if info == nil || info.TargetID == "" || info.Type == "" {
			return nil, fmt.Errorf("the tab list of %s is garbled", b)
		}
		if info.Type == "page" {
			tabs = append(tabs, TabInfo{ID: string(info.TargetID), URL: info.URL})
		}
	}
	return tabs, nil
}

// Open opens a tab in the background and returns its id.
func (b *Browser) Open(ctx context.Context, url string) (string, error) {
	return b.open(ctx, url, true)
}

// Show opens a tab in front, for a person to use, and returns its id.
func (b *Browser) Show(ctx context.Context, url string) (string, error) {
	return b.open(ctx, url, false)
}

func (b *Browser) open(ctx context.Context, url string, background bool) (string, error) {
	created, _, err := ask(ctx, b, target.CreateTarget, target.CreateTargetParams{URL: url, Background: &background})
	if err == nil && created.TargetID == "" {
		err = fmt.Errorf("%s named no new tab", b)
	}
	return string(created.TargetID), err
}

// CloseTab closes a tab, and waits until it has left the list. Chrome agrees to
// a close and then loses it if a navigation commits meanwhile, so it is repeated.
func (b *Browser) CloseTab(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	for wait := firstCloseWait; ; wait *= 2 {
		_, _, err := ask(ctx, b, target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(id)})
		if err != nil && wait == firstCloseWait {
			return err
		}
		for again := time.Now().Add(wait); time.Now().Before(again); time.Sleep(closePace) {
			if probe := ProbeTabAlive(ctx, b, id); probe.Liveness != Alive {
				return probe.Cause
			}
		}
	}
}

// Quit ends Chrome, and waits until it has let go of its port. It is for a
// Chrome that the caller started.
func (b *Browser) Quit(ctx context.Context) error {
	_, c, err := ask(ctx, b, browser.Close, protocol.Empty{})
	if errors.Is(err, errLost) {
		return nil
	} else if err != nil {
		return err
	}
	select {
	case <-c.life.Done():
		return nil
	case <-time.After(askTimeout):
		return fmt.Errorf("%s was asked to quit and is still running", b)
	}
}
