package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// examples has those of the commands that bring none of their own.
var examples = map[string]string{
	"adopt":             "webai adopt https://chatgpt.com/c/ID --out answer",
	"browser start":     "webai browser start",
	"browser status":    "webai browser status --json",
	"browser stop":      "webai browser stop",
	"demo":              "webai demo",
	"doctor":            "webai doctor --vendor claude\n  webai doctor --session last",
	"lease cleanup":     "webai lease cleanup --dry-run",
	"lease list":        "webai lease list",
	"lease remove":      "webai lease remove 9B1F0C…",
	"login":             "webai login --vendor claude",
	"models":            "webai models --vendor gemini",
	"poll":              "webai poll last --stream\n  webai poll review summary --out answers\n  webai poll last --extract code > main.go",
	"profile show":      "webai profile show chatgpt",
	"reconcile":         "webai reconcile --json",
	"sessions delete":   "webai sessions delete last",
	"sessions events":   "webai sessions events last",
	"sessions extend":   "webai sessions extend last --by 30m",
	"sessions import":   "webai sessions import",
	"sessions list":     "webai sessions list --search lisbon --limit 5",
	"sessions reattach": "webai sessions reattach last --force",
	"sessions resume":   "webai sessions resume last",
	"sessions show":     "webai sessions show last --json | jq -r .prompt",
	"sessions verify":   "webai sessions verify",
	"status":            "webai status",
	"stop":              "webai stop last",
	"version":           "webai version",
	"watch":             "webai watch last | jq -j '.text // empty'",
}

// withVendor lists the commands to which --vendor means something.
var withVendor = []string{
	"query", "send", "poll", "watch", "adopt", "batch", "history", "sessions list", "status", "doctor",
	"login", "models", "profile show", "profile check", "profile learn", "serve", "mcp",
}

// shapeHelp gives each command an example, and has its help show only those shared flags that its users need.
func shapeHelp(root *cobra.Command) {
	addExamples(root)
	root.SetUsageTemplate(root.UsageTemplate() + `{{if .HasParent}}
"webai --help" lists the flags that all commands take.
{{end}}`)
	help := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
			flag.Hidden = flag.Hidden || !isShown(flag.Name, command)
		})
		help(command, args)
	})
}

func isShown(flag string, command *cobra.Command) bool {
	name := nameOf(command)
	switch {
	case !command.HasParent(), name == "serve", flag == "json":
		return true
	case flag == "vendor":
		return slices.Contains(withVendor, name)
	case flag == "account":
		return name == "login" || strings.HasPrefix(name, "browser")
	}
	return false
}

func addExamples(command *cobra.Command) {
	if example := examples[nameOf(command)]; example != "" && command.Example == "" {
		command.Example = "  " + example
	}
	for _, child := range command.Commands() {
		addExamples(child)
	}
}

// nameOf is a command as it is typed after webai.
func nameOf(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), command.Root().Name()+" ")
}
