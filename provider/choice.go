package provider

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// DeepResearch names the tool whose answer is a report.
const DeepResearch = "deep-research"

// maxEffort stands for the highest level that the account is offered.
const maxEffort = "max"

// Alias is a name for a kind of model. A model of the very name comes first.
type Alias struct {
	// Models are patterns for a slug or a label, the preferred first.
	Models []string `toml:"models,omitempty" json:"models,omitempty" check:"regexp"`
	// Efforts are the levels that it may mean, the default first.
	Efforts []string `toml:"efforts,omitempty" json:"efforts,omitempty"`
}

// Budgets are default budgets, such as "2h", by what was asked for.
type Budgets struct {
	Model  map[string]string `toml:"model,omitempty" json:"model,omitempty" check:"duration"`
	Effort map[string]string `toml:"effort,omitempty" json:"effort,omitempty" check:"duration"`
	Tool   map[string]string `toml:"tool,omitempty" json:"tool,omitempty" check:"duration"`
}

// Plan refuses, without a browser, a choice that the profile has no way to
// make. It returns the default budget that the profile gives it, or 0.
func (p *Profile) Plan(want session.Choice) (time.Duration, error) {
	var tools []string
	efforts := false
	for _, layout := range p.Layouts {
		tools, efforts = slices.AppendSeq(tools, maps.Keys(layout.Tools)), efforts || layout.Effort.Trigger != ""
	}
	slices.Sort(tools)
	tools = slices.Compact(tools)
	switch common := []string{DeepResearch, "web-search", "image"}; {
	case want.Effort != "" && !efforts:
		return 0, ledger.Fail(ledger.ModelMismatch, "an effort is not supported on %s", p.Title).Hint("Leave it out, or choose a model.").With("offered", []string{})
	case want.Tool == "" || slices.Contains(tools, want.Tool):
	case slices.Contains(common, want.Tool):
		return 0, ledger.Fail(ledger.ModelMismatch, "the tool %s is not supported on %s; supported there: %s", want.Tool, p.Title, listed(tools)).
			Hint("Leave it out, or ask another site.").With("offered", append([]string{}, tools...))
	default:
		return 0, ledger.Fail(ledger.Invalid, "unknown tool %q", want.Tool).Hint("Use one of %s.", strings.Join(common, ", "))
	}
	return max(budget(p.Budgets.Model, want.Model), budget(p.Budgets.Effort, want.Effort), budget(p.Budgets.Tool, want.Tool)), nil
}

func budget(budgets map[string]string, name string) (longest time.Duration) {
	for key, text := range budgets {
		if d, _ := time.ParseDuration(text); SameName(key, name) {
			longest = max(longest, d)
		}
	}
	return longest
}

func listed(names []string) string { return cmp.Or(strings.Join(names, ", "), "no choice") }

func (p *Profile) notOffered(what, name string, offered []string) *ledger.Error {
	failure := ledger.Fail(ledger.ModelMismatch, "%s does not offer the %s %q; it offers: %s", p.Title, what, name, listed(offered)).With("offered", offered)
	if what != "model" {
		return failure.Hint("Choose one that it offers, or leave it out.")
	}
	return failure
}

// choose selects the model and the effort, verifies them, and returns their names on the site.
func (p *Page) choose(ctx context.Context, layout Layout, want session.Choice) (chosen session.Choice, err error) {
	var alias Alias
	var model Item
	if want.Model != "" {
		if model, alias, err = p.chooseModel(ctx, layout, want.Model); err != nil {
			return chosen, err
		}
	}
	if chosen.Model = model.Name(); want.Effort == "" && len(alias.Efforts) == 0 {
		return chosen, nil
	}
	if chosen.Effort, err = p.chooseEffort(ctx, layout, want, alias.Efforts); err != nil || chosen.Model == "" {
		return chosen, err
	}
	return chosen, p.verify(ctx, layout.Model, model) // A level may bring a model of its own.
}

// chooseModel returns the alias if it went by one, and no item if that names only an effort.
func (p *Page) chooseModel(ctx context.Context, layout Layout, name string) (Item, Alias, error) {
	state, err := p.useMenu(ctx, layout.Model, menuUse{})
	if err != nil {
		return Item{}, Alias{}, err
	}
	var alias Alias
	// A locked model of that name is refused, not replaced.
	fits := []func(Item) bool{func(item Item) bool { return item.is(name) }}
	if known, ok := p.Profile.Aliases[strings.ToLower(name)]; ok && !slices.ContainsFunc(state.Items, fits[0]) {
		if alias = known; len(alias.Models) == 0 && len(alias.Efforts) > 0 {
			return Item{}, alias, nil
		}
		for _, pattern := range alias.Models {
			if matcher, err := regexp.Compile(pattern); err == nil {
				fits = append(fits, func(item Item) bool { return slices.ContainsFunc(item.names(), matcher.MatchString) })
			}
		}
	}
	open := state.open()
	for _, fit := range fits {
		if at := slices.IndexFunc(open, fit); at >= 0 {
			return open[at], alias, p.pick(ctx, layout.Model, state, open[at])
		}
	}
	return Item{}, alias, p.Profile.notOffered("model", name, namesOf(open))
}

// chooseEffort keeps to the levels of an alias, if there are any.
func (p *Page) chooseEffort(ctx context.Context, layout Layout, want session.Choice, allowed []string) (string, error) {
	state, err := p.useMenu(ctx, layout.Effort, menuUse{Survey: true})
	if err != nil {
		return "", err
	}
	levels := state.open()
	if len(allowed) > 0 {
		levels = slices.DeleteFunc(levels, func(level Item) bool { return !slices.ContainsFunc(allowed, level.is) })
	}
	wanted := allowed
	if want.Effort != "" {
		wanted = []string{want.Effort}
	}
	at := -1
	for _, name := range wanted {
		if at = slices.IndexFunc(levels, func(level Item) bool { return level.is(name) }); at >= 0 {
			break
		}
	}
	if at < 0 && strings.EqualFold(want.Effort, maxEffort) {
		at = len(levels) - 1
	}
	switch {
	case at >= 0:
		return levels[at].Name(), p.pick(ctx, layout.Effort, state, levels[at])
	case len(levels) == 0 && len(allowed) > 0:
		return "", p.Profile.notOffered("effort", allowed[0], namesOf(state.open()))
	case len(allowed) > 0:
		return "", p.Profile.notOffered("model "+want.Model+" with the effort", want.Effort, namesOf(levels))
	}
	return "", p.Profile.notOffered("effort", want.Effort, namesOf(levels))
}
