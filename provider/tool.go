package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/webai-cli/webai/ledger"
)

// Tool is an item of the tool menu, and the proof that it is on.
type Tool struct {
	// Item matches the item, or something in it, in any language; Labels find it otherwise.
	Item   string   `toml:"item,omitempty" json:"item" check:"css"`
	Labels []string `toml:"labels,omitempty" json:"labels"`
	// On shows in the composer while the tool is on. Without it, the item's check mark is the proof.
	On string `toml:"on,omitempty" json:"on" check:"css"`
	// Named says that On is the same for every tool, and must bear the item's label or hold what Item matches.
	Named bool `toml:"named,omitempty" json:"named"`
}

// chooseTool turns a tool on and verifies it. It comes after the text, since replacing that can turn a tool off.
func (p *Page) chooseTool(ctx context.Context, layout Layout, name string) error {
	marks := map[string]string{}
	for name, tool := range layout.Tools {
		marks[name] = tool.Item
	}
	state, err := p.useMenu(ctx, layout.ToolMenu, menuUse{Marks: marks})
	if err != nil {
		return err
	}
	items := map[string]Item{}
	for _, item := range state.open() {
		for name, tool := range layout.Tools {
			if item.Slug == name || slices.ContainsFunc(tool.Labels, item.is) {
				items[name] = item
			}
		}
	}
	item, offered := items[name]
	if !offered {
		return p.Profile.notOffered("tool", name, append([]string{}, slices.Sorted(maps.Keys(items))...))
	}
	tool := layout.Tools[name]
	isOn := func(waitMS int) (on bool, err error) {
		if tool.On == "" {
			state, err := p.useMenu(ctx, layout.ToolMenu, menuUse{})
			return slices.ContainsFunc(state.Items, func(each Item) bool { return each.Checked && slices.Equal(each.Labels, item.Labels) }), err
		}
		err = p.call(ctx, "toolShows", args{"tool": tool, "label": first(item.Labels), "waitMs": waitMS}, &on)
		return on, err
	}
	// A second press would turn it off, or add it twice.
	on, err := isOn(0)
	if err == nil && !on {
		if _, err = p.useMenu(ctx, layout.ToolMenu, menuUse{Pick: &item}); err == nil {
			on, err = isOn(3000)
		}
	}
	if err == nil && !on {
		return ledger.Fail(ledger.ModelMismatch, "%s did not turn on the tool %s", p.Profile.Title, name).Hint("Try it by hand in the site: the account's allowance may be spent.")
	}
	return err
}
