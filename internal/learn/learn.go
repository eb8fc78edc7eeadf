// Package learn writes the profile of a chat site, or mends it, by watching the site answer.
//
// It films two exchanges of one conversation, works out a layout from the films, and has the
// engine send a third prompt with the result. Its invariants: it presses nothing but Send,
// and writes nothing that the third prompt has not proved.
package learn

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
)

// promptMark starts each prompt. The rest asks for what teaches most, but any answer will do.
const promptMark = "Layout test"

var requests = [...]string{
	"Please write three short sentences about rivers, then a Python code block of three lines, then one more sentence.",
	"Now write three short sentences about hills, then a Python code block of three lines, then one more sentence.",
	"Please write three short sentences about clouds.",
}

// newPrompt has a code in it, by which it is found in a page and told from that of an earlier run.
func newPrompt(number int) string {
	return fmt.Sprintf("%s %s. %s", promptMark, strings.ToLower(rand.Text()[:6]), requests[number])
}

// Learner holds what it learns with.
type Learner struct {
	Sites    sites.Sites
	Browsers *chrome.Browsers
	// Prove sends a prompt through the engine with a profile that is not written yet. It fails unless the whole answer came.
	Prove func(ctx context.Context, profile *provider.Profile, prompt string) (sent bool, err error)
	// Tell is told of each step.
	Tell func(step string)
}

// Plan is a checked request, which has sent nothing yet.
type Plan struct {
	Vendor string
	Home   string // where the prompts go

	present *provider.Profile // nil for a new site
	file    file
}

// Report says what was learned.
type Report struct {
	Vendor  string   `json:"vendor"`
	Path    string   `json:"path,omitempty"`   // of the file, if it was written
	Backup  string   `json:"backup,omitempty"` // of the file that it replaced
	Prompts int      `json:"prompts"`          // how many went out
	Changes []Change `json:"changes"`
	// Unlearned says what the profile still lacks, or what was not checked.
	Unlearned []string `json:"unlearned"`
}

var vendorName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// Plan checks a request, without the browser. The address may be left out for a known site.
func (l *Learner) Plan(vendor, address string) (plan Plan, err error) {
	plan.Vendor = strings.ToLower(strings.TrimSpace(vendor))
	if !vendorName.MatchString(plan.Vendor) || plan.Vendor == "defaults" {
		return plan, ledger.Fail(ledger.Invalid, "--vendor must name one site, in letters, digits, - and _, and %q does not", vendor).
			Hint("For a new site, make a name up: webai profile learn URL --vendor NAME")
	}
	if slices.Contains(l.Sites.Names(), plan.Vendor) {
		if plan.present, err = l.Sites.Load(plan.Vendor); err != nil {
			return plan, err
		}
		address = cmp.Or(address, plan.present.Home)
	}
	plan.Home = address
	if err := plan.checkHome(); err != nil {
		return plan, err
	}
	plan.file, err = readFile(l.Sites.File(plan.Vendor), plan.Vendor)
	return plan, err
}

func (p Plan) checkHome() error {
	if p.Home == "" {
		return ledger.Fail(ledger.Invalid, "there is no profile of %s to mend", p.Vendor).Hint("Give the address of a new chat: webai profile learn URL --vendor %s", p.Vendor)
	}
	if u, err := url.Parse(p.Home); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return ledger.Fail(ledger.Invalid, "%q is not an http or https URL", p.Home).Hint("Copy the whole address of a new chat from the browser.")
	}
	if p.present == nil {
		return nil
	}
	switch place, _ := p.present.Locate(p.Home); {
	case place == provider.Conversation:
		return ledger.Fail(ledger.Invalid, "%s is a conversation, and the prompts would go into it", p.Home).Hint("Leave the address out, or give that of a new chat.")
	case place == provider.Elsewhere && slices.Contains(provider.Names(""), p.Vendor):
		return ledger.Fail(ledger.Invalid, "%s is not a page of %s", p.Home, p.present.Title).Hint("Give another site a name of its own with --vendor.")
	}
	return nil
}

// Learn sends at most three prompts, and writes the profile if it has changed. Beside an error, its report says how many went out.
func (l *Learner) Learn(ctx context.Context, plan Plan) (Report, error) {
	report := Report{Vendor: plan.Vendor, Changes: []Change{}, Unlearned: []string{}}
	learned, err := l.watch(ctx, plan, &report)
	if err != nil {
		return report, err
	}
	revised := clock.Wall().Format(time.DateOnly)
	if plan.present != nil {
		revised = max(revised, plan.present.Revised)
	}
	text, profile, err := plan.file.with(append(slices.Clone(learned), Change{New: revised, path: []string{"revised"}}))
	if err != nil {
		return report, err
	}
	report.Changes = append(report.Changes, learned...)
	l.Tell("prompt 3 of 3: proving the profile in a new chat")
	sent, err := l.Prove(ctx, profile, newPrompt(2))
	if sent {
		report.Prompts++
	}
	if ctx.Err() != nil {
		return report, ctx.Err()
	}
	if err != nil {
		return report, ledger.Fail(ledger.NotLearned, "the profile failed its proof, so nothing was written: %w", err).With("profile", text)
	}
	if len(learned) == 0 {
		return report, nil
	}
	if report.Backup, err = plan.file.replace(text); err == nil {
		report.Path = plan.file.path
	}
	return report, err
}

