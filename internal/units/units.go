// Package units writes the files by which systemd, launchd and cron run webai's
// upkeep. A path stays one literal word in each of their languages.
package units

import (
	"embed"
	"encoding/xml"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

//go:embed systemd launchd cron
var templates embed.FS

// Kinds lists the schedulers.
func Kinds() []string { return []string{"systemd", "launchd", "cron"} }

// File is a scheduler's file.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Generate returns a scheduler's files, which run the binary with the flags after each command.
func Generate(kind, binary string, flags []string) ([]File, error) {
	if !slices.Contains(Kinds(), kind) {
		return nil, fmt.Errorf("%q is not one of %s", kind, strings.Join(Kinds(), ", "))
	}
	for _, word := range append([]string{binary}, flags...) {
		if !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
			return nil, fmt.Errorf("%q has a character that %s cannot take", word, kind)
		}
	}
	if kind == "systemd" && strings.ContainsAny(binary, `"'\`) {
		return nil, fmt.Errorf("systemd runs no program with a quote or a backslash in its path, as %s has", binary)
	}
	spell := map[string]func([]string) string{"systemd": systemdLine, "launchd": plistStrings, "cron": cronLine}[kind]
	names, err := fs.Glob(templates, kind+"/*")
	var files []File
	for _, name := range names {
		source, err := templates.ReadFile(name)
		if err != nil {
			return nil, err
		}
		text := commandMark.ReplaceAllStringFunc(string(source), func(mark string) string {
			return spell(slices.Concat([]string{binary}, strings.Fields(commandMark.FindStringSubmatch(mark)[1]), flags))
		})
		files = append(files, File{path.Base(name), text})
	}
	return files, err
}

// commandMark stands in for text/template, whose reflection keeps the linker from
// dropping unused methods and so costs every process megabytes of memory.
var commandMark = regexp.MustCompile(`\{\{webai (.*?)\}\}`)

var plain = regexp.MustCompile(`^[\w/.:-]+$`)

func systemdLine(words []string) string {
	for at, word := range words {
		if plain.MatchString(word) {
			continue
		}
		// Variables are expanded in the arguments only.
		if at > 0 {
			word = strings.ReplaceAll(word, "$", "$$")
		}
		words[at] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
	}
	return strings.Join(words, " ")
}

// cronLine suits every cron: some end a command at % and undo \% and \\, and others pass all of it to the shell.
func cronLine(words []string) string {
	for at, word := range words {
		if !plain.MatchString(word) {
			words[at] = "'" + strings.NewReplacer("'", `'\''`, "%", `'\%'`, `\`, `\''`).Replace(word) + "'"
		}
	}
	return strings.Join(words, " ")
}

func plistStrings(words []string) string {
	for at, word := range words {
		var text strings.Builder
		_ = xml.EscapeText(&text, []byte(word)) // A Builder never fails.
		words[at] = "<string>" + text.String() + "</string>"
	}
	return strings.Join(words, "\n\t\t")
}
