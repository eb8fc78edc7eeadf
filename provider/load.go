package provider

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/internal/tomlfile"
	"github.com/webai-cli/webai/ledger"
)

//go:embed profiles/*.toml
var builtIn embed.FS

// Names lists the built-in sites and those that a folder of profile files adds.
func Names(dir string) []string {
	names := []string{"chatgpt", "gemini", "grok", "claude"}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".toml")
		if ok && !strings.ContainsAny(name, ". ,") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Load returns a site's profile: the built-in one, if there is one, with the
// fields of the file NAME.toml in dir laid over it.
func Load(dir, name string) (*Profile, error) {
	if names := Names(dir); !slices.Contains(names, name) {
		return nil, ledger.Fail(ledger.Invalid, "unknown vendor %q", name).Hint("Use one of %s, or add a profile to %s.", strings.Join(names, ", "), dir)
	}
	p, err := loadBuiltIn(name)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, name+".toml")
	if err := p.override(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, ledger.Fail(ledger.Invalid, "%w", err).Hint("Correct %s, or move it away to use the built-in profile.", path)
	}
	return p, p.compile()
}

// Parse returns the profile that Load would if the site's file held the text. The path is for messages.
func Parse(name, path, text string) (*Profile, error) {
	p, err := loadBuiltIn(name)
	if err != nil {
		return nil, err
	}
	if err := p.overlay(path, text, time.Now()); err != nil {
		return nil, ledger.Fail(ledger.Invalid, "%w", err)
	}
	return p, p.compile()
}

func loadBuiltIn(name string) (*Profile, error) {
	p := &Profile{Name: name, Title: name}
	for _, file := range []string{"defaults", name} {
		if data, err := builtIn.ReadFile("profiles/" + file + ".toml"); err == nil {
			if err := tomlfile.Decode(file, string(data), p); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

func (p *Profile) override(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return p.overlay(path, text, info.ModTime())
}

func (p *Profile) overlay(path, text string, modified time.Time) error {
	revised := p.Revised
	var own Profile
	if err := cmp.Or(tomlfile.Decode(path, text, &own), tomlfile.Decode(path, text, p)); err != nil {
		return err
	}
	if field, err := p.check(); err != nil {
		return tomlfile.Blame(path, text, field, err)
	}
	if written := cmp.Or(own.Revised, modified.Format(time.DateOnly)); len(own.Layouts) > 0 && written < revised {
		p.Outdated = fmt.Sprintf("%s, of %s, overrides layouts that were revised on %s", path, written, revised)
	}
	return nil
}

// compile prepares a profile that has passed its check.
func (p *Profile) compile() (err error) {
	if p.home, err = url.Parse(p.Home); err != nil {
		return err
	}
	if p.conversation, err = compileAddress(p.Conversation); err != nil {
		return err
	}
	if p.passing, err = compileAddress(p.Passing); err != nil {
		return err
	}
	p.order = slices.Sorted(maps.Keys(p.Layouts))
	slices.SortStableFunc(p.order, func(a, b string) int {
		return cmp.Compare(cmp.Or(p.Layouts[b].Since, "9"), cmp.Or(p.Layouts[a].Since, "9"))
	})
	var layouts []Layout
	for _, name := range p.order {
		layout := p.Layouts[name]
		layout.Name = name
		p.Layouts[name] = layout
		layouts = append(layouts, layout)
	}
	p.site, err = json.Marshal(map[string]any{
		"origin": p.home.Scheme + "://" + p.home.Host, "layouts": layouts, "walls": p.Walls,
		"continue_labels": p.ContinueLabels, "question_labels": p.QuestionLabels, "token": p.API.Token,
	})
	return err
}
