// Package provider knows what a chat site looks like, how to submit a prompt to
// it and how to read from it.
//
// Its invariant: there is one engine, and all that differs by site is profile
// data. It reports what it saw and decides nothing about an answer.
package provider

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Profile describes a site. Its fields are documented in docs/profiles.md.
type Profile struct {
	Name    string `toml:"-" json:"name"`
	Title   string `toml:"title" json:"title" check:"required"`
	Revised string `toml:"revised,omitempty" json:"revised,omitempty" check:"date"`
	Home    string `toml:"home" json:"home" check:"required,url"`
	// Conversation matches a lasting URL from its path on; its first group that takes part is the conversation's id.
	// It is empty for a site whose conversations have no URL.
	Conversation string `toml:"conversation" json:"conversation" check:"group,address"`
	// Passing matches the other paths that a tab has before its conversation is named.
	Passing string `toml:"passing,omitempty" json:"passing,omitempty" check:"regexp"`
	// SignIn lists host names, each with an optional path prefix, where the user signs in.
	SignIn []string `toml:"sign_in,omitempty" json:"sign_in,omitempty"`
	// CookieHosts are the site's other hosts, whose files need the browser's cookies for that host.
	CookieHosts    []string `toml:"cookie_hosts,omitempty" json:"cookie_hosts,omitempty"`
	ContinueLabels []string `toml:"continue_labels,omitempty" json:"continue_labels,omitempty"`
	QuestionLabels []string `toml:"question_labels,omitempty" json:"question_labels,omitempty"`

	Temporary Temporary `toml:"temporary,omitempty" json:"temporary,omitzero"`

	Walls   Walls             `toml:"walls" json:"walls"`
	API     API               `toml:"api" json:"api"`
	Aliases map[string]Alias  `toml:"aliases,omitempty" json:"aliases,omitempty"`
	Budgets Budgets           `toml:"budgets,omitempty" json:"budgets"`
	Layouts map[string]Layout `toml:"layouts" json:"layouts"`

	// Outdated says how the user's override hides a newer built-in layout, if it does.
	Outdated string `toml:"-" json:"outdated,omitempty"`

	home         *url.URL
	conversation addressPattern
	passing      addressPattern
	order        []string        // of the layouts, as they are tried
	site         json.RawMessage // what the page script needs
}

// Walls are what stands between the user and the site.
type Walls struct {
	Challenge       string   `toml:"challenge,omitempty" json:"challenge" check:"css"`
	ChallengeTitles []string `toml:"challenge_titles,omitempty" json:"challenge_titles"`
	Login           string   `toml:"login,omitempty" json:"login" check:"css"`
	Limit           string   `toml:"limit,omitempty" json:"limit" check:"css"`
	Dialog          string   `toml:"dialog,omitempty" json:"dialog" check:"css"`
}

// API lists the site's own routes. A field is a path into JSON, such as "items.0.id" or "items.*.id".
type API struct {
	Submit struct {
		Path string `toml:"path,omitempty" json:"path" check:"regexp"`
		ID   string `toml:"id,omitempty" json:"id"`
		Text string `toml:"text,omitempty" json:"text"`
		// Names has the field of the reply's events that holds the conversation's id, and the route of its page.
		// A group named id in Path holds it too.
		Names Route `toml:"names,omitempty" json:"names,omitzero"`
	} `toml:"submit,omitempty" json:"submit"`
	Token  Route `toml:"token,omitempty" json:"token"`
	Status struct {
		Route
		Streaming string `toml:"streaming,omitempty" json:"streaming"`
		Complete  string `toml:"complete,omitempty" json:"complete"`
		Failed    string `toml:"failed,omitempty" json:"failed"`
	} `toml:"status,omitempty" json:"status"`
	Record struct {
		Format string `toml:"format,omitempty" json:"format" check:"format"`
		// Routes are tried in turn for as long as they answer 404.
		Routes []string `toml:"routes,omitempty" json:"routes"`
		// Then is posted the values of its Field in the first reply, under the name ThenKey.
		Then    Route  `toml:"then,omitempty" json:"then"`
		ThenKey string `toml:"then_key,omitempty" json:"then_key"`
		// IDPrefix is what the page's ids have before the record's.
		IDPrefix string `toml:"id_prefix,omitempty" json:"id_prefix"`
	} `toml:"record,omitempty" json:"record"`
	File    Route `toml:"file,omitempty" json:"file"`
	Image   Route `toml:"image,omitempty" json:"image"`
	Archive struct {
		Route  string `toml:"route,omitempty" json:"route"`
		Method string `toml:"method,omitempty" json:"method"`
		Body   string `toml:"body,omitempty" json:"body"`
	} `toml:"archive,omitempty" json:"archive"`
	History HistoryRoutes `toml:"history,omitempty" json:"history,omitzero"`
	// Older is the route of a paged record's previous page, with {cursor}.
	Older string `toml:"older,omitempty" json:"older,omitempty"`
	// Working has patterns for the names of the record's blocks, tools, cards and marks that are no part of an answer.
	Working       []string      `toml:"working,omitempty" json:"working,omitempty" check:"glob"`
	Workspace     Workspace     `toml:"workspace,omitempty" json:"workspace,omitzero"`
	Organizations Organizations `toml:"organizations,omitempty" json:"organizations,omitzero"`
}

// Route is a path on the site, and the field of its reply that matters.
type Route struct {
	Route string `toml:"route,omitempty" json:"route"`
	Field string `toml:"field,omitempty" json:"field"`
}

// Place is what a URL is to a site.
type Place int

// The places that a tab can be at.
const (
	Nowhere      Place = iota // blank, an error page, or no URL at all
	Passing                   // the site's home, or a URL that precedes a conversation's own
	SignIn                    // where the user signs in
	Conversation              // a lasting URL
	OnSite                    // any other page of the site
	Elsewhere
)

// Locate tells what a URL is and, for a Conversation, its id.
func (p *Profile) Locate(address string) (Place, string) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme == "" || u.Scheme == "about" || u.Scheme == "chrome-error" {
		return Nowhere, ""
	}
	for _, signIn := range p.SignIn {
		if rest, ok := strings.CutPrefix(u.Host+u.Path, signIn); ok && (rest == "" || rest[0] == '/') {
			return SignIn, ""
		}
	}
	if !p.sameOrigin(u) {
		return Elsewhere, ""
	}
	path := barePath(u)
	atHome := path == barePath(p.home)
	if id, found := p.conversation.find(path); found && !atHome {
		return Conversation, id
	}
	if id, _ := p.conversation.find(p.conversation.beyondPath(u)...); id != "" {
		return Conversation, id
	}
	if _, passing := p.passing.find(append(p.passing.beyondPath(u), path)...); passing || atHome {
		return Passing, ""
	}
	return OnSite, ""
}

// Shows reports whether two URLs are of the same conversation.
func (p *Profile) Shows(address, conversation string) bool {
	_, have := p.Locate(address)
	_, want := p.Locate(conversation)
	return have != "" && have == want
}

func (p *Profile) sameOrigin(u *url.URL) bool {
	return u.Scheme == p.home.Scheme && strings.EqualFold(u.Host, p.home.Host)
}

// wantsCookies reports whether a file's URL is the site's own.
func (p *Profile) wantsCookies(u *url.URL) bool {
	return p.sameOrigin(u) || (u.Scheme == "https" && slices.Contains(p.CookieHosts, u.Host))
}
