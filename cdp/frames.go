package cdp

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// ErrNoFrame says that a method named no frame.
var ErrNoFrame = errors.New("there is no such frame")

// InFrame calls a method of the script that returns an iframe, and hands use a
// world with the same script in that frame, whatever its origin. A frame is
// reached only through its element, and so never one of another tab.
func (w *World) InFrame(ctx context.Context, method string, argument any, use func(*World) error) error {
	element, err := w.handle(ctx, method, argument)
	if err != nil {
		return err
	}
	defer w.release(ctx, element)
	described, err := Call(ctx, w.tab, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element})
	if err != nil {
		return err
	}
	if described.Node == nil || described.Node.FrameID == "" {
		return ErrNoFrame
	}
	inner := &World{tab: w.tab, frame: described.Node.FrameID, script: w.script, name: w.name}
	// A frame in another process has no document here. It is a target of its own, under the frame's id.
	if described.Node.ContentDocument == nil {
		if inner.tab, err = w.tab.browser.attachFrame(ctx, string(inner.frame)); err != nil {
			return err
		}
		defer inner.tab.Detach()
	} else {
		defer func() { inner.release(ctx, inner.object) }()
	}
	return use(inner)
}

func (b *Browser) attachFrame(ctx context.Context, id string) (*Tab, error) {
	if frame, err := b.Attach(ctx, id); err == nil {
		return frame, nil
	}
	// Chrome makes a frame's target only when the targets are listed.
	if _, err := b.Tabs(ctx); err != nil {
		return nil, err
	}
	return b.Attach(ctx, id)
}

// handle calls a method, and returns a reference to the element that it returns.
func (w *World) handle(ctx context.Context, method string, argument any) (runtime.RemoteObjectID, error) {
	element, err := w.invoke(ctx, method, argument, false)
	if err != nil {
		return "", err
	}
	if element == nil || element.ObjectID == "" {
		return "", ErrNoFrame
	}
	return element.ObjectID, nil
}

func (w *World) release(ctx context.Context, object runtime.RemoteObjectID) {
	if object == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, _ = Call(ctx, w.tab, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object}) // It goes with its document in any case.
}
