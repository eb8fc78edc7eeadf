//go:build manual

package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// With the tag "manual", the program only writes its man pages and completions
// to the folder that it is given. The tag keeps their generator out of webai.
func init() {
	root, dir := new(app).root(), os.Args[1]
	root.DisableAutoGenTag = true
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
		root.GenBashCompletionFileV2(filepath.Join(completions, "webai.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_webai")),
		root.GenFishCompletionFile(filepath.Join(completions, "webai.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "webai.ps1")))
	asMarkdown(root)
	if err := errors.Join(err, doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "webai " + version(), Manual: "webai"}, man)); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// asMarkdown keeps the indented lines of a description apart, for the generator reads it as Markdown.
func asMarkdown(command *cobra.Command) {
	command.Long = strings.ReplaceAll(command.Long, "\n  ", "\n    ")
	for _, child := range command.Commands() {
		asMarkdown(child)
	}
}
