package cdp

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

//go:embed download.js
var downloadScript string

const (
	// stallTimeout is how long a download may go without a chunk.
	stallTimeout = 30 * time.Second
	// wholeTimeout bounds a download that Chrome loads whole, which shows no progress.
	wholeTimeout = 10 * time.Minute
)

// ErrFetch says that the site or the network failed a download, while Chrome was well.
var ErrFetch = errors.New("the download failed")

// Response is a download in progress. Its Body fails with ErrFetch if it ends short.
type Response struct {
	Status int
	Header http.Header
	Size   int64 // -1 if it is not known
	Body   io.ReadCloser
}

// Download fetches a URL through the browser, with its proxy and, if asked,
// the cookies that it holds for that URL's host.
func (t *Tab) Download(ctx context.Context, address string, cookies bool) (*Response, error) {
	// An attachment of its own gives each download its own interception rules.
	tab, err := t.browser.Attach(ctx, t.id)
	if err != nil {
		return nil, err
	}
	var response *Response
	if strings.HasPrefix(address, "blob:") || strings.HasPrefix(address, "data:") {
		response, err = tab.downloadBlob(ctx, address)
	} else if response, err = tab.intercept(ctx, address, cookies); response == nil && err == nil {
		response, err = tab.loadWhole(ctx, address, cookies)
	}
	if err != nil {
		tab.Detach()
	}
	return response, err
}

// downloadWorld has a policy of its own. The page's connect-src is for the page's
// scripts, and does not bind the click on a link that a download stands for.
func (t *Tab) downloadWorld() *World {
	world := t.World(downloadScript)
	world.name, world.policy = "webai-download", "connect-src * blob: data:"
	return world
}

// intercept streams the reply to a request of the page. A cut body looks like a
// clean end there, so it returns nil for a reply whose length cannot be checked.
func (t *Tab) intercept(caller context.Context, address string, cookies bool) (*Response, error) {
	ctx, cancel := context.WithTimeout(caller, stallTimeout)
	defer cancel()
	address, _, _ = strings.Cut(address, "#")
	mark := "#" + rand.Text() // tells our request from the page's own for the same URL
	replies := make(chan fetch.EventRequestPaused, 1)
	On(t, fetch.RequestPaused, func(paused fetch.EventRequestPaused) {
		if paused.Request == nil || paused.Request.URLFragment != mark || paused.ResponseStatusCode/100 == 3 {
			go func() {
				_, _ = Call(t.life, t, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
			}()
			return
		}
		select {
		case replies <- paused:
		default:
		}
	})
	// Any URL is matched, since redirects lead anywhere; the page's own requests are passed on above.
	pattern := &fetch.RequestPattern{URLPattern: "*", ResourceType: network.ResourceTypeXHR, RequestStage: fetch.RequestStageResponse}
	if _, err := Call(ctx, t, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{pattern}}); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		credentials := map[bool]string{true: "include", false: "omit"}[cookies]
		ended <- t.downloadWorld().Call(ctx, "request", map[string]string{"url": address + mark, "credentials": credentials}, nil)
	}()

	var paused fetch.EventRequestPaused
	select {
	case paused = <-replies:
	case err := <-ended:
		if err == nil || errors.Is(err, ErrScript) {
			return nil, nil // A service worker or the page's policy kept it from the network.
		}
		return nil, err
	}
	abort := func() {
		ctx, cancel := context.WithTimeout(t.life, time.Second)
		defer cancel()
		_, _ = Call(ctx, t, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted})
	}
	if paused.ResponseErrorReason != "" {
		abort()
		if !cookies {
			return nil, nil // The host may merely not allow CORS.
		}
		return nil, fmt.Errorf("%w: %s", ErrFetch, paused.ResponseErrorReason)
	}
	response := &Response{Status: int(paused.ResponseStatusCode), Header: http.Header{}}
	for _, entry := range paused.ResponseHeaders {
		response.Header.Add(entry.Name, entry.Value)
	}
	response.Size = plainLength(response.Header)
	if response.Status == http.StatusOK && response.Size < 0 {
		abort()
		return nil, nil
	}
	taken, err := Call(ctx, t, fetch.TakeResponseBodyAsStream, fetch.TakeResponseBodyAsStreamParams{RequestID: paused.RequestID})
	if err != nil {
		abort()
		return nil, blameSite(err)
	}
	response.Body = t.streamBody(caller, taken.Stream, response.Size, abort)
	return response, nil
}

// loadWhole has Chrome load the file first, which is exact and reports a cut body.
func (t *Tab) loadWhole(caller context.Context, address string, cookies bool) (*Response, error) {
	ctx, cancel := context.WithTimeout(caller, wholeTimeout)
	defer cancel()
	if _, err := url.Parse(address); err != nil {
		return nil, fmt.Errorf("%w: the URL is not valid", ErrFetch)
	}
	if _, err := Call(ctx, t, fetch.Disable, protocol.Empty{}); err != nil {
		return nil, err
	}
	loaded, err := Call(ctx, t, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: protocol.FrameID(t.id), URL: address,
		Options: &network.LoadNetworkResourceOptions{DisableCache: true, IncludeCredentials: cookies},
	})
	if err != nil {
		return nil, blameSite(err)
	}
	resource := loaded.Resource
	switch {
	case resource == nil:
		return nil, fmt.Errorf("%w: Chrome gave no reply", ErrFetch)
	case !resource.Success && resource.HTTPStatusCode >= http.StatusBadRequest:
		return nil, fmt.Errorf("%w: HTTP %.0f", ErrFetch, resource.HTTPStatusCode)
	case !resource.Success:
		return nil, fmt.Errorf("%w: %s", ErrFetch, resource.NetErrorName)
	}
	response := &Response{Status: int(resource.HTTPStatusCode), Header: http.Header{}, Size: -1}
	for name, value := range resource.Headers {
		response.Header.Add(name, fmt.Sprint(value))
	}
	response.Body = t.streamBody(caller, resource.Stream, -1, func() {})
	return response, nil
}

// plainLength is the length of the decoded body, or -1 if the headers do not give it.
func plainLength(header http.Header) int64 {
	size, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if encoding := header.Get("Content-Encoding"); err != nil || (encoding != "" && encoding != "identity") {
		return -1
	}
	return size
}
