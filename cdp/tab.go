package cdp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"golang.org/x/sync/errgroup"
)

// wakeTimeout is how long a page may take to answer before it counts as hung.
const wakeTimeout = 8 * time.Second

var (
	// ErrCrashed says that the tab's page has crashed.
	ErrCrashed = errors.New("the tab has crashed")
	// ErrHung says that the tab does not answer, as behind a dialog that opened before attaching.
	ErrHung = errors.New("the tab does not answer")

	errDetached = errors.New("the tab was closed or detached")
)

// Tab is an attachment to one tab. Its calls fail as soon as the tab closes or
// crashes, or the connection drops.
type Tab struct {
	id      string
	browser *Browser
	conn    *conn
	session target.SessionID
	life    context.Context
	end     context.CancelCauseFunc

	mu       sync.Mutex
	handlers map[*handler]struct{}
}

type handler struct {
	method string
	handle func(*cdproto.Message)
}

// Attach attaches to a tab, and does nothing to it. The caller must own it.
func (b *Browser) Attach(ctx context.Context, id string) (*Tab, error) {
	attached, c, err := ask(ctx, b, target.AttachToTarget, target.AttachToTargetParams{TargetID: target.ID(id), Flatten: new(true)})
	if err != nil {
		return nil, err
	}
	tab := &Tab{id: id, browser: b, conn: c, session: attached.SessionID, handlers: map[*handler]struct{}{}}
	tab.life, tab.end = context.WithCancelCause(c.life)
	c.mu.Lock()
	c.tabs[tab.session] = tab
	c.mu.Unlock()
	return tab, nil
}

// ID is the tab's target id, which is also the id of its main frame.
func (t *Tab) ID() string { return t.id }

// Err is why the attachment has ended, or nil while it lasts.
func (t *Tab) Err() error { return context.Cause(t.life) }

// Detach lets go of the tab and leaves it open. It does not wait for Chrome.
func (t *Tab) Detach() {
	t.end(errDetached)
	t.conn.mu.Lock()
	delete(t.conn.tabs, t.session)
	t.conn.mu.Unlock()
	go func() {
		_ = t.conn.call(t.conn.life, t.conn.life, "", target.CommandDetachFromTarget, target.DetachFromTargetParams{SessionID: t.session}, nil)
	}()
}

// On calls handle for each such event of the tab, in order, until off is
// called. It runs on the connection's reader, so it must not block.
func On[E any](tab *Tab, event protocol.Event[E], handle func(E)) (off func()) {
	h := &handler{method: event.Method, handle: func(message *cdproto.Message) {
		var value E
		if decode(message.Params, &value) == nil {
			handle(value)
		}
	}}
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.handlers[h] = struct{}{}
	return func() {
		tab.mu.Lock()
		defer tab.mu.Unlock()
		delete(tab.handlers, h)
	}
}

func (t *Tab) dispatch(message *cdproto.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for h := range t.handlers {
		if h.method == string(message.Method) {
			h.handle(message)
		}
	}
}

// Wake makes a background tab run and paint as if it were in front, without
// bringing it there. It fails with ErrCrashed or ErrHung, which Revive mends.
func (t *Tab) Wake(caller context.Context) error {
	ctx, cancel := context.WithTimeout(caller, wakeTimeout)
	defer cancel()
	On(t, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.end(ErrCrashed) })
	// A crash is reported before this command is answered.
	_, err := Call(ctx, t, inspector.Enable, protocol.Empty{})
	if err == nil {
		var calls errgroup.Group
		calls.Go(func() error { return only(Call(ctx, t, page.Enable, page.EnableParams{})) })
		calls.Go(func() error {
			return only(Call(ctx, t, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
		})
		calls.Go(func() error {
			// Refused in mid-navigation, when the page is not frozen anyway.
			_, _ = Call(ctx, t, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateActive})
			return nil
		})
		err = calls.Wait()
	}
	switch {
	case t.Err() != nil:
		return t.Err()
	case errors.Is(err, context.DeadlineExceeded) && caller.Err() == nil:
		return ErrHung
	}
	return err
}

// Revive reloads a crashed or hung tab, and waits until its page answers.
func (b *Browser) Revive(ctx context.Context, id string) error {
	tab, err := b.Attach(ctx, id)
	if err != nil {
		return err
	}
	defer tab.Detach()
	ctx, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	if err := tab.Reload(ctx); err != nil {
		return err
	}
	return only(Call(ctx, tab, page.Enable, page.EnableParams{}))
}

// Reload reloads the page.
func (t *Tab) Reload(ctx context.Context) error {
	return only(Call(ctx, t, page.Reload, page.ReloadParams{}))
}

// ErrNotLoaded says that Chrome could not load a URL.
var ErrNotLoaded = errors.New("the page did not load")

// Navigate returns once the tab has left its old document for the URL.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	result, err := Call(ctx, t, page.Navigate, page.NavigateParams{URL: url})
	if err == nil && result.ErrorText == "" && result.LoaderID == "" {
		// Only the fragment differed, so Chrome kept the document, with all that it showed.
		if _, err = Call(ctx, t, page.Navigate, page.NavigateParams{URL: "about:blank"}); err == nil {
			result, err = Call(ctx, t, page.Navigate, page.NavigateParams{URL: url})
		}
	}
	if err == nil && result.ErrorText != "" {
		return fmt.Errorf("%w: %s: %s", ErrNotLoaded, url, result.ErrorText)
	}
	return err
}

// DismissDialogs closes the dialogs that pages at the given URLs open from now
// on, since an open one blocks every script. Leaving the page is agreed to;
// any other question is declined.
func (t *Tab) DismissDialogs(ours func(url string) bool) {
	On(t, page.JavascriptDialogOpening, func(dialog page.EventJavascriptDialogOpening) {
		if !ours(dialog.URL) {
			return
		}
		go func() {
			_, _ = Call(t.life, t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: dialog.Type == page.DialogTypeBeforeunload})
		}()
	})
}

// Screenshot returns the visible part of the page as a PNG.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, error) {
	shot, err := Call(ctx, t, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	return shot.Data, err
}

func only[R any](_ R, err error) error { return err }
