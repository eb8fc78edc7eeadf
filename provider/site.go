package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/session"
)

const (
	statusTimeout = 10 * time.Second
	recordTimeout = 30 * time.Second
	// defaultRetryAfter stands in when a site limits its record without saying for how long.
	defaultRetryAfter = 5 * time.Minute
	// loadedResponses is how many messages a record's second route is asked for, as by the site's own page.
	loadedResponses = 30
	// olderPages bounds the reads that one answer costs of a paged record, which is rationed too.
	olderPages = 3
)

// SiteError says that a route of the site gave no usable reply, while the tab was well.
type SiteError struct {
	Status     int // 0 if there was no reply
	Reason     string
	RetryAfter time.Duration // after a 429
}

func (e *SiteError) Error() string { return e.Reason }

// Status is the site's word on whether a conversation is being written to.
type Status int

// NoStatus is that of a site with no status route, or one that did not answer.
const (
	NoStatus Status = iota
	Streaming
	Complete
	Failure
)

type siteRequest struct {
	method, route, body string
	root                string // the message of a tree below which the reply matters
	wait                time.Duration
}

// ask makes a request from inside the tab.
func (p *Page) ask(ctx context.Context, r siteRequest) (text string, err error) {
	err = p.inOrganization(ctx, r.route, func(route string) (err error) {
		r.route = route
		text, err = p.askOnce(ctx, r)
		return err
	})
	return text, err
}

func (p *Page) askOnce(ctx context.Context, r siteRequest) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*r.wait+lookMargin)
	defer cancel()
	var reply struct {
		Status           int
		RetryAfter, Text string
	}
	err := p.call(ctx, "ask", args{
		"method": r.method, "route": r.route, "body": r.body, "root": r.root, "waitMs": r.wait.Milliseconds(), "workspace": p.Profile.API.Workspace,
	}, &reply)
	switch {
	case err != nil:
		return "", err
	case reply.Status == 0:
		return "", &SiteError{Reason: reply.Text}
	case reply.Status == http.StatusTooManyRequests:
		return "", &SiteError{Status: reply.Status, Reason: "HTTP 429", RetryAfter: retryAfter(reply.RetryAfter)}
	case reply.Status/100 != 2:
		return "", &SiteError{Status: reply.Status, Reason: "HTTP " + strconv.Itoa(reply.Status)}
	}
	return reply.Text, nil
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	return defaultRetryAfter
}

// route fills in a route's {id} from the conversation's URL, and its other names from pairs of name and value.
func (p *Profile) route(template, conversation string, pairs ...string) string {
	_, id := p.Locate(conversation)
	return fill(template, append(pairs, "{id}", id)...)
}

