package provider

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/session"
)

// Thread reads the whole of a conversation's record, which is rationed. One of an unknown shape is a SiteError with the status 200.
func (p *Page) Thread(ctx context.Context, conversation string) (record.Thread, error) {
	api := p.Profile.API
	bodies, err := p.wholeRecord(ctx, conversation)
	if err != nil {
		return record.Thread{}, err
	}
	for cursor := ""; ; {
		thread, err := record.ReadThread(api.Record.Format, bodies, api.Working...)
		switch {
		case err != nil:
			return record.Thread{}, &SiteError{Status: http.StatusOK, Reason: err.Error()}
		case thread.Older == "":
			return thread, nil
		case thread.Older == cursor || api.Older == "" || len(bodies) == maxPages:
			return record.Thread{}, &SiteError{Status: http.StatusOK, Reason: "the record does not reach back to the conversation's start"}
		}
		cursor = thread.Older
		text, err := p.ask(ctx, siteRequest{method: http.MethodGet, route: p.Profile.route(api.Older, conversation, "{cursor}", cursor), wait: recordTimeout})
		if err != nil {
			return record.Thread{}, err
		}
		bodies = append(bodies, []byte(text))
	}
}

// wholeRecord is recordBodies with all the messages of a second route, and not just the newest.
func (p *Page) wholeRecord(ctx context.Context, conversation string) ([][]byte, error) {
	if p.Profile.takesCalls() {
		return p.geminiPages(ctx, conversation, turnsPerPage, func([][]byte) bool { return false })
	}
	api := p.Profile.API.Record
	bodies, err := p.recordBodies(ctx, conversation, "")
	if err != nil || api.Then.Route == "" {
		return bodies, err
	}
	ids := pluckText(string(bodies[0]), api.Then.Field)
	lists := map[string][]any{}
	addLists(lists, bodies[1])
	for older := range slices.Chunk(ids[:max(0, len(ids)-loadedResponses)], loadedResponses) {
		body, _ := json.Marshal(map[string][]string{api.ThenKey: older})
		text, err := p.ask(ctx, siteRequest{method: http.MethodPost, route: p.Profile.route(api.Then.Route, conversation), body: string(body), wait: recordTimeout})
		if err != nil {
			return nil, err
		}
		addLists(lists, []byte(text))
	}
	bodies[1], err = json.Marshal(lists)
	return bodies, err
}

// addLists appends each list of a JSON object to the one of its name. The record's reader tells what is missing.
func addLists(lists map[string][]any, body []byte) {
	var object map[string]any
	_ = json.Unmarshal(body, &object)
	for name, value := range object {
		if list, isList := value.([]any); isList {
			lists[name] = append(lists[name], list...)
		}
	}
}

// AnchorOf returns the anchor of a thread's prompt, which only its id can find.
func (p *Profile) AnchorOf(thread record.Thread, at int) session.Anchor {
	anchor := session.Anchor{PromptID: p.API.Record.IDPrefix + thread.Prompts[at].ID}
	if at > 0 {
		// With no turns before it, a page without ids would take its first prompt for this one.
		anchor.Before = []string{"after " + thread.Prompts[at-1].ID}
	}
	return anchor
}

// HomeOf is the home page of the account that a conversation belongs to.
func (p *Profile) HomeOf(conversation string) string {
	home := *p.home
	if account := accountPath(conversation); accountPath(p.Home) == "" {
		home.Path = account + home.Path
	}
	return home.String()
}
