package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/session"
)

// geminiFormat is the record format whose one route takes calls by name, in place of a route for each thing.
const geminiFormat = "gemini"

const (
	callReadChat  = "hNvQHb"
	callListChats = "MaZiqc"
	callOriginal  = "c8o8Fe"

	// recentTurns is how many turns are read for one answer, and turnsPerPage for a whole conversation.
	recentTurns  = 10
	turnsPerPage = 100
	// maxRelays is how often an image's address may be answered with another.
	maxRelays  = 5
	maxAddress = 16 << 10
)

func (p *Profile) takesCalls() bool { return p.HasRecord() && p.API.Record.Format == geminiFormat }

// batchCall makes one of Gemini's calls from inside the tab.
func (p *Page) batchCall(ctx context.Context, call string, values any) ([]byte, error) {
	encoded, err := json.Marshal(values)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, recordTimeout+lookMargin)
	defer cancel()
	var reply struct {
		Status           int
		RetryAfter, Text string
	}
	request := args{"route": p.Profile.API.Record.Routes[0], "call": call, "values": string(encoded), "waitMs": recordTimeout.Milliseconds()}
	if err := p.call(ctx, "batchCall", request, &reply); err != nil {
		return nil, err
	}
	if reply.Status/100 == 2 {
		return []byte(reply.Text), nil
	}
	refusal := &SiteError{Status: reply.Status, Reason: cmp.Or(reply.Text, "HTTP "+strconv.Itoa(reply.Status))}
	if reply.Status == http.StatusTooManyRequests {
		refusal.RetryAfter = retryAfter(reply.RetryAfter)
	}
	return nil, refusal
}

// orNull is how a call says that it has no cursor.
func orNull(cursor string) any {
	if cursor == "" {
		return nil
	}
	return cursor
}

// geminiPages reads a conversation from its newest turns back, until it has all or enough says so.
func (p *Page) geminiPages(ctx context.Context, conversation string, count int, enough func(pages [][]byte) bool) (pages [][]byte, err error) {
	_, id := p.Profile.Locate(conversation)
	for cursor := ""; len(pages) < maxPages; count = turnsPerPage {
		page, err := p.batchCall(ctx, callReadChat, []any{"c_" + id, count, orNull(cursor), 1, []int{1}, []int{4}, nil, 1})
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
		if cursor = record.GeminiCursor(page); cursor == "" || enough(pages) {
			return pages, nil
		}
	}
	return nil, &SiteError{Reason: "the conversation has too many turns"}
}

// geminiRecord reads older turns only for one that is named, and is not among the newest.
func (p *Page) geminiRecord(ctx context.Context, conversation string, query record.Query) ([][]byte, error) {
	return p.geminiPages(ctx, conversation, recentTurns, func(pages [][]byte) bool {
		answer, err := record.Parse(geminiFormat, pages, query)
		return err != nil || answer.Status != record.NotFound || query.Prompt != ""
	})
}

// geminiHistory merges the pinned chats, which have a list of their own, with the rest.
func (p *Page) geminiHistory(ctx context.Context, enough func([]record.Listed) bool) (all []record.Listed, whole bool, err error) {
	whole = true
	for _, pinned := range []int{1, 0} {
		list, read, err := readPages(enough, func(_ int, cursor string) ([]record.Listed, string, error) {
			body, err := p.batchCall(ctx, callListChats, []any{listPage, orNull(cursor), []any{pinned, nil, 1}})
			if err != nil {
				return nil, "", err
			}
			page, err := record.GeminiList(body)
			if err != nil {
				return nil, "", &SiteError{Reason: err.Error()}
			}
			return page, record.GeminiCursor(body), nil
		})
		if err != nil {
			return nil, false, err
		}
		all, whole = append(all, list...), whole && read
	}
	return all, whole, nil
}

// geminiImage fetches what the page's own download button would, and failing that the record's image at its full size.
func (p *Page) geminiImage(ctx context.Context, offer session.Offer) (*cdp.Response, error) {
	body, err := p.batchCall(ctx, callOriginal, json.RawMessage(offer.FileID))
	if _, refused := errors.AsType[*SiteError](err); err != nil && !refused {
		return nil, err
	}
	if original := record.GeminiImageURL(body); original != "" {
		response, err := p.followRelays(ctx, original+"=d-I?alr=yes")
		if err == nil && response.Status == http.StatusOK {
			return response, nil
		} else if err == nil {
			_ = response.Body.Close()
		}
	}
	address, _, _ := strings.Cut(offer.URL, "=")
	return p.followRelays(ctx, address+"=s0")
}

// followRelays follows replies that are only the next address, as text.
func (p *Page) followRelays(ctx context.Context, address string) (*cdp.Response, error) {
	for range maxRelays {
		u, err := url.Parse(address)
		if err != nil || u.Scheme != "https" {
			return nil, &SiteError{Reason: "the site gave no usable address for it"}
		}
		response, err := p.tab.Download(ctx, address, p.Profile.wantsCookies(u))
		if err != nil || response.Status != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
			return response, err
		}
		next, err := io.ReadAll(io.LimitReader(response.Body, maxAddress))
		_ = response.Body.Close()
		if err != nil {
			return nil, err
		}
		address = strings.TrimSpace(string(next))
	}
	return nil, &SiteError{Reason: "its address only leads to others"}
}
