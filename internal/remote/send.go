package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/internal/gather"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// maxUploads keeps a mistaken --file from filling the memory; the service's own limit is usually lower.
const maxUploads = 1 << 30

// sendTime is how long a call that takes one look waits for the service to send its prompt.
const sendTime = 30 * time.Second

// Send queues a prompt, and returns once the site has accepted it.
func (c *Client) Send(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	return only(c.SendAll(ctx, nil, request, options))
}

// Query is Send and then Poll.
func (c *Client) Query(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	return only(c.QueryAll(ctx, nil, request, options))
}

func only(results []contract.Result, err error) contract.Result {
	if err != nil {
		return contract.Failure(err)
	}
	return results[0]
}

// SendAll is Send to several sites.
func (c *Client) SendAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error) {
	if options.Out != "" || options.OutputImage != "" {
		return nil, ledger.Fail(ledger.Invalid, "the service cannot keep a path of this machine with the session").Hint("Give --out or --output-image to poll, or use query.")
	}
	return c.ask(ctx, vendors, request, options, session.State.PastSubmit)
}

// QueryAll is Query to several sites.
func (c *Client) QueryAll(ctx context.Context, vendors []string, request contract.Request, options contract.Options) ([]contract.Result, error) {
	return c.ask(ctx, vendors, request, options, session.State.Final)
}

func (c *Client) ask(ctx context.Context, vendors []string, request contract.Request, options contract.Options, goal func(session.State) bool) ([]contract.Result, error) {
	request, packing, err := request.Pack()
	if err := cmp.Or(err, options.Check()); err != nil {
		return nil, err
	}
	if request.Uploads, err = uploads(request); err != nil {
		return nil, err
	}
	request.Vendor = cmp.Or(strings.Join(vendors, ","), request.Vendor)
	began := time.Now()
	kept := options
	if !goal(session.Sent) {
		kept = withoutExtraction(options)
	}
	queued, err := c.submit(ctx, c.withSettings(request, kept))
	if err != nil {
		return nil, err
	}
	return gather.Results(len(queued), options.OnResult, func(at int) contract.Result {
		options := options
		if len(vendors) == len(queued) && len(vendors) > 1 {
			options = options.Apart(option.VendorName(vendors[at]))
		}
		result := c.awaitQueued(ctx, queued[at], options, began, goal)
		result = c.receive(ctx, result, options).WithExtraction(options)
		result.Warnings = append(result.Warnings, packing.Warnings...)
		return result
	}), nil
}

// awaitQueued waits for a prompt that was queued in a call that began then.
func (c *Client) awaitQueued(ctx context.Context, result contract.Result, options contract.Options, began time.Time, goal func(session.State) bool) contract.Result {
	if options.Wait > 0 {
		options.Wait = max(options.Wait-time.Since(began), time.Millisecond)
		return c.await(ctx, result, options, goal)
	}
	// The default wait, and one look, start with the send.
	sending := options
	sending.Once = false
	if options.Once {
		sending.Wait = sendTime
	}
	result = c.await(ctx, result, sending, session.State.PastSubmit)
	if !result.OK {
		return result
	}
	return c.await(ctx, result, options, goal)
}

// withSettings passes on those of this machine's settings that the user has chosen. The service has its own defaults.
func (c *Client) withSettings(request contract.Request, options contract.Options) option.Values {
	config := c.local.Config()
	request.Timeout = cmp.Or(request.Timeout, time.Duration(config.Timeout))
	options.NoRecord = options.NoRecord || config.NoRecord
	options.Archive = options.Archive || config.Archive
	if request.Session == "" && request.URL == "" {
		request.Vendor = cmp.Or(request.Vendor, config.Vendor)
	}
	return option.Values{Request: request, Options: options}
}

func uploads(request contract.Request) (files []contract.Upload, err error) {
	var total int64
	for _, path := range request.Files {
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
		if total > maxUploads {
			return nil, ledger.Fail(ledger.TooLarge, "--file: more than %d bytes cannot go to a service", maxUploads).Hint("Attach less.")
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, ledger.Fail(ledger.Invalid, "--file: %w", err)
		}
		files = append(files, contract.Upload{Name: filepath.Base(path), Data: data})
	}
	return slices.Concat(files, request.Uploads), nil
}

// submit returns a result for each site. Once a request may have arrived, it is repeated until its fate is known.
func (c *Client) submit(ctx context.Context, prompt option.Values) ([]contract.Result, error) {
	key := cmp.Or(prompt.Request.IdempotencyKey, "cli/"+rand.Text())
	prompt.Request.IdempotencyKey = key
	body := option.HTTPPrompt.Encode(prompt)
	var reply struct {
		contract.Result
		Results []contract.Result `json:"results"`
	}
	post := func() error { return c.call(ctx, http.MethodPost, "/v1/sessions", body, &reply) }
	err := post()
	if op, ok := errors.AsType[*net.OpError](err); ledger.Is(err, ledger.ServerUnreachable) && (!ok || op.Op != "dial") {
		err = c.persist(ctx, prompt.Options, post)
		if ledger.Is(err, ledger.ServerUnreachable) {
			return nil, ledger.ErrorOf(err, ledger.ServerUnreachable).
				Hint("Check the address. The prompt may have been queued: to send it at most once, repeat with --idempotency-key %s", key)
		}
	}
	switch {
	case errors.Is(err, context.Canceled):
		return nil, ledger.Fail(ledger.Interrupted, "interrupted; the prompt may have been queued under the idempotency key %s", key)
	case err != nil:
		return nil, err
	case len(reply.Results) > 0:
		return reply.Results, nil
	case reply.SessionID == "":
		return nil, c.unreachable(ctx, errors.New("its reply names no session"))
	}
	return []contract.Result{reply.Result}, nil
}

// Adopt finalizes the latest answer of a conversation in the service's browser.
func (c *Client) Adopt(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	adoption := option.HTTPAdoption.Encode(c.withSettings(request, options))
	return c.handOver(ctx, "/v1/adoptions", adoption, options)
}

// Extend adds to a session's budget.
func (c *Client) Extend(ctx context.Context, id string, by time.Duration) contract.Result {
	return c.local.Files.Receive(ctx, c.result(ctx, http.MethodPost, sessionPath(id, "extend"), api.Extension{By: contract.Duration(by)}), contract.Options{}, nil)
}

// Stop cancels a session.
func (c *Client) Stop(ctx context.Context, id string) contract.Result {
	return c.local.Files.Receive(ctx, c.result(ctx, http.MethodPost, sessionPath(id, "stop"), nil), contract.Options{}, nil)
}
