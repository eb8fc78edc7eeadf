package remote

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/session"
)

// Show returns a session as it stands, and downloads its files.
func (c *Client) Show(ctx context.Context, id string) contract.Result {
	return c.receive(ctx, c.result(ctx, http.MethodGet, sessionPath(id), nil), contract.Options{})
}

// Infer returns the id of the one open session, of the vendor or else of any site.
func (c *Client) Infer(ctx context.Context, vendor string) (string, error) {
	result := c.result(ctx, http.MethodPost, "/v1/inferences?vendor="+url.QueryEscape(vendor), nil)
	if result.SessionID == "" {
		return "", result.Err()
	}
	return result.SessionID, nil
}

// Sessions lists sessions. It downloads nothing, so only files that are here already have a path.
func (c *Client) Sessions(ctx context.Context, f contract.Filter) ([]contract.Result, error) {
	query := url.Values{"status": {f.Status}, "vendor": {f.Vendor}, "label": {f.Label}, "search": {f.Search}, "before": {f.Before}, "brief": {strconv.FormatBool(f.Brief)}}
	if f.Limit != 0 {
		query.Set("limit", strconv.Itoa(max(f.Limit, 0)))
	}
	var listed api.Sessions
	if err := c.call(ctx, http.MethodGet, "/v1/sessions?"+query.Encode(), nil, &listed); err != nil {
		return nil, err
	}
	for at, result := range listed.Sessions {
		listed.Sessions[at] = c.local.Files.Receive(ctx, result, contract.Options{}, nil)
	}
	return listed.Sessions, nil
}

// Events returns a session's events so far.
func (c *Client) Events(ctx context.Context, id string) (events []session.Event, err error) {
	err = c.stream(ctx, id, 0, false, func(event session.Event) { events = append(events, event) })
	return events, err
}

// Watch is Poll that also passes on each of the session's events, from its first.
func (c *Client) Watch(ctx context.Context, id string, options contract.Options, each func(session.Event)) contract.Result {
	// Another session may become the last, or take the label.
	named := c.result(ctx, http.MethodGet, sessionPath(id)+"?brief=true", nil)
	if named.SessionID == "" {
		return named
	}
	id = named.SessionID
	var after int64
	pass := func(event session.Event) {
		each(event)
		after = event.Seq
	}
	following, stop := context.WithCancel(ctx)
	followed := make(chan struct{})
	go func() {
		defer close(followed)
		for following.Err() == nil {
			_ = c.stream(following, id, after, true, pass) // Poll meets the same errors, and reports them.
			select {
			case <-time.After(time.Second):
			case <-following.Done():
			}
		}
	}()
	result := c.Poll(ctx, id, options)
	stop()
	<-followed
	if result.SessionID != "" {
		_ = c.stream(ctx, id, after, false, pass)
	}
	return result
}

func (c *Client) stream(ctx context.Context, id string, after int64, follow bool, each func(session.Event)) error {
	header := http.Header{}
	header.Set("Last-Event-ID", strconv.FormatInt(after, 10))
	return c.exchange(ctx, http.MethodGet, sessionPath(id, "events")+"?follow="+strconv.FormatBool(follow), header, nil, func(content io.Reader) error {
		lines := bufio.NewScanner(content)
		for lines.Scan() {
			if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok {
				var event session.Event
				if err := json.Unmarshal(data, &event); err != nil {
					return c.unreachable(ctx, err)
				}
				each(event)
			}
		}
		return c.unreachable(ctx, lines.Err())
	})
}
