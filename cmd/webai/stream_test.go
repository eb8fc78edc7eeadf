package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
)

func TestStreamAddsOnlyWhatIsNew(t *testing.T) {
	for want, texts := range map[string][]string{
		"One two":            {"One", "One", "One two"},
		"```go\na\nb":        {"```go\na\n```", "```go\na\nb\n```"},
		"Top\n**b\n*b* c":    {"Top\n**b", "Top\n*b* c"},
		"a\n[B]\nb\n[A]\naa": {"a", "B:b", "aa"},
	} {
		var out strings.Builder
		s := stream{out: &out}
		for _, text := range texts {
			if other, found := strings.CutPrefix(text, "B:"); found {
				s.show("B", other)
			} else {
				s.show("A", text)
			}
		}
		if out.String() != want {
			t.Errorf("%q showed %q, want %q", texts, out.String(), want)
		}
	}
	var out strings.Builder
	(&stream{out: &out}).show("A", "\x1b[2Jwiped")
	if strings.Contains(out.String(), "\x1b") {
		t.Errorf("%q can steer a terminal", out.String())
	}
}

func TestWatchGivesWhatToKeepAndWhatIsNew(t *testing.T) {
	if line := textLineOf("Größe: 1", contract.Progress{Text: "Größe: 20 m"}, 0); line.Keep != 7 || line.Text != "20 m" {
		t.Errorf("got %+v", line)
	}
}

func TestHelpHasAnExampleAndNoFlagsOfAFleet(t *testing.T) {
	help := func(args ...string) string {
		var out strings.Builder
		root := new(app).root()
		root.SetOut(&out)
		root.SetArgs(append(args, "--help"))
		if err := root.Execute(); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		for _, child := range command.Commands() {
			check(child)
		}
		if command.HasSubCommands() {
			return
		}
		text := help(strings.Fields(command.CommandPath())[1:]...)
		if !strings.Contains(text, "Examples:") || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example", command.CommandPath())
		}
		if strings.Contains(text, "--node name") != (command.Name() == "serve") {
			t.Errorf("the fleet's flags, in:\n%s", text)
		}
	}
	check(new(app).root())
	if text := help(); !strings.Contains(text, "--database") {
		t.Errorf("the shared flags are nowhere:\n%s", text)
	}
	for path := range examples {
		if command, _, err := new(app).root().Find(strings.Fields(path)); err != nil || command.CommandPath() != "webai "+path {
			t.Errorf("there is an example of %s, which is no command", path)
		}
	}
}
