// Package units writes the files by which systemd, launchd and cron run webai's
// upkeep. A path stays one literal word in each of their languages.
package units

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"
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
	command := func(words ...string) string { return spell(slices.Concat([]string{binary}, words, flags)) }
	units, err := template.New("").Funcs(template.FuncMap{"webai": command}).ParseFS(templates, kind+"/*")
	if err != nil {
		return nil, err
	}
	var files []File
	for _, unit := range units.Templates() {
		var text strings.Builder
		if err := unit.Execute(&text, nil); err != nil {
			return nil, err
		}
		files = append(files, File{unit.Name(), text.String()})
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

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
		words[at] = "<string>" + template.HTMLEscapeString(word) + "</string>"
	}
	return strings.Join(words, "\n\t\t")
}
