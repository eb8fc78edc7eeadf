package provider

import (
	"context"
	"embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/webai-cli/webai/cdp"
)

//go:embed script/*.js
var scripts embed.FS

// sharedScript joins the scripts, less their table of methods.
var sharedScript = sync.OnceValue(func() string {
	var joined strings.Builder
	names, _ := fs.Glob(scripts, "script/*.js")
	for _, name := range names {
		if source, _ := scripts.ReadFile(name); name != "script/methods.js" {
			joined.Write(source)
		}
	}
	return joined.String()
})

// pageScript is one expression whose value is the scripts' table of methods.
var pageScript = sync.OnceValue(func() string {
	methods, _ := scripts.ReadFile("script/methods.js")
	return "(() => {\n" + sharedScript() + string(methods) + "return methods;\n})()"
})

// Page is a site in a tab that the caller owns.
type Page struct {
	Profile *Profile

	tab      *cdp.Tab
	world    *cdp.World
	known    *Profile // the one that the world has already
	request  *submitWatch
	carriers *carriers
	entered  *entered // nil until the composer has held the prompt
}

// Attach attaches to a tab and wakes it. It fails with cdp.ErrCrashed or cdp.ErrHung if that needs a reload.
func Attach(ctx context.Context, browser *cdp.Browser, targetID string, profile *Profile) (*Page, error) {
	tab, err := browser.Attach(ctx, targetID)
	if err != nil {
		return nil, err
	}
	tab.DismissDialogs(func(url string) bool {
		place, _ := profile.Locate(url)
		return place == Conversation || place == Passing
	})
	if err := tab.Wake(ctx); err != nil {
		tab.Detach()
		return nil, err
	}
	return &Page{Profile: profile, known: profile, tab: tab, world: tab.World(pageScript()).With(args{"site": profile.site})}, nil
}

// TargetID names the tab.
func (p *Page) TargetID() string { return p.tab.ID() }

// Err is why the tab can no longer be used, or nil.
func (p *Page) Err() error { return p.tab.Err() }

// Detach lets go of the tab, and leaves it open.
func (p *Page) Detach() { p.tab.Detach() }

// Navigate loads a URL in the tab.
func (p *Page) Navigate(ctx context.Context, url string) error {
	defer p.world.Forget()
	return p.tab.Navigate(ctx, url)
}

// Reload reloads the page.
func (p *Page) Reload(ctx context.Context) error { return p.tab.Reload(ctx) }

// args are the named arguments of a method of the page script.
type args map[string]any

func (p *Page) call(ctx context.Context, method string, arguments args, result any) error {
	if p.Profile != p.known {
		arguments["site"] = p.Profile.site
	}
	return p.world.Call(ctx, method, arguments, result)
}
