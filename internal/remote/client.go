// Package remote is a client of webai serve with the calls of webai.Client, for the command line's --server.
//
// Its invariant: a prompt is only ever posted under an idempotency key, so trying again cannot send it twice.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/ledger"
)

// silenceTime is how long the service may say nothing. It is above the longest call, an adoption's first look.
const silenceTime = 2 * time.Minute

// Client asks a service, and keeps what it downloads in the local client's home folder.
type Client struct {
	local *engine.Engine
	base  *url.URL
	token string
	http  *http.Client
}

// Parse takes a service's URL, or its host and port.
func Parse(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" || base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, ledger.Fail(ledger.Invalid, "--server is not the URL of a service").Hint("Give one such as http://127.0.0.1:7420, and the token in WEBAI_TOKEN.")
	}
	return base, nil
}

// New connects to nothing yet.
func New(local *engine.Engine, base *url.URL, token string) *Client {
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{local: local, base: base, token: token, http: &http.Client{CheckRedirect: noRedirects}}
}

func sessionPath(id string, more ...string) string {
	path := "/v1/sessions"
	for _, part := range append([]string{id}, more...) {
		// A server would clean away an empty element, or one of dots.
		if strings.Trim(part, ".") == "" {
			part += " "
		}
		path += "/" + url.PathEscape(part)
	}
	return path
}

// deadlineReader puts off a deadline with each read.
type deadlineReader struct {
	io.Reader
	timer *time.Timer
}

func (l deadlineReader) Read(p []byte) (int, error) {
	l.timer.Reset(silenceTime)
	return l.Reader.Read(p)
}

// exchange makes one request, and passes on the body of a reply that is a success. A refusal is returned with its result.
func (c *Client) exchange(ctx context.Context, method, path string, header http.Header, body []byte, read func(io.Reader) error) error {
	call, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(silenceTime, func() { cancel(fmt.Errorf("it was silent for %s", silenceTime)) })
	defer timer.Stop()
	request, err := http.NewRequestWithContext(call, method, c.base.String()+path, nil)
	if err != nil {
		return ledger.ErrorOf(err, ledger.Invalid)
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	if len(body) > 0 {
		request.Body = io.NopCloser(deadlineReader{bytes.NewReader(body), timer})
		request.ContentLength = int64(len(body))
		request.Header.Set("Content-Type", "application/json")
	}
	// A refusal then comes before a large upload, rather than cut it off.
	if len(body) > contract.MaxPrompt {
		request.Header.Set("Expect", "100-continue")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return c.unreachable(ctx, errors.Unwrap(err))
	}
	defer response.Body.Close()
	content := deadlineReader{response.Body, timer}
	if response.StatusCode/100 == 2 {
		return read(content)
	}
	var refused refusal
	if json.NewDecoder(content).Decode(&refused.Result) != nil || refused.Result.Error == nil || refused.Result.Error.Code == "" {
		if response.StatusCode >= http.StatusInternalServerError {
			return c.unreachable(ctx, fmt.Errorf("a proxy answered %s", response.Status))
		}
		return ledger.Fail(ledger.Invalid, "%s answered %s, and not as webai serve does", c.base, response.Status).Hint("Check the URL in --server.")
	}
	return refused
}

// refusal is an error reply, which may describe a session as well.
type refusal struct{ Result contract.Result }

func (r refusal) Error() string { return r.Result.Error.Message }
func (r refusal) Unwrap() error { return r.Result.Error }

func (c *Client) unreachable(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return ledger.Fail(ledger.ServerUnreachable, "the service at %s cannot be reached: %w", c.base, err)
}

func (c *Client) call(ctx context.Context, method, path string, request, reply any) error {
	var body []byte
	if request != nil {
		body, _ = json.Marshal(request) // The API's types always have a JSON form.
	}
	return c.exchange(ctx, method, path, nil, body, func(content io.Reader) error { return c.unreachable(ctx, json.NewDecoder(content).Decode(reply)) })
}

func (c *Client) result(ctx context.Context, method, path string, request any) contract.Result {
	var result contract.Result
	err := c.call(ctx, method, path, request, &result)
	if err == nil && result.SessionID == "" {
		err = c.unreachable(ctx, errors.New("its reply names no session"))
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.Result
	}
	if err != nil {
		return contract.Failure(err)
	}
	return result
}

// persist repeats a call while the service cannot be reached, for long enough to ride out a restart.
func (c *Client) persist(ctx context.Context, options contract.Options, call func() error) error {
	const retryPause = 500 * time.Millisecond
	err := call()
	end := time.Now().Add(cmp.Or(options.UnverifiedAfter, time.Duration(c.local.Config().UnverifiedAfter)))
	for ledger.Is(err, ledger.ServerUnreachable) && time.Now().Before(end) {
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return ctx.Err()
		}
		err = call()
	}
	return err
}
