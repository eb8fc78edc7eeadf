package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/webai-cli/webai/internal/record"
)

const (
	// listPage is how many conversations are asked for at a time, which is within every site's limit.
	listPage = 50
	// maxPages bounds the reading of a list, and of a record that comes in pages.
	maxPages = 40
)

// MaxHistory is how far back a site's history is read.
const MaxHistory = listPage * maxPages

// HistoryRoutes say how a site lists its conversations, newest first.
type HistoryRoutes struct {
	// Route has {limit}, and {offset} or {cursor}. The gemini format needs none.
	Route string `toml:"route,omitempty" json:"route"`
	// Project matches the path of a project's page; its group is the {project} of ProjectRoute, which lists that one's chats.
	Project      string `toml:"project,omitempty" json:"project" check:"regexp"`
	ProjectRoute string `toml:"project_route,omitempty" json:"project_route"`
	// Items and Cursor are keys of the reply, and the next four are fields of an item.
	Items   string `toml:"items,omitempty" json:"items"`
	Cursor  string `toml:"cursor,omitempty" json:"cursor"`
	ID      string `toml:"id,omitempty" json:"id"`
	Title   string `toml:"title,omitempty" json:"title"`
	Created string `toml:"created,omitempty" json:"created"`
	Updated string `toml:"updated,omitempty" json:"updated"`
	// Page is the path of the conversation with an {id}.
	Page string `toml:"page,omitempty" json:"page"`
}

// Listed is a conversation in a site's history. A time that the site does not give is zero.
type Listed struct {
	URL       string    `json:"url"`
	Title     string    `json:"title"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// HasHistory reports whether the site's list of conversations can be read.
func (p *Profile) HasHistory() bool {
	return p.API.History.Page != "" && (p.API.History.Route != "" || p.takesCalls())
}

// HistoryQuery says how much of a history is wanted.
type HistoryQuery struct {
	From  string    // the page that the tab was opened at, which may be a project's or a second account's
	Limit int       // so many, if not zero
	Since time.Time // those that have changed since
}

// History lists conversations, newest first. It is whole unless the site has more than MaxHistory that are wanted.
func (p *Page) History(ctx context.Context, query HistoryQuery) (listed []Listed, whole bool, err error) {
	enough := func(list []record.Listed) bool {
		last := list[len(list)-1].Updated
		return (query.Limit > 0 && len(list) >= query.Limit) || (!last.IsZero() && last.Before(query.Since))
	}
	var list []record.Listed
	if p.Profile.takesCalls() {
		list, whole, err = p.geminiHistory(ctx, enough)
	} else {
		list, whole, err = readPages(enough, func(offset int, cursor string) ([]record.Listed, string, error) {
			return p.historyPage(ctx, p.Profile.historyRoute(query.From), offset, cursor)
		})
	}
	slices.SortStableFunc(list, func(a, b record.Listed) int { return b.Updated.Compare(a.Updated) })
	// A conversation that moves up while the pages are read is in two of them.
	seen := map[string]bool{}
	for _, each := range list {
		if seen[each.ID] || (!each.Updated.IsZero() && each.Updated.Before(query.Since)) || (query.Limit > 0 && len(listed) == query.Limit) {
			continue
		}
		seen[each.ID] = true
		address := p.Profile.conversationURL(accountPath(query.From)+p.Profile.API.History.Page, each.ID)
		if address == "" {
			return nil, false, &SiteError{Reason: "the list has an id that is no conversation's: " + strconv.Quote(each.ID)}
		}
		listed = append(listed, Listed{URL: address, Title: each.Title, CreatedAt: each.Created, UpdatedAt: each.Updated})
	}
	return listed, whole, err
}

// accountPath is the start of a path by which Google's sites tell a second account.
func accountPath(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return regexp.MustCompile(`^/u/\d+`).FindString(u.Path)
}

// readPages reads a list until it ends, or is enough. A page's next cursor is empty after the last.
func readPages(enough func([]record.Listed) bool, read func(offset int, cursor string) (page []record.Listed, next string, err error)) (list []record.Listed, whole bool, err error) {
	cursor := ""
	for range maxPages {
		page, next, err := read(len(list), cursor)
		if err != nil {
			return nil, false, err
		}
		list = append(list, page...)
		if len(page) == 0 || next == "" || enough(list) {
			return list, true, nil
		}
		cursor = next
	}
	return list, false, nil
}

// historyRoute is the list in which a conversation that was begun at the page is.
func (p *Profile) historyRoute(from string) string {
	api := p.API.History
	u, err := url.Parse(from)
	project, patternErr := regexp.Compile(api.Project)
	if err != nil || patternErr != nil || api.ProjectRoute == "" {
		return api.Route
	}
	if match := project.FindStringSubmatch(u.Path); len(match) > 1 {
		return fill(api.ProjectRoute, "{project}", match[1])
	}
	return api.Route
}

func (p *Page) historyPage(ctx context.Context, template string, offset int, cursor string) (page []record.Listed, next string, err error) {
	api := p.Profile.API.History
	route := fill(template, "{limit}", strconv.Itoa(listPage), "{offset}", strconv.Itoa(offset), "{cursor}", cursor)
	text, err := p.ask(ctx, siteRequest{method: http.MethodGet, route: route, wait: recordTimeout})
	if err != nil {
		return nil, "", err
	}
	var reply map[string]any
	_ = json.Unmarshal([]byte(text), &reply)
	items, isList := reply[api.Items].([]any)
	if !isList {
		return nil, "", &SiteError{Reason: "the reply has no list " + strconv.Quote(api.Items)}
	}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		page = append(page, record.Listed{
			ID: first(pluck(item, api.ID)), Title: first(pluck(item, api.Title)),
			Created: timeOf(fields[api.Created]), Updated: timeOf(fields[api.Updated]),
		})
	}
	if strings.Contains(template, "{cursor}") {
		return page, first(pluck(reply, api.Cursor)), nil
	}
	// A site may give fewer than were asked for, so a list with offsets ends only with an empty page.
	return page, strconv.Itoa(offset + len(page)), nil
}

// timeOf reads a time in RFC 3339, in UTC if it names no zone, or in seconds.
func timeOf(value any) time.Time {
	switch value := value.(type) {
	case float64:
		return time.UnixMilli(int64(value * 1000)).UTC()
	case string:
		zoned, _ := time.Parse(time.RFC3339Nano, value)
		plain, _ := time.Parse("2006-01-02T15:04:05", value)
		return cmp.Or(zoned.UTC(), plain)
	}
	return time.Time{}
}

// conversationURL fills in the {id} of a page's route. It is empty unless the result is that conversation's URL.
func (p *Profile) conversationURL(route, id string) string {
	address, err := p.home.Parse(fill(route, "{id}", id))
	if err != nil {
		return ""
	}
	if place, located := p.Locate(address.String()); place != Conversation || located != id {
		return ""
	}
	return address.String()
}
