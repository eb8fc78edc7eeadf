package provider

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/network"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
)

// maxRequest holds a prompt of 1 MiB even if JSON spells out every character.
const maxRequest = 8 << 20

// Submission is what was seen of the page's own request to submit the prompt.
// The zero value says that none was seen, which proves nothing.
type Submission struct {
	Pending  bool
	Status   int
	PromptID string
	Altered  bool   // the request held another text than was typed
	Promised string // the lasting URL that the request or its reply names, which the page may take long to show
}

// Accepted reports whether the site answered the request with success.
func (s Submission) Accepted() bool { return s.Status/100 == 2 }

// Refusal is the error for a site that turned the prompt down, by its reply or by its dialog. It is nil otherwise.
func (p *Profile) Refusal(s Submission, look Look) *ledger.Error {
	var code ledger.Code
	switch {
	case s.Status == http.StatusTooManyRequests:
		code = ledger.RateLimited
	case s.Status == http.StatusUnauthorized:
		code = ledger.LoginRequired
	case s.Status == http.StatusForbidden:
		code = ledger.Interstitial
	case s.Status >= http.StatusBadRequest:
		code = ledger.SiteError
	case look.Wall == WallLimit && look.Turn == nil && !s.Pending && !s.Accepted():
		return p.wallError(look)
	case look.Signs.Limit && look.Turn == nil && !s.Pending && (look.Draft || !s.Accepted()):
		// On some transports the request is not seen, or succeeds with the refusal in its body.
		return ledger.Fail(ledger.RateLimited, "%s says that a usage limit is reached: %s", p.Title, ledger.Line(look.Signs.Notice))
	default:
		return nil
	}
	return ledger.Fail(code, "%s answered the prompt with HTTP %d. %s", p.Title, s.Status, ledger.Line(look.WallText)).With("httpStatus", s.Status)
}

// submitWatch watches for the page's request; webai never makes it.
type submitWatch struct {
	profile  *Profile
	path     *regexp.Regexp
	prompt   string
	carriers *carriers
	// stopReading ends the reading of the reply, and stop the whole watch.
	stopReading, stop func()

	mu      sync.Mutex
	started bool
	id      network.RequestID
	seen    Submission
	// ours says that the request has the prompt, or an id by which that is checked in the conversation that it names.
	ours    bool
	account string // starts the path of the request, and so that of its conversation
	reply   opening
}

func (p *Page) watchSubmit(ctx context.Context, prompt string) (*submitWatch, error) {
	path, err := regexp.Compile(p.Profile.API.Submit.Path)
	if err != nil {
		return nil, err
	}
	p.unwatchRequests()
	p.carriers = p.watchCarriers(nil)
	w := &submitWatch{profile: p.Profile, path: path, prompt: strings.TrimSpace(prompt), carriers: p.carriers}
	w.stopReading = cdp.On(p.tab, network.DataReceived, w.reply.add)
	offs := []func(){
		w.stopReading,
		cdp.On(p.tab, network.RequestWillBeSent, w.request),
		cdp.On(p.tab, network.ResponseReceived, func(reply network.EventResponseReceived) {
			if reply.Response == nil {
				return
			}
			seen := w.settle(reply.RequestID, int(reply.Response.Status))
			w.carriers.reply(reply.RequestID, reply.Response.MimeType, seen.Accepted())
			if seen.Accepted() && w.isOurs() && (p.Profile.API.Submit.Names.Field != "" || p.Profile.takesCalls()) {
				go w.reply.listen(ctx, p.tab, reply.RequestID)
			}
		}),
		cdp.On(p.tab, network.LoadingFailed, func(failure network.EventLoadingFailed) { w.settle(failure.RequestID, 0) }),
	}
	w.stop = func() {
		for _, off := range offs {
			off()
		}
	}
	_, err = cdp.Call(ctx, p.tab, network.Enable, network.EnableParams{MaxPostDataSize: new(int64(maxRequest))})
	return w, err
}

func (w *submitWatch) start() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.started = true
}

func (w *submitWatch) isOurs() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.ours
}

func (w *submitWatch) request(event network.EventRequestWillBeSent) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.started {
		w.carriers.begin(event.RequestID)
	}
	if !w.started || w.seen.Accepted() || event.Request == nil || event.Request.Method != http.MethodPost {
		return
	}
	u, err := url.Parse(event.Request.URL)
	if err != nil || !w.profile.sameOrigin(u) {
		return
	}
	var raw []byte
	for _, entry := range event.Request.PostDataEntries {
		raw = append(raw, entry.Bytes...)
	}
	var body any
	_ = json.Unmarshal(raw, &body)
	submit := w.profile.API.Submit
	switch known := submit.Path != "" && w.path.MatchString(u.Path); {
	case known:
		texts := pluck(body, submit.Text)
		if w.profile.takesCalls() {
			texts = record.GeminiSubmitted(raw)
		}
		altered := len(texts) > 0 && strings.TrimSpace(strings.Join(texts, "")) != w.prompt
		w.id, w.seen = event.RequestID, Submission{Pending: true, PromptID: first(pluck(body, submit.ID)), Altered: altered}
		w.account = accountPath(event.Request.URL)
		w.ours = w.seen.PromptID != "" || (len(texts) > 0 && !altered)
		if at := w.path.SubexpIndex("id"); at > 0 && w.ours {
			w.seen.Promised = w.profile.conversationURL(submit.Names.Route, w.path.FindStringSubmatch(u.Path)[at])
		}
	case w.id == "" && slices.ContainsFunc(leaves(body), func(text string) bool { return strings.TrimSpace(text) == w.prompt }):
		// Until a known route is seen, the first request that carries the prompt stands in for it.
		w.id, w.seen = event.RequestID, Submission{Pending: true}
	}
}

// settle returns the submission if the request is that one's.
func (w *submitWatch) settle(id network.RequestID, status int) Submission {
	w.mu.Lock()
	defer w.mu.Unlock()
	if id != w.id || !w.seen.Pending {
		return Submission{}
	}
	w.seen.Pending, w.seen.Status = false, status
	return w.seen
}

// Submission returns what this Page has seen of its own submit so far.
func (p *Page) Submission() Submission {
	if p.request == nil {
		return Submission{}
	}
	p.request.mu.Lock()
	defer p.request.mu.Unlock()
	if p.request.seen.Promised == "" {
		p.request.seen.Promised = p.Profile.promised(p.request.reply.text(), p.request.account)
	}
	return p.request.seen
}

// SubmitSettled ends the reading of the reply to the submit. The requests that carry the
// answer are still watched, and by its return the page has their ids for a later process.
func (p *Page) SubmitSettled() {
	if p.request != nil {
		p.request.stopReading()
		p.carriers.note()
	}
}
