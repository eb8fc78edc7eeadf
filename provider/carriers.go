package provider

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/webai-cli/webai/cdp"
)

// noteTimeout bounds a call that only adds to what the page or Chrome keeps track of.
const noteTimeout = 2 * time.Second

// carriers watches the requests that carry an answer: the submit itself and, unless
// the reply to that streams, the streams that the page opens after it.
type carriers struct {
	page *Page
	offs []func()

	mu      sync.Mutex
	begun   map[network.RequestID]bool // since the submit, and without a reply yet
	open    map[network.RequestID]bool
	settled bool // the reply to the submit streams, so any other stream is not the answer
	broken  string

	noting sync.Mutex // keeps an older note from overtaking a newer
}

// watchCarriers starts with the requests that are known to carry the answer. The caller enables Chrome's events.
func (p *Page) watchCarriers(known []string) *carriers {
	c := &carriers{page: p, begun: map[network.RequestID]bool{}, open: map[network.RequestID]bool{}, settled: len(known) > 0}
	for _, id := range known {
		c.open[network.RequestID(id)] = true
	}
	c.offs = []func(){
		cdp.On(p.tab, network.LoadingFinished, func(event network.EventLoadingFinished) { c.end(event.RequestID, "") }),
		cdp.On(p.tab, network.LoadingFailed, func(event network.EventLoadingFailed) {
			// Pages abort their own stream once they have read its last event.
			if event.Canceled {
				event.ErrorText = ""
			}
			c.end(event.RequestID, event.ErrorText)
		}),
	}
	return c
}

func (c *carriers) begin(id network.RequestID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.begun[id] = true
}

// reply takes a request for a carrier if its reply makes it one.
func (c *carriers) reply(id network.RequestID, mimeType string, isSubmit bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	streams := isStream(mimeType)
	carries := isSubmit || (c.begun[id] && streams && !c.settled)
	delete(c.begun, id)
	if !carries {
		return
	}
	if isSubmit && streams {
		c.settled = true
		clear(c.open)
	}
	c.open[id] = true
	go c.note()
}

func isStream(mimeType string) bool {
	return slices.ContainsFunc([]string{"event-stream", "ndjson", "jsonl", "json-seq", "stream+json"}, func(ending string) bool {
		return strings.HasSuffix(mimeType, ending)
	})
}

func (c *carriers) end(id network.RequestID, failure string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.begun, id)
	if !c.open[id] {
		return
	}
	delete(c.open, id)
	if c.broken == "" {
		c.broken = failure
	}
	go c.note()
}

func (c *carriers) state() (open []network.RequestID, broken string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]network.RequestID{}, slices.Sorted(maps.Keys(c.open))...), c.broken
}

// note writes what is known into the page, where it outlives this process.
func (c *carriers) note() {
	c.noting.Lock()
	defer c.noting.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), noteTimeout)
	defer cancel()
	open, broken := c.state()
	// If this fails, followRequests still tells this process.
	_ = c.page.call(ctx, "noteRequests", args{"requests": open, "broken": broken}, nil)
}

func (c *carriers) stop() {
	for _, off := range c.offs {
		off()
	}
}

// followRequests adds what this process has seen of the requests to a look's signs,
// or takes up the watch that an earlier process left.
func (p *Page) followRequests(ctx context.Context, signs *Signs) {
	if p.carriers != nil {
		if _, broken := p.carriers.state(); broken != "" {
			signs.Broken = broken
		}
		return
	}
	if len(signs.Requests) == 0 {
		return
	}
	p.carriers = p.watchCarriers(signs.Requests)
	ctx, cancel := context.WithTimeout(ctx, noteTimeout)
	defer cancel()
	// Chrome also reports the end of a request that began earlier. A tab that refuses this fails its next look.
	_, _ = cdp.Call(ctx, p.tab, network.Enable, network.EnableParams{})
}

// unwatchRequests ends the watch that an earlier prompt left on this Page.
func (p *Page) unwatchRequests() {
	if p.carriers == nil {
		return
	}
	p.carriers.stop()
	if p.request != nil {
		p.request.stop()
	}
}
