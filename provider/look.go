package provider

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/session"
)

const (
	// lookMargin is how much longer than its wait a look may take before the page counts as hung.
	lookMargin = 10 * time.Second
	// textPace is how often a look returns for text that is merely growing.
	textPace = time.Second
)

// Wall is what stands between the user and the site.
type Wall string

// The walls that a page can show.
const (
	NoWall        Wall = ""
	WallChallenge Wall = "challenge"
	WallLogin     Wall = "login"
	WallLimit     Wall = "limit"
	WallDialog    Wall = "dialog"
)

// Marker is how the page marks an answer.
type Marker string

// The markers of an answer.
const (
	Writing   Marker = ""
	Finished  Marker = "finished"
	Cancelled Marker = "cancelled"
	Failed    Marker = "failed"
)

// Look is what one evaluation in the page saw.
type Look struct {
	URL      string
	Loaded   bool
	Layout   string // empty if none matches
	Wall     Wall
	WallText string
	Composer bool
	Draft    bool // the composer holds text or a file
	Busy     bool // Stop or the layout's busy sign shows
	Turns    int
	// Since lists the tab's URLs from the submit on; nil once it has left that document.
	Since []string
	// Phase changes with everything but the text.
	Phase string
	// Signs are what has happened in the page since the anchor's submit.
	Signs Signs
	// LastPrompt is the start of the page's last prompt, if the look had an anchor.
	LastPrompt string
	// InPlace is the prompt that stands where the anchor's did, with another text than that had.
	InPlace Redrawn
	// SinceInput is the time since the user's last press or key in the page; 0 if none was seen since the submit.
	SinceInput time.Duration
	// Turn is the anchor's, if the page shows it.
	Turn *Turn
}

// Turn is a prompt and its answer, as the page shows them.
type Turn struct {
	PromptID, AnswerID string
	Shown              string
	Skeleton           string // the prompt's text, unless Shown is the anchor's
	Opening            string // a hash of the answer's first words
	Before             []string
	Last               bool
	Moved              bool // it carries out the plan of the anchor's turn, and so takes that one's place

	Marker      Marker
	Error       string
	CanContinue bool
	Question    string // the label of a button that waits for the user
	Fingerprint string
	Size        int

	Model      string
	Candidates int
	Parts      []Part
	Files      []FileMark
	Images     []string // URLs; an empty one has not loaded yet

	// These are there, like the HTML of Parts, once the turn is Finished or if the look asked for text.
	Documents []DocumentMark
	Beside    []string // the HTML of each thing that the answer draws and the layout does not list
	// HTML is the whole of a Finished turn, as a page of its own.
	HTML string

	Research Stage
	Framed   bool // its research is in a frame
	Report   Report
}

// Part is one body of text in a turn. Its HTML is there once the turn is Finished, or if the look asked for it.
type Part struct{ ID, HTML string }

// FileMark is a file as the page shows it.
type FileMark struct{ Name, Label, URL, MessageID string }

// Watch says what to look for, and how long to wait for a change.
type Watch struct {
	Anchor   *session.Anchor
	After    Look // the look returns once the page differs from this one
	Wait     time.Duration
	WithText bool
}

// Look observes the page from an isolated world, which costs the site nothing.
func (p *Page) Look(caller context.Context, watch Watch) (Look, error) {
	ctx, cancel := context.WithTimeout(caller, watch.Wait+lookMargin)
	defer cancel()
	if watch.After.Turn != nil && watch.After.Turn.Framed {
		watch.Wait = min(watch.Wait, framePace)
	}
	request := args{
		"anchor": watch.Anchor, "phase": watch.After.Phase, "fingerprint": "", "withText": watch.WithText,
		"waitMs": watch.Wait.Milliseconds(), "paceMs": textPace.Milliseconds(),
	}
	if watch.After.Turn != nil {
		request["fingerprint"], _, _ = strings.Cut(watch.After.Turn.Fingerprint, frameJoint)
	}
	var seen struct {
		Look
		Frozen bool
	}
	err := p.call(ctx, "look", request, &seen)
	if seen.Frozen || (errors.Is(err, context.DeadlineExceeded) && caller.Err() == nil) {
		return Look{}, cdp.ErrHung
	}
	look := seen.Look
	if err == nil && look.Turn != nil && look.Turn.Framed {
		p.addFrame(caller, look, watch)
	}
	p.followRequests(caller, &look.Signs)
	if place, _ := p.Profile.Locate(look.URL); place == SignIn && look.Wall != WallChallenge {
		look.Wall, look.WallText = WallLogin, "a sign-in page"
	}
	return look, err
}

// Button is a button of the site that acts on an answer.
type Button string

// The buttons that Press presses.
const (
	Stop        Button = "stop"
	Continue    Button = "continue"
	ConfirmPlan Button = "confirm"
	OpenReport  Button = "open"
)

// Press presses a button for the anchor's answer, if the page is still at the URL and shows it.
func (p *Page) Press(ctx context.Context, button Button, anchor session.Anchor, url string) (bool, error) {
	var pressed bool
	err := p.call(ctx, "pressFor", args{"button": button, "anchor": anchor, "url": url}, &pressed)
	if err == nil && !pressed && button == Stop {
		// A research in a frame goes on under a turn that looks finished.
		if look, _ := p.Look(ctx, Watch{Anchor: &anchor}); look.Turn != nil && look.Turn.Framed && look.Turn.Research != Reported {
			return false, errors.New("a research can be stopped only in its frame")
		}
	}
	return pressed, err
}
