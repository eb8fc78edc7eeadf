package provider

import (
	"bytes"
	"cmp"
	"context"
	"sync"

	"github.com/chromedp/cdproto/network"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/record"
)

// maxOpening is how much of a reply is searched; a site names the conversation in its first events.
const maxOpening = 256 << 10

// opening collects the start of the reply to a submit, which may stream for as long as the answer.
type opening struct {
	mu sync.Mutex
	// Chunks can overtake the call that returns what came before them, so they wait in rest.
	head, rest []byte
	headed     bool
}

// add keeps a chunk. Chrome sends the data only of the one reply that listen asked it to stream.
func (o *opening) add(chunk network.EventDataReceived) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.rest) < maxOpening {
		o.rest = append(o.rest, chunk.Data...)
	}
}

// listen fetches what has come of a reply, and has the rest streamed. One that cannot be read names nothing.
func (o *opening) listen(ctx context.Context, tab *cdp.Tab, id network.RequestID) {
	streamed, err := cdp.Call(ctx, tab, network.StreamResourceContent, network.StreamResourceContentParams{RequestID: id})
	head := streamed.BufferedData
	if err != nil {
		// Chrome refuses to stream a reply that has ended.
		whole, _ := cdp.Call(ctx, tab, network.GetResponseBody, network.GetResponseBodyParams{RequestID: id})
		head = whole.Body
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.head, o.headed = head, true
}

func (o *opening) text() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.headed {
		return nil
	}
	text := bytes.Join([][]byte{o.head, o.rest}, nil)
	return text[:min(len(text), maxOpening)]
}

// promised returns the lasting URL that a reply of JSON lines or server-sent events names first, if any.
func (p *Profile) promised(reply []byte, account string) string {
	submit := p.API.Submit
	for line := range bytes.Lines(reply) {
		id := first(pluckText(string(bytes.TrimPrefix(line, []byte("data:"))), submit.Names.Field))
		if p.takesCalls() {
			id = record.GeminiNamed(line)
		}
		if id != "" {
			return p.conversationURL(account+cmp.Or(submit.Names.Route, p.API.History.Page), id)
		}
	}
	return ""
}
