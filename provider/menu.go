package provider

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/webai-cli/webai/ledger"
)

// Item is one choice of a menu.
type Item struct {
	Labels  []string `json:"labels"`
	Slug    string   `json:"slug,omitempty"`
	Checked bool     `json:"checked"`
	Locked  bool     `json:"locked"`
}

// Name is the item's slug, or else its first label.
func (i Item) Name() string { return cmp.Or(i.Slug, first(i.Labels)) }

func (i Item) is(name string) bool {
	return SameName(i.Slug, name) || slices.ContainsFunc(i.Labels, func(label string) bool { return SameName(label, name) })
}

// SameName compares whole names, ignoring case and punctuation.
func SameName(a, b string) bool {
	have := string(letters(a))
	return have != "" && have == string(letters(b)) && slices.Equal(numbers(a), numbers(b))
}

// numbers keeps 5.1 apart from 51.
func numbers(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsDigit(r) })
}

type menuState struct {
	Items   []Item
	Trigger string
}

// useMenu reads a menu, presses the item with the given labels if there are any, and leaves it closed.
func (p *Page) useMenu(ctx context.Context, menu Menu, pick []string) (menuState, error) {
	var state menuState
	if menu.Trigger == "" {
		return state, nil
	}
	err := p.call(ctx, "useMenu", args{"menu": menu, "pick": pick}, &state)
	return state, err
}

// Models lists what the site's model menu offers, on a page that Open has made ready.
func (p *Page) Models(ctx context.Context, look Look) ([]Item, error) {
	state, err := p.useMenu(ctx, p.Profile.Layouts[look.Layout].Model, nil)
	return state.Items, err
}

// chooseModel selects a model, verifies that it took, and returns its name.
func (p *Page) chooseModel(ctx context.Context, layout Layout, name string) (string, error) {
	state, err := p.useMenu(ctx, layout.Model, nil)
	if err != nil {
		return "", err
	}
	offered := []string{}
	for _, item := range state.Items {
		if !item.Locked {
			offered = append(offered, item.Name())
		}
	}
	at := slices.IndexFunc(state.Items, func(item Item) bool { return item.is(name) && !item.Locked })
	if at < 0 {
		return "", ledger.Fail(ledger.ModelMismatch, "%s does not offer the model %q; it offers: %s", p.Profile.Title, name, cmp.Or(strings.Join(offered, ", "), "no choice")).With("offered", offered)
	}
	wanted := state.Items[at]
	if !wanted.Checked {
		if _, err = p.useMenu(ctx, layout.Model, wanted.Labels); err != nil {
			return "", err
		}
		if state, err = p.useMenu(ctx, layout.Model, nil); err != nil {
			return "", err
		}
	}
	if !state.shows(wanted) {
		return "", ledger.Fail(ledger.ModelMismatch, "%s did not switch to %q; its menu says %q", p.Profile.Title, name, state.Trigger).With("offered", offered)
	}
	return wanted.Name(), nil
}

// shows goes by the menu's check mark and, where it has none, by the label of its trigger.
func (s menuState) shows(wanted Item) bool {
	if at := slices.IndexFunc(s.Items, func(item Item) bool { return item.Checked }); at >= 0 {
		return slices.Equal(s.Items[at].Labels, wanted.Labels)
	}
	return wanted.is(s.Trigger)
}
