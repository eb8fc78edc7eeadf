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
	// Position is that of a level on its slider.
	Position int `json:"position,omitempty"`
}

// Name is the item's slug, or else its first label.
func (i Item) Name() string { return cmp.Or(i.Slug, first(i.Labels)) }

func (i Item) names() []string { return append([]string{i.Slug}, i.Labels...) }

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

// open lists the items that the account may choose.
func (s menuState) open() []Item {
	return slices.DeleteFunc(slices.Clone(s.Items), func(item Item) bool { return item.Locked })
}

func namesOf(items []Item) []string {
	names := []string{}
	for _, item := range items {
		names = append(names, item.Name())
	}
	return names
}

// menuUse says what to do with a menu besides reading it.
type menuUse struct {
	Pick   *Item             `json:"pick"`
	Survey bool              `json:"survey"` // go over a slider, which is the only way to read its levels
	Marks  map[string]string `json:"marks"`  // the slugs of the items that match these selectors
}

// useMenu reads a menu, and leaves it closed.
func (p *Page) useMenu(ctx context.Context, menu Menu, use menuUse) (menuState, error) {
	var state menuState
	if menu.Trigger == "" {
		return state, nil
	}
	err := p.call(ctx, "useMenu", args{"menu": menu, "use": use}, &state)
	return state, err
}

// Models lists what the site's model menu offers, on a page that Open has made ready.
func (p *Page) Models(ctx context.Context, look Look) ([]Item, error) {
	state, err := p.useMenu(ctx, p.Profile.Layouts[look.Layout].Model, menuUse{})
	return state.Items, err
}

// pick selects an item of a menu that was just read, and verifies that it took.
func (p *Page) pick(ctx context.Context, menu Menu, state menuState, wanted Item) error {
	if state.shows(wanted) {
		return nil
	}
	if _, err := p.useMenu(ctx, menu, menuUse{Pick: &wanted}); err != nil {
		return err
	}
	err := p.verify(ctx, menu, wanted)
	if ledger.Is(err, ledger.ModelMismatch) {
		return ledger.ErrorOf(err, ledger.ModelMismatch).With("offered", namesOf(state.open()))
	}
	return err
}

func (p *Page) verify(ctx context.Context, menu Menu, wanted Item) error {
	state, err := p.useMenu(ctx, menu, menuUse{})
	if err != nil || state.shows(wanted) {
		return err
	}
	return ledger.Fail(ledger.ModelMismatch, "%s did not switch to %q; its menu says %q", p.Profile.Title, wanted.Name(), state.Trigger)
}

// shows goes by the menu's check mark and, where it has none, by the label of its trigger.
func (s menuState) shows(wanted Item) bool {
	if at := slices.IndexFunc(s.Items, func(item Item) bool { return item.Checked }); at >= 0 {
		return slices.Equal(s.Items[at].Labels, wanted.Labels)
	}
	return wanted.is(s.Trigger)
}
