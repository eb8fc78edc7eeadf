package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	maxReply      = 64 << 10
	maxRetryAfter = 24 * time.Hour
)

// A redirect would hand the message, or a token in the Referer, to another host.
var client = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type reply struct {
	status     int
	retryAfter time.Duration
	body       []byte
}

func post(ctx context.Context, target string, header http.Header, body []byte) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body))
	if err != nil {
		return reply{}, permanent(withoutURL(err))
	}
	req.Header = header
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "webai")
	req.Close = true // messages are rare, so an idle connection is only a cost
	resp, err := client.Do(req)
	if err != nil {
		return reply{}, withoutURL(err)
	}
	defer resp.Body.Close()
	// The status stands even if the body is cut.
	data, _ := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	return reply{resp.StatusCode, retryAfter(resp.Header, time.Now()), data}, nil
}

func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

func (r reply) ok() bool { return r.status/100 == 2 }

// failure classifies a refusal; remedy is shown if waiting will not help.
func (r reply) failure(cause, remedy string) *Error {
	err := fmt.Errorf("HTTP %d: %s", r.status, cause)
	switch {
	case r.ok(), r.status >= 500, r.status == http.StatusRequestTimeout,
		r.status == http.StatusTooEarly, r.status == http.StatusTooManyRequests:
		return &Error{RetryAfter: r.retryAfter, Err: err}
	}
	return permanent(fmt.Errorf("%w; %s", err, remedy))
}

// retryAfter measures a date against the receiver's own clock where it can.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if n, err := strconv.ParseInt(value, 10, 64); err == nil {
		return seconds(n)
	}
	at, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	return min(max(at.Sub(now), 0), maxRetryAfter)
}

func seconds(n int64) time.Duration {
	return time.Duration(min(max(n, 0), int64(maxRetryAfter/time.Second))) * time.Second
}
