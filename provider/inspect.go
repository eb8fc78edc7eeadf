package provider

import (
	"context"
	"reflect"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"github.com/webai-cli/webai/cdp"
)

// Match says how many rendered elements a selector of a layout matches; -1 if Chrome cannot parse it.
type Match struct {
	Layout   string `json:"layout"`
	Field    string `json:"field"`
	Selector string `json:"selector"`
	Count    int    `json:"count"`
}

// Matches tries every selector of every layout on the page.
func (p *Page) Matches(ctx context.Context) ([]Match, error) {
	var matches []Match
	for _, name := range p.Profile.order {
		layout := p.Profile.Layouts[name]
		fields := slices.DeleteFunc(fieldsOf("", reflect.ValueOf(layout)), func(f field) bool { return f.value == "" || !slices.Contains(f.rules, "css") })
		selectors := make([]string, len(fields))
		for at, f := range fields {
			selectors[at] = f.value
		}
		var counts []int
		if err := p.call(ctx, "count", args{"layout": layout, "selectors": selectors}, &counts); err != nil {
			return nil, err
		}
		for at, count := range counts {
			matches = append(matches, Match{Layout: name, Field: fields[at].name, Selector: fields[at].value, Count: count})
		}
	}
	return matches, nil
}

// HTML returns the page as it stands.
func (p *Page) HTML(ctx context.Context) (string, error) {
	var html string
	err := p.call(ctx, "pageHtml", args{}, &html)
	return html, err
}

// Screenshot returns the visible part of the page as a PNG.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) { return p.tab.Screenshot(ctx) }

// Show puts a saved page into a blank tab, with its scripts off and nothing loaded from anywhere.
func (p *Page) Show(ctx context.Context, html string) error {
	if _, err := cdp.Call(ctx, p.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		return err
	}
	const sealed = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`
	_, err := cdp.Call(ctx, p.tab, page.SetDocumentContent, page.SetDocumentContentParams{FrameID: protocol.FrameID(p.tab.ID()), HTML: sealed + html})
	return err
}
