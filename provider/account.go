package provider

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// orgName stands in a route for the organization that holds the conversation.
const orgName = "{org}"

// Workspace is how a site's routes are told which of the user's accounts is meant.
type Workspace struct {
	// Cookie names the chosen account. While it is not set, no header is sent.
	Cookie string `toml:"cookie,omitempty" json:"cookie"`
	// Route gives the value of Header at its Field, where a step {cookie} is the cookie's value.
	Route
	Header string `toml:"header,omitempty" json:"header"`
}

// Organizations is how the {org} of a site's routes is found.
type Organizations struct {
	// Cookie names the organization that is tried first.
	Cookie string `toml:"cookie,omitempty" json:"cookie"`
	// Route lists them all, each with its id at Field.
	Route
	// Where is a field of each. One is passed over if it has such values and Has is not among them.
	Where string `toml:"where,omitempty" json:"where"`
	Has   string `toml:"has,omitempty" json:"has"`
}

// inOrganization calls try with the route of each of the user's organizations in turn, until one knows what is asked for.
func (p *Page) inOrganization(ctx context.Context, route string, try func(route string) error) error {
	if !strings.Contains(route, orgName) {
		return try(route)
	}
	api := p.Profile.API.Organizations
	var active string
	if err := p.call(ctx, "cookie", args{"name": api.Cookie}, &active); err != nil {
		return err
	}
	var refusal error = &SiteError{Reason: "the site names no organization"}
	if active != "" {
		if refusal = try(fill(route, orgName, active)); !isElsewhere(refusal) {
			return refusal
		}
	}
	if api.Route.Route == "" {
		return refusal
	}
	text, err := p.askOnce(ctx, siteRequest{method: http.MethodGet, route: api.Route.Route, wait: statusTimeout})
	if _, bySite := errors.AsType[*SiteError](err); err != nil && (!bySite || active == "") {
		return err
	}
	for _, id := range api.ids(text) {
		if id == active {
			continue
		}
		if refusal = try(fill(route, orgName, id)); !isElsewhere(refusal) {
			break
		}
	}
	return refusal
}

func (o Organizations) ids(list string) []string {
	var entries []any
	_ = json.Unmarshal([]byte(list), &entries) // What is no list names none.
	var ids []string
	for _, entry := range entries {
		if values := pluck(entry, o.Where); len(values) == 0 || slices.Contains(values, o.Has) {
			ids = append(ids, pluck(entry, o.Field)...)
		}
	}
	return ids
}

// isElsewhere reports whether an error leaves open that another organization has what was asked for.
func isElsewhere(err error) bool { return hasStatus(err, http.StatusNotFound, http.StatusForbidden) }

func hasStatus(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*SiteError](err)
	return ok && slices.Contains(statuses, refusal.Status)
}
