//go:build unix

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
)

// shell runs a script in a repository with one changed file, with webai on its path.
func shell(w *testworld.World, script string) (string, error) {
	webai := w.Command()
	command := exec.CommandContext(w.Ctx, "bash", "-euc", script)
	command.Dir = filepath.Join(w.Dir, "repo")
	command.Env = append(webai.Env, "PATH="+filepath.Dir(webai.Path)+":"+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	return string(output), err
}

func shellWorld(t *testing.T) *testworld.World {
	w := testworld.New(t)
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Sure:\n\n```json\n{\"city\": \"Oslo\"}\n```") })
	w.Write("repo/main.go", "package main\n")
	w.Write("repo/go.lock", "LOCKED\n")
	if output, err := shell(w, "git init -q && git add . && echo 'var answer = 42' >> main.go"); err != nil {
		t.Fatal(err, output)
	}
	return w
}

// TestRecipes runs each recipe of the manual, and checks what it sent to the site, printed and wrote.
func TestRecipes(t *testing.T) {
	t.Parallel()
	wants := map[string]string{
		"Review a diff":                `chatgpt: Review this change.*\+var answer = 42`,
		"Review a repository":          `Nothing was sent.*2\| var answer.*bundle.md: .*2\| var answer`,
		"Name your usual flags":        `go.lock \(excluded\).*claude: Is the error handling sound.*1\| package main`,
		"Carry on a thread":            `thesis.md: .*Check this proof.*second lemma.*Sum it up`,
		"Get data, not prose":          `\A\{\s*"city": ?"Oslo"\s*\}\n\{"city": "Oslo"\}\n`,
		"Watch a long answer":          `Oslo.*chatgpt: Write the long report`,
		"Compare sites and models":     `Oslo.*Oslo.*(chatgpt.*claude|claude.*chatgpt): Is this schema`,
		"Ask of each row of a table":   `2 prompts. Nothing was sent.*results.csv: .*1;Nord AG;"Sure.*;complete;.*2;Acme;`,
		"Find an old answer":           `second lemma`,
		"Keep the site's history tidy": `Oslo.*chatgpt: A question for once`,
	}
	w := shellWorld(t)
	page, err := os.ReadFile("../../docs/daily.md")
	w.Must(err)
	w.Write("home/config.toml", "send_gap = 0\n"+regexp.MustCompile("(?s)```toml\n(.*?)```").FindStringSubmatch(string(page))[1])
	for _, section := range strings.Split(string(page), "\n## ") {
		title, _, _ := strings.Cut(section, "\n")
		recipe := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(section)
		if recipe == nil {
			continue
		}
		before := len(w.Site.Prompts())
		got, err := shell(w, recipe[1])
		for _, prompt := range w.Site.Prompts()[before:] {
			got += "\n" + prompt.Vendor + ": " + prompt.Text
		}
		for _, name := range regexp.MustCompile(`\.\./(\S+)`).FindAllStringSubmatch(recipe[1], -1) {
			text, _ := os.ReadFile(filepath.Join(w.Dir, name[1]))
			got += "\n" + name[1] + ": " + string(text)
		}
		if want, listed := wants[title]; err != nil || !listed || !regexp.MustCompile("(?s)"+want).MatchString(got) {
			t.Errorf("%s: %v; want %s in:\n%s", title, err, want, got)
		}
		delete(wants, title)
	}
	if len(wants) > 0 {
		t.Errorf("the manual lacks %v", wants)
	}
}

func TestPipesAndSettingsOfARequest(t *testing.T) {
	t.Parallel()
	w := shellWorld(t)
	w.Write("home/config.toml", "model = \"gpt-5-thinking\"\n")
	for script, want := range map[string]string{
		`webai query One < main.go`:                                      `warning: stdin-ignored`,
		`echo data | webai query Two --json`:                             `"warnings":\["stdin-ignored`,
		`true | webai query Three -m gpt-5 --json`:                       `"warnings":\[\]`,
		`webai query --dry-run Four --context <(echo a) --context go.*`:  `\(pipe-1\).*go.lock`,
		`echo a | webai query --dry-run Five --context /dev/stdin`:       `\(stdin\)`,
		`! true | webai query Six --context -`:                           `--context - is empty`,
		`! echo Seven | webai query --context -`:                         `stdin is wanted twice`,
		`! webai query Eight --context . --max-tokens 5`:                 `--max-tokens is 5; the most room goes to main.go`,
		`! webai query Nine --preset absent`:                             `no \[presets.absent\]`,
		`printf 'PK\3\4\0' > ../f.xlsx; ! webai batch ../f.xlsx --out o`: `is a workbook`,
	} {
		if got, err := shell(w, script); err != nil || !regexp.MustCompile("(?s)"+want).MatchString(got) {
			t.Errorf("%s: %v; want %s in:\n%s", script, err, want, got)
		}
	}
	for _, prompt := range w.Site.Prompts() {
		if strings.Contains(prompt.Model, "thinking") == (prompt.Text == "Three") {
			t.Errorf("%q went to the model %s", prompt.Text, prompt.Model)
		}
	}
}