// watch films two exchanges in a tab of its own, which it closes.
func (l *Learner) watch(ctx context.Context, plan Plan, report *Report) (learned changes, err error) {
	probe, err := plan.probe()
	if err != nil {
		return nil, err
	}
	if err := l.Browsers.Breaker(plan.Vendor).Allow(ctx); err != nil {
		return nil, err
	}
	if err := l.Browsers.Reach(ctx); err != nil {
		return nil, err
	}
	err = chrome.WithScratch(ctx, l.Browsers.Own(), probe, "", func(page *provider.Page) error {
		if learned, err = l.watchPage(ctx, page, plan, report); ledger.Is(err, ledger.NotLearned) {
			if saved, _ := l.Sites.SavePage(ctx, page); saved != "" {
				return ledger.ErrorOf(err, ledger.NotLearned).With("page", saved).
					Hint("Nothing was written. Write that field in %s, and try it: webai profile check --vendor %s --page %s", plan.file.path, plan.Vendor, saved)
			}
		}
		return err
	})
	if err != nil {
		return nil, ledger.ErrorOf(err, ledger.Unreachable)
	}
	return learned, nil
}

// probe is a profile that knows the site's walls and takes any editor for a composer. It knows
// no conversations, so that the tab counts as ours wherever on the site the prompts take it.
func (p Plan) probe() (*provider.Profile, error) {
	var all changes
	all.compare("", p.Home, "home")
	all.compare(nil, "", "conversation")
	const nothing = ":not(*)"
	for field, value := range map[string]string{"composer": anyEditor, "prompt": nothing, "answer": nothing, "body": nothing, "finished": nothing} {
		all.compare("", value, "layouts", "any-editor", field)
	}
	_, profile, err := p.file.with(all)
	return profile, err
}

func (l *Learner) watchPage(ctx context.Context, page *provider.Page, plan Plan, report *Report) (changes, error) {
	look, err := page.Open(ctx, plan.Home)
	if ledger.Is(err, ledger.LayoutUnknown) {
		return nil, noComposer(page.Profile, look)
	}
	if err == nil {
		err = page.CheckSignIn(ctx)
	}
	if err != nil {
		return nil, err
	}
	site := knownOf(plan.present)
	stage := newStage(page, site, &report.Prompts)
	if err := stage.settle(ctx); err != nil {
		return nil, err
	}
	var exchanges [2]*exchange
	for at := range exchanges {
		l.Tell(fmt.Sprintf("prompt %d of 3: watching %s answer", at+1, plan.Home))
		if exchanges[at], err = stage.ask(ctx, newPrompt(at)); err != nil {
			return nil, err
		}
	}
	in, err := infer(site, exchanges[0], exchanges[1])
	if err != nil {
		return nil, err
	}
	learned, err := plan.changesOf(in)
	report.Unlearned = append(in.notes, unlearned(plan.present != nil))
	return learned, err
}

func noComposer(probe *provider.Profile, look provider.Look) error {
	if place, _ := probe.Locate(look.URL); place == provider.Elsewhere {
		return ledger.Fail(ledger.LoginRequired, "%s led to %s, which is another site", probe.Home, look.URL).
			Hint("If that is where you sign in, do so in this Chrome first. If it is the chat, give its address.")
	}
	return cannot("composer", "the page at %s has no field to type in; a chat in a frame is learned at the frame's own address", look.URL)
}

func unlearned(mended bool) string {
	const rest = "uploads, the model menu, files and images in answers, and the site's own marks of a failed or stopped answer"
	if mended {
		return "not checked, and left as they were: " + rest
	}
	return "not learned: " + rest
}

// changesOf lists where what was learned differs from the present profile.
func (p Plan) changesOf(in *inference) (changes, error) {
	var all changes
	old := cmp.Or(p.present, &provider.Profile{})
	all.compare(old.Home, p.Home, "home")
	all.compareFields(reflect.ValueOf(in.old), reflect.ValueOf(in.layout), "layouts", in.old.Name)
	if in.layout.PromptID != in.old.PromptID && in.layout.PromptID == "" {
		all.compare(old.API.Submit.ID, "", "api", "submit", "id") // The page no longer shows the id that the request has.
	}
	one, two := in.turns[0], in.turns[1]
	_, profile, err := p.file.with(all)
	if err != nil {
		return nil, err
	}
	if !profile.Shows(one.end().URL, two.end().URL) {
		all.compare(old.Conversation, conversationPattern(one.before.URL, one.end().URL, two.end().URL), "conversation")
		if _, profile, err = p.file.with(all); err != nil {
			return nil, err
		}
	}
	if profile.Nameless() {
		in.notes = append(in.notes, "a conversation has no URL of its own, so it lasts only as long as its tab")
	}
	var passing []string
	for _, f := range append([]*frame{one.before}, one.frames...) {
		if place, _ := profile.Locate(f.URL); place == provider.OnSite && !slices.Contains(passing, passingPattern(f.URL)) {
			passing = append(passing, passingPattern(f.URL))
		}
	}
	if len(passing) > 0 {
		all.compare(old.Passing, strings.TrimPrefix(old.Passing+"|"+strings.Join(passing, "|"), "|"), "passing")
	}
	return all, nil
}

// cannot says which field could not be learned, and why.
func cannot(field, format string, args ...any) error {
	return ledger.Fail(ledger.NotLearned, "the field %s could not be learned: %s", field, fmt.Sprintf(format, args...)).With("field", field)
}
