package provider

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/webai-cli/webai/ledger"
)

// sluggedID matches a step of a path that is an id with short tags before it, to which a site may add the thing's name.
var sluggedID = regexp.MustCompile(`^((?:[a-z]-)+[0-9A-Za-z]+)(?:-.*)?$`)

// isAt reports whether a prompt that is sent from the address goes where the destination says.
func (p *Profile) isAt(address, destination string) bool {
	wanted, _ := p.Locate(destination)
	place, _ := p.Locate(address)
	switch {
	case wanted == Conversation || place == Conversation:
		return p.Shows(address, destination)
	case p.isHome(destination):
		return true // A site may send its home anywhere.
	}
	have, haveErr := url.Parse(address)
	want, wantErr := url.Parse(destination)
	if haveErr != nil || wantErr != nil || place == Elsewhere {
		return false
	}
	for name, values := range want.Query() {
		// A page may use a parameter up, unless the profile knows the place by it.
		kept, found := have.Query()[name]
		if !slices.Equal(kept, values) && (found || p.namesPlace(want, name)) {
			return false
		}
	}
	steps, wantedSteps := stepsOf(have), stepsOf(want)
	atHome := barePath(want) == barePath(p.home) && want.Fragment == ""
	return atHome || (len(steps) >= len(wantedSteps) && slices.Equal(steps[:len(wantedSteps)], wantedSteps))
}

// namesPlace reports whether the profile's passing pattern matches the URL by that parameter.
func (p *Profile) namesPlace(u *url.URL, parameter string) bool {
	alone := url.URL{Path: u.Path, RawQuery: url.Values{parameter: u.Query()[parameter]}.Encode()}
	_, with := p.passing.find(p.passing.beyondPath(&alone)...)
	_, without := p.passing.find(barePath(u), cmp.Or(u.Path, "/"))
	return with && !without
}

// isHome reports whether a URL names no place but the site itself.
func (p *Profile) isHome(address string) bool {
	u, err := url.Parse(address)
	if err != nil || address == p.Home {
		return true
	}
	return u.RawQuery == "" && (len(stepsOf(u)) == 0 || slices.Equal(stepsOf(u), stepsOf(p.home)))
}

// stepsOf splits the path, and a route in the fragment, without what sites add or drop on the way to the same place.
func stepsOf(u *url.URL) []string {
	path := u.Path
	if route, _, _ := strings.Cut(u.Fragment, "?"); strings.HasPrefix(route, "/") {
		path += route
	}
	steps := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	if len(steps) >= 2 && steps[0] == "u" && steps[1] == "0" {
		steps = steps[2:] // the first of several accounts
	}
	for at, step := range steps {
		steps[at] = sluggedID.ReplaceAllString(step, "$1")
	}
	return steps
}

func (p *Profile) misdirected(address, destination string) *ledger.Error {
	return ledger.Fail(ledger.DestinationMismatch, "the %s tab is at %s, not at %s, so nothing was sent", p.Title, address, destination).
		With("actualUrl", address).With("expectedUrl", destination)
}

// Explain returns the cause of a failure before the click, where the page shows one: a wall, or that the tab has left the destination.
func (p *Page) Explain(ctx context.Context, destination string, failure *ledger.Error) *ledger.Error {
	destination = cmp.Or(destination, p.Profile.Home)
	look, err := p.Look(ctx, Watch{})
	switch {
	case err != nil:
		return failure
	case look.Wall != NoWall && failure.Code == ledger.PromptNotEntered:
		return p.Profile.wallError(look)
	// A conversation that has begun meanwhile may be this very prompt, sent by the user.
	case look.Wall == NoWall && look.Turns == 0 && !p.Profile.isAt(look.URL, destination):
		return p.Profile.misdirected(look.URL, destination)
	}
	return failure
}
