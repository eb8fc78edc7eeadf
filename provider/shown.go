package provider

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/webai-cli/webai/ledger"
)

const (
	// skeletonSize is how many letters and digits of a prompt a look reports for InPlace.
	skeletonSize = 8000
	// fenceLabel is how many letters a page may add to a code block, as its label.
	fenceLabel = 12
	// maxRepeat is the largest count that a regular expression takes.
	maxRepeat = 1000
)

// markup matches what rendering may leave out: a fence's info, a link's target, a list's number, a tag, an entity.
var markup = regexp.MustCompile("(?m)^[ \t>]*(?:```|~~~).*$" + `|\]\([^)\s]*\)|^[ \t>]*\d+[.)] |</?[a-zA-Z][^<>\n]*>|&#?\w+;`)

// Redraws reports whether what stands in the anchor's place is the whole prompt, as after a code block was drawn late.
// It is stricter than a first recognition, since a prompt that the user has edited stands there too.
func (l Look) Redraws(prompt string) bool {
	shown := letters(l.InPlace.Skeleton)
	if len(shown) == 0 {
		return false
	}
	// Of a long prompt the page reports only the start, so only that is compared.
	room, end := len(prompt), "$"
	if len(shown) >= skeletonSize {
		room, end = skeletonSize/2, ""
	}
	var pattern strings.Builder
	spans := markup.FindAllString(prompt, -1)
	for at, text := range markup.Split(prompt, -1) {
		part := letters(text)
		part = part[:min(len(part), room)]
		pattern.WriteString(string(part))
		room -= len(part)
		if room == 0 || at == len(spans) {
			break
		}
		gap := len(letters(spans[at]))
		if strings.Contains(spans[at], "```") || strings.Contains(spans[at], "~~~") {
			gap += fenceLabel
		}
		fmt.Fprintf(&pattern, ".{0,%d}", min(gap, maxRepeat))
	}
	whole, err := regexp.MatchString("^"+pattern.String()+end, string(shown))
	return err == nil && whole
}

// WithoutPrompt says, for an error, what a page shows in place of the prompt that was looked for.
func (l Look) WithoutPrompt() string {
	const start = "the page does not show the prompt"
	turns := english.Plural(l.Turns, "turn", "")
	shows := fmt.Sprintf("%s, the last prompt being %q", turns, ledger.Line(l.LastPrompt))
	switch {
	case l.Layout == "":
		return start + ": it matches no layout"
	case l.Turns == 0:
		shows = "no turns"
	case l.LastPrompt == "":
		shows = turns + ", with no text that the profile takes for a prompt"
	}
	if l.Draft {
		shows += ", and the composer still holds text"
	}
	return start + ": it shows " + shows
}