// fill puts escaped values in place of their names.
func fill(template string, pairs ...string) string {
	for at := 1; at < len(pairs); at += 2 {
		pairs[at] = strings.ReplaceAll(url.QueryEscape(pairs[at]), "+", "%20")
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// Warm fetches what asking the site needs, so that it is at hand when the answer ends.
func (p *Page) Warm(ctx context.Context) { _ = p.CheckSignIn(ctx) }

// Status asks the site's status route, which is not rationed.
func (p *Page) Status(ctx context.Context, conversation string) (Status, error) {
	api := p.Profile.API.Status
	if api.Route.Route == "" || conversation == "" {
		return NoStatus, nil
	}
	text, err := p.ask(ctx, siteRequest{method: http.MethodGet, route: p.Profile.route(api.Route.Route, conversation), wait: statusTimeout})
	if _, refused := errors.AsType[*SiteError](err); err != nil && !refused {
		return NoStatus, err
	}
	switch first(pluckText(text, api.Field)) {
	case "":
	case api.Streaming:
		return Streaming, nil
	case api.Complete:
		return Complete, nil
	case api.Failed:
		return Failure, nil
	}
	return NoStatus, nil
}

// HasRecord reports whether the site keeps a record that can be read.
func (p *Profile) HasRecord() bool { return p.API.Record.Format != "" && len(p.API.Record.Routes) > 0 }

// Record reads an answer from the site's record of the conversation, which is rationed.
func (p *Page) Record(ctx context.Context, conversation string, query record.Query) (record.Answer, error) {
	api := p.Profile.API.Record
	// An element's id may have a prefix that the message's own lacks.
	query.PromptID = strings.TrimPrefix(query.PromptID, api.IDPrefix)
	query.AnswerID = strings.TrimPrefix(query.AnswerID, api.IDPrefix)
	bodies, err := p.answerBodies(ctx, conversation, query)
	if err != nil {
		return record.Answer{}, err
	}
	for cursor := ""; ; {
		answer, err := record.Parse(api.Format, bodies, query, p.Profile.API.Working...)
		if err != nil {
			return record.Answer{}, &SiteError{Reason: err.Error()}
		}
		if answer.Older == "" || answer.Older == cursor || p.Profile.API.Older == "" || len(bodies) > olderPages {
			return answer, nil
		}
		cursor = answer.Older
		text, err := p.ask(ctx, siteRequest{method: http.MethodGet, route: p.Profile.route(p.Profile.API.Older, conversation, "{cursor}", cursor), wait: recordTimeout})
		if _, bySite := errors.AsType[*SiteError](err); bySite && !hasStatus(err, http.StatusTooManyRequests) {
			return answer, nil // It says itself what it lacks.
		} else if err != nil {
			return record.Answer{}, err
		}
		bodies = append(bodies, []byte(text))
	}
}

// answerBodies returns the replies that hold one answer.
func (p *Page) answerBodies(ctx context.Context, conversation string, query record.Query) ([][]byte, error) {
	switch {
	case conversation == "":
		return nil, &SiteError{Reason: "the site has not named the conversation"}
	case p.Profile.takesCalls():
		return p.geminiRecord(ctx, conversation, query)
	}
	return p.recordBodies(ctx, conversation, query.PromptID)
}

// recordBodies returns the replies of the record's routes. Root, if not empty, is the prompt whose turn matters.
func (p *Page) recordBodies(ctx context.Context, conversation, root string) ([][]byte, error) {
	api := p.Profile.API.Record
	var text string
	var err error
	for _, route := range api.Routes {
		text, err = p.ask(ctx, siteRequest{method: http.MethodGet, route: p.Profile.route(route, conversation), root: root, wait: recordTimeout})
		if !hasStatus(err, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone) {
			break
		}
	}
	bodies := [][]byte{[]byte(text)}
	if err == nil && api.Then.Route != "" {
		body, _ := json.Marshal(map[string][]string{api.ThenKey: idsToLoad(pluckText(text, api.Then.Field), root)})
		text, err = p.ask(ctx, siteRequest{method: http.MethodPost, route: p.Profile.route(api.Then.Route, conversation), body: string(body), wait: recordTimeout})
		bodies = append(bodies, []byte(text))
	}
	return bodies, err
}

// idsToLoad takes the newest ids. An older prompt's turn gets a share, and the rest may hold a later try at it.
func idsToLoad(ids []string, root string) []string {
	const share = loadedResponses / 3
	newest := max(0, len(ids)-loadedResponses)
	if at := slices.Index(ids, root); at >= 0 && at < newest {
		return slices.Concat(ids[at:at+share], ids[newest+share:])
	}
	return ids[newest:]
}

// ReadSaved reads the last answer of a record that was saved to a file.
func (p *Profile) ReadSaved(body []byte) (record.Answer, error) {
	return record.ParseSaved(p.API.Record.Format, body, p.API.Working...)
}

// Archive archives the conversation on the site.
func (p *Page) Archive(ctx context.Context, conversation string) error {
	api := p.Profile.API.Archive
	if api.Route == "" {
		return fmt.Errorf("archiving is not supported on %s", p.Profile.Title)
	}
	_, err := p.ask(ctx, siteRequest{method: api.Method, route: p.Profile.route(api.Route, conversation), body: api.Body, wait: statusTimeout})
	return err
}

// ErrNoWay says that no way is known to fetch an offer.
var ErrNoWay = errors.New("the page shows it, but gives no address for it")

// Download starts to fetch an offer. Each call asks for a fresh signed URL where the site uses them.
func (p *Page) Download(ctx context.Context, conversation string, offer session.Offer) (*cdp.Response, error) {
	if offer.FileID != "" && p.Profile.takesCalls() {
		return p.geminiImage(ctx, offer)
	}
	address, size := offer.URL, int64(-1)
	api := p.Profile.API.File
	if offer.FileID != "" {
		api = p.Profile.API.Image
	}
	if (offer.Path != "" || offer.FileID != "") && api.Route != "" {
		route := p.Profile.route(api.Route, conversation, "{message}", offer.MessageID, "{path}", offer.Path, "{file}", offer.FileID)
		if api.Field == "" {
			return p.downloadRoute(ctx, route)
		}
		text, err := p.ask(ctx, siteRequest{method: http.MethodGet, route: route, wait: statusTimeout})
		if err != nil {
			return nil, err
		}
		if address = first(pluckText(text, api.Field)); address == "" {
			return nil, &SiteError{Reason: "the site gave no address for it"}
		}
		var stated struct {
			Size *int64 `json:"file_size_bytes"`
		}
		if json.Unmarshal([]byte(text), &stated) == nil && stated.Size != nil {
			size = *stated.Size
		}
	}
	u, err := p.Profile.home.Parse(address)
	switch {
	case address == "" || err != nil:
		return nil, ErrNoWay
	case u.Scheme == "blob" || u.Scheme == "data":
		return p.tab.Download(ctx, address, false)
	case u.Scheme != "https" && u.Scheme != p.Profile.home.Scheme:
		return nil, ErrNoWay
	}
	response, err := p.tab.Download(ctx, u.String(), p.Profile.wantsCookies(u))
	if err != nil || response.Status != http.StatusOK || size < 0 {
		return response, err
	}
	// The stated size unmasks a body that is short, or a page in place of a file that is itself HTML.
	if response.Size < size || response.Header.Get("Content-Disposition") == "" {
		response.Size = size
	}
	return response, nil
}

// downloadRoute fetches a file from a route that answers with its bytes.
func (p *Page) downloadRoute(ctx context.Context, route string) (response *cdp.Response, err error) {
	err = p.inOrganization(ctx, route, func(route string) error {
		u, err := p.Profile.home.Parse(route)
		if err != nil || !p.Profile.sameOrigin(u) {
			return ErrNoWay
		}
		response, err = p.tab.Download(ctx, u.String(), true)
		if err != nil || response.Status == http.StatusOK {
			return err
		}
		_ = response.Body.Close()
		return &SiteError{Status: response.Status, Reason: "HTTP " + strconv.Itoa(response.Status)}
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}
