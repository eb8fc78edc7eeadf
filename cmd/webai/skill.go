package main

import (
	_ "embed"

	"github.com/spf13/cobra"
)

//go:embed SKILL.md
var skill string

func (a *app) skillCommand() *cobra.Command {
	return &cobra.Command{
		Use: "skill", Short: "Print a skill file that teaches an agent these commands", Args: cobra.NoArgs,
		Example: `  mkdir -p ~/.claude/skills/webai && webai skill > ~/.claude/skills/webai/SKILL.md`,
		Run: func(*cobra.Command, []string) {
			a.reportValue(fields{"skill": skill}, nil, func() { a.print(skill) })
		},
	}
}
