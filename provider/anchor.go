package provider

import (
	"slices"
	"strings"
	"unicode"

	"github.com/webai-cli/webai/internal/likeness"
	"github.com/webai-cli/webai/session"
)

// Recognizes reports whether a look shows the prompt that was submitted with
// the anchor. known is the conversation's URL, if it had one by then.
func (p *Profile) Recognizes(look Look, anchor session.Anchor, known, prompt string) bool {
	if look.Turn == nil {
		return false
	}
	named := anchor.PromptID != "" && look.Turn.PromptID == anchor.PromptID
	if !named && known == "" && !p.grewFrom(look.Since) {
		return false // An older conversation may begin with the same words.
	}
	if anchor.Shown != "" {
		return !look.Turn.Belies(prompt)
	}
	switch likeness.Of(look.Turn.Skeleton, prompt) {
	case likeness.Whole, likeness.Cut, likeness.Start:
		return true
	case likeness.Incomplete:
		// Only the page in which it was typed vouches for a prompt that lacks a block.
		return named || (look.Since != nil && len(letters(look.Turn.Skeleton)) > 0)
	case likeness.Other:
	}
	return false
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

func letters(text string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// Pin returns the anchor with what the turn adds to it. Ids are taken only once
// the answer has begun, since sites show passing ones before that.
func Pin(anchor session.Anchor, turn *Turn) session.Anchor {
	if anchor.Latest || turn.Moved {
		anchor = session.Anchor{Before: turn.Before, PromptID: turn.PromptID, AnswerID: turn.AnswerID, Entry: anchor.Entry}
	}
	anchor.Shown, anchor.Opening = turn.Shown, ""
	if turn.Marker == Finished {
		anchor.Opening = turn.Opening
	}
	if len(turn.Parts) > 0 || turn.Marker != Writing {
		anchor.PromptID, anchor.AnswerID = turn.PromptID, turn.AnswerID
	}
	return anchor
}
