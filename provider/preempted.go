package provider

import (
	"context"
	"errors"
	"time"

	"github.com/webai-cli/webai/session"
)

// preemptTime is how long a page may take to show a prompt that has left its composer.
const preemptTime = 2 * time.Second

// ErrPreempted says that the prompt left the composer before our click, as when the
// user presses Send. It may be on the site, so it must be looked for and never entered again.
var ErrPreempted = errors.New("the prompt was sent from the page")

// entered is the page as it was when the prompt had been entered.
type entered struct {
	URL    string
	Turns  int
	Anchor session.Anchor
}

// Preempted reports whether someone else has pressed Send on the entered prompt, or it shows in the conversation.
func (p *Page) Preempted(ctx context.Context) bool {
	if p.entered == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), preemptTime)
	defer cancel()
	var pressed bool
	if err := p.call(ctx, "sendPressed", args{}, &pressed); err == nil && pressed {
		return true
	}
	var look Look
	for ctx.Err() == nil && p.Err() == nil {
		next, err := p.Look(ctx, Watch{Anchor: &p.entered.Anchor, After: look, Wait: 250 * time.Millisecond})
		if err != nil {
			continue // A send may load a new document.
		}
		look = next
		place, _ := p.Profile.Locate(look.URL)
		sameChat := look.URL == p.entered.URL || place == Passing || look.Since != nil
		if sameChat && (look.Turn != nil || look.Turns > p.entered.Turns || (look.Busy && !look.Draft)) {
			return true
		}
	}
	return false
}
