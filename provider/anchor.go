package provider

import (
	"slices"
	"strings"
	"unicode"

	"github.com/webai-cli/webai/session"
)

// shownEnough is how much of a long prompt a page must show; some cut it.
const shownEnough = 2000

// Recognizes reports whether a look shows the prompt that was submitted with
// the anchor. known is the conversation's URL, if it had one by then.
func (p *Profile) Recognizes(look Look, anchor session.Anchor, known, prompt string) bool {
	if look.Turn == nil {
		return false
	}
	if anchor.PromptID != "" && look.Turn.PromptID == anchor.PromptID {
		return true
	}
	if known == "" && !p.grewFrom(look.Since) {
		return false // An older conversation may begin with the same words.
	}
	return anchor.Shown != "" || resembles(look.Turn.Skeleton, prompt)
}

// grewFrom reports whether the tab has been in one conversation at most since the submit.
func (p *Profile) grewFrom(urls []string) bool {
	var ids []string
	for _, url := range urls {
		if _, id := p.Locate(url); id != "" {
			ids = append(ids, id)
		}
	}
	return len(urls) > 0 && len(slices.Compact(ids)) <= 1
}

// resembles reports whether the letters and digits that a page shows can be the
// prompt's. Rendering Markdown drops some, such as link targets and list
// numbers, and adds a few, such as the label of a code block.
func resembles(shown, prompt string) bool {
	have, want := letters(shown), letters(prompt)
	cut := len(have) >= shownEnough && len(have) < len(want)
	if slices.Equal(have, want) || (cut && slices.Equal(have[:shownEnough], want[:shownEnough])) {
		return true
	}
	if !strings.ContainsAny(prompt, "`[<&$\n") && !unicode.IsDigit([]rune(strings.TrimSpace(prompt) + " ")[0]) {
		return false // Nothing in it renders as other letters.
	}
	have = have[:min(len(have), shownEnough)]
	want = want[:min(len(want), 2*shownEnough)]
	common := commonLength(have, want)
	added := 12 * strings.Count(prompt, "```")
	return len(have)-common <= added && 4*common >= min(len(want), shownEnough)
}

func letters(text string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// commonLength is the length of the longest common subsequence.
func commonLength(a, b []rune) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			best := max(row[j], row[j+1])
			if x == y {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return row[len(b)]
}

// Pin returns the anchor with what the turn adds to it. Ids are taken only once
// the answer has begun, since sites show passing ones before that.
func Pin(anchor session.Anchor, turn *Turn) session.Anchor {
	if anchor.Latest || turn.Moved {
		anchor = session.Anchor{Before: turn.Before, PromptID: turn.PromptID, AnswerID: turn.AnswerID, Entry: anchor.Entry}
	}
	anchor.Shown = turn.Shown
	if len(turn.Parts) > 0 || turn.Marker != Writing {
		anchor.PromptID, anchor.AnswerID = turn.PromptID, turn.AnswerID
	}
	return anchor
}
