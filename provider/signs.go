package provider

import (
	"context"

	"github.com/webai-cli/webai/session"
)

// NoticeKind is how sure it is that a notice tells of a failure.
type NoticeKind string

// The kinds of notice. One that is harmless has none, and neither has an unclear one after which the answer went on.
const (
	NoticeError NoticeKind = "error" // its words or its looks say so
	NoticeAlert NoticeKind = "alert" // unclear, and raised as urgent
	NoticeAside NoticeKind = "aside" // an unclear dialog or toast
)

// Signs are what has happened in the page since a submit, whether or not a process was attached.
type Signs struct {
	// Notice has the words of the gravest alert, dialog, toast or error bubble, which may have gone again.
	Notice string
	Kind   NoticeKind
	Limit  bool // the notice is the site's usage limit

	Stopped bool   // Stop was pressed
	Broken  string // Chrome's error for a request that failed while it carried the answer

	// Requests has the ids of those that still carry it, by which a later process takes up their watch.
	Requests []string
}

// watchSigns has the page note the signs from now on.
func (p *Page) watchSigns(ctx context.Context, anchor session.Anchor) error {
	return p.call(ctx, "watchSigns", args{"anchor": anchor}, nil)
}
