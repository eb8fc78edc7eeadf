package provider

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/webai-cli/webai/internal/likeness"
	"github.com/webai-cli/webai/ledger"
)

// hashedLetters is how many letters of a prompt the hash of an older anchor covers.
const hashedLetters = 8000

// Redrawn is a prompt that stands where the anchor's did, with another text than that had.
type Redrawn struct {
	Shown, Skeleton string // as in Turn
	Named           bool   // it has the anchor's id
}

// Redraws reports whether what stands in the anchor's place is the prompt, as after a code block was drawn late.
// It is stricter than a first recognition, since a prompt that the user has edited stands there too.
func (l Look) Redraws(prompt string) bool {
	return l.InPlace.Shown != "" && likeness.Of(l.InPlace.Skeleton, prompt) >= likeness.Cut
}

// Belies reports whether a turn that an older anchor found by its first letters is another prompt in the rest, or in its signs.
// Where even those letters are not the prompt's, the page never showed it faithfully, and the hash is all that there is.
func (t *Turn) Belies(prompt string) bool {
	if t.Skeleton == "" || t.Moved {
		return false
	}
	have, want := letters(t.Skeleton), letters(prompt)
	faithful := slices.Equal(have[:min(len(have), hashedLetters)], want[:min(len(want), hashedLetters)])
	return faithful && likeness.Of(t.Skeleton, prompt) == likeness.Other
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
