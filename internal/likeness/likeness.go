// Package likeness tells whether the text that a page shows is a certain prompt.
//
// Every letter, digit and sign of the prompt counts, and so does the space between two words.
// A page may leave out only what Markdown takes for markup, and add only a code block's label.
package likeness

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Degree is how much of a prompt a text is.
type Degree int

// The degrees, weakest first.
const (
	Other      Degree = iota // it has something that the prompt lacks, or lacks something without cause
	Incomplete               // nothing yet, or all but the blocks that pages draw late and the signs that some take for markup
	Start                    // a long start of the prompt, as a cut leaves it, but so does an edit
	Cut                      // a start of the prompt and an ellipsis
	Whole
)

// Edge stands in a shown text where an element begins or ends, which may or may not part two words.
const Edge = '\x1f'

const (
	// leastCut and leastStart are how many characters a page must show with an ellipsis, and without one.
	leastCut   = 100
	leastStart = 2000
	// labelSize is how many characters a page may put in place of a code fence.
	labelSize = 16
	// maxWays bounds the readings that are followed side by side, so that a long row of signs stays quick.
	maxWays = 64
	// firstUnspaced is where the scripts begin that put no space between words.
	firstUnspaced = 0x2e80
)

// gap is what lies before a character.
type gap uint8

const (
	joined gap = iota
	either
	spaced
)

type character struct {
	value  rune
	before gap
}

// typography undoes what renderers make of quotes and dots.
var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "…", "...")

// characters drops white space and what is invisible, and notes the gaps.
func characters(text string) []character {
	var all []character
	before := either
	for _, r := range typography.Replace(text) {
		switch {
		case r == Edge:
			before = max(before, either)
		case unicode.IsSpace(r):
			before = spaced
		case !unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			all = append(all, character{r, before})
			before = joined
		}
	}
	return all
}

func inWord(r rune) bool { return r < firstUnspaced && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

// common is how many characters at the start of the two texts agree.
func common(have, want []character) int {
	for at := range min(len(have), len(want)) {
		h, w := have[at], want[at]
		gapCounts := at > 0 && inWord(w.value) && inWord(want[at-1].value) && h.before != either && w.before != either
		if h.value != w.value || (gapCounts && h.before != w.before) {
			return at
		}
	}
	return min(len(have), len(want))
}

// Of judges a text that a page shows.
func Of(shown, prompt string) Degree {
	prompt = norm.NFC.String(prompt)
	have, want := characters(norm.NFC.String(shown)), characters(prompt)
	if len(have) == len(want) && common(have, want) == len(want) {
		return Whole
	}
	if len(have) == 0 {
		return Incomplete
	}
	pieces := piecesOf(prompt)
	whole, start := read(have, pieces, false)
	if whole {
		return Whole
	}
	if kept := withoutEllipsis(have); len(kept) >= leastCut {
		if _, cut := read(kept, pieces, false); cut {
			return Cut
		}
	}
	if start && len(have) >= leastStart {
		return Start
	}
	if early, _ := read(have, pieces, true); early {
		return Incomplete
	}
	return Other
}

// withoutEllipsis returns what precedes a closing ellipsis and a short label after it, such as "Show more". Without one it is nil.
func withoutEllipsis(have []character) []character {
	end := len(have)
	for end > 0 && len(have)-end < labelSize && unicode.IsLetter(have[end-1].value) {
		end--
	}
	for range len("...") {
		if end == 0 || have[end-1].value != '.' {
			return nil
		}
		end--
	}
	return have[:end]
}

// read reports whether the text is all of the pieces, and whether it is a start of them.
func read(have []character, pieces []piece, early bool) (whole, start bool) {
	ways := []int{0}
	for _, p := range pieces {
		var next []int
		for _, at := range ways {
			rest := have[at:]
			same := common(rest, p.text)
			start = start || same == len(rest)
			if same == len(p.text) {
				next = append(next, at+same)
			}
			if p.kind == markup || p.kind == fence || (p.kind == late && early) {
				next = append(next, at)
			}
			if len(p.drawn) > 0 && common(rest, p.drawn) == len(p.drawn) {
				next = append(next, at+len(p.drawn))
			}
			for size := 0; p.kind == fence && !early && size < min(labelSize, len(rest)) && inLabel(rest[size].value); size++ {
				next = append(next, at+size+1)
			}
		}
		slices.Sort(next)
		next = slices.Compact(next)
		ways = next[max(0, len(next)-maxWays):]
	}
	return slices.Contains(ways, len(have)), start
}

func inLabel(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("+#", r) }
