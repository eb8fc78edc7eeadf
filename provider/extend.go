package provider

import (
	"context"

	"github.com/webai-cli/webai/cdp"
)

// Extension is a caller's own script in a page.
type Extension struct {
	world *cdp.World
}

// Extend runs a script beside the page's own, whose functions it may call. The table names its object of methods.
func (p *Page) Extend(script, table string) *Extension {
	world := p.tab.World("(() => {\n" + sharedScript() + script + "return " + table + ";\n})()")
	return &Extension{world: world.With(args{"site": p.Profile.site})}
}

// Call calls a method of the script with the named arguments, and with the profile as site.
func (x *Extension) Call(ctx context.Context, method string, arguments map[string]any, result any) error {
	return x.world.Call(ctx, method, arguments, result)
}
