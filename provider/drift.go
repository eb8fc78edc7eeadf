package provider

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/webai-cli/webai/session"
)

// openingSize is how many of a prompt's letters are looked for in a page whose prompts the profile does not find.
const openingSize = 24

// Drift is how a page stands to its profile at one moment. A page that is still
// being drawn contradicts it too, so only a Drift that stays the same counts.
type Drift struct {
	Layout string
	// Fields are those of the layout that the page contradicts.
	Fields []string
	// Checked are those that it bears out.
	Checked []string
	// Print changes when the part of the page changes that Fields was judged by.
	Print string
	// Plain says that no further drawing can explain it: the answer is marked as finished.
	Plain bool
}

// driftFacts are what drift.js reports.
type driftFacts struct {
	Look
	Prompts, Answers, Bodies, Sends int
	ShowsPrompt                     bool // the prompt's words are in the page, though no prompt matches
	NamedStop                       bool // a button in the form is called Stop

	// Of the anchor's turn.
	Answered                        bool
	AnswerSize, BodySize, SizeAfter int
	Offers                          int
	SaysWriting, OthersFinished     bool
}

// Drift holds the page against the profile. The prompt is the anchor's text; an
// anchor of the latest turn needs none, and says that the page is of a conversation.
func (p *Page) Drift(ctx context.Context, anchor session.Anchor, prompt string) (Drift, error) {
	ctx, cancel := context.WithTimeout(ctx, lookMargin)
	defer cancel()
	var facts driftFacts
	if err := p.call(ctx, "driftFacts", args{"anchor": anchor, "opening": firstLetters(prompt)}, &facts); err != nil {
		return Drift{}, err
	}
	place, _ := p.Profile.Locate(facts.URL)
	if !facts.Loaded || facts.Wall != NoWall || place == Nowhere || place == SignIn || place == Elsewhere {
		return Drift{}, nil
	}
	layout := p.Profile.Layouts[facts.Layout]
	drift := Drift{Layout: facts.Layout, Checked: facts.checked(layout)}
	drift.Fields = facts.contradicted(layout, anchor.Latest)
	if p.Profile.Conversation != "" && place == OnSite && facts.Turn != nil && facts.Turn.Marker == Finished {
		drift.Fields = append(drift.Fields, "conversation")
	} else {
		drift.Plain = facts.Turn != nil && facts.Turn.Marker == Finished
	}
	drift.Print = fmt.Sprint(facts.URL, drift.Fields, facts.AnswerSize, facts.BodySize, facts.SizeAfter)
	return drift, nil
}

// firstLetters is the start of a prompt's first line, as the page's script reads text.
func firstLetters(prompt string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(prompt), "\n")
	var kept []rune
	for _, r := range line {
		if len(kept) < openingSize && (unicode.IsLetter(r) || unicode.IsNumber(r)) {
			kept = append(kept, r)
		}
	}
	return string(kept)
}

// contradicted names the fields that match nothing although the page shows what they stand for.
func (f driftFacts) contradicted(layout Layout, conversation bool) []string {
	var fields []string
	if !f.Composer && (f.Layout == "" || conversation) && !f.Busy {
		fields = append(fields, "composer")
	}
	if f.Draft && layout.Send != "" && f.Sends == 0 && !f.Busy && !f.NamedStop {
		fields = append(fields, "send")
	}
	if f.Prompts == 0 && (f.ShowsPrompt || conversation) {
		fields = append(fields, "prompt")
	}
	if f.Turn == nil {
		if f.Answers == 0 && (conversation || (f.Prompts == 0 && f.Bodies > 0)) {
			fields = append(fields, "answer")
		}
		return fields
	}
	return append(fields, f.contradictedInTurn(layout, conversation)...)
}

func (f driftFacts) contradictedInTurn(layout Layout, conversation bool) []string {
	turn := f.Turn
	troubled := f.Signs.Kind != "" || f.Signs.Stopped || f.Signs.Broken != ""
	waits := turn.Question != "" || turn.CanContinue || turn.Research != NoResearch
	switch {
	case (f.Busy && turn.Last) || troubled || waits || turn.Marker == Cancelled:
		return nil
	case f.NamedStop && turn.Marker == Writing && layout.Stop != "":
		return []string{"stop"}
	case f.NamedStop && turn.Marker == Writing, f.SaysWriting:
		return nil
	case !f.Answered && f.SizeAfter > 0 && (f.Answers == 0 || !turn.Last):
		return []string{"answer"}
	case f.AnswerSize == 0 || (turn.Marker == Failed && !layout.FinishedWhenIdle):
		return nil
	}
	var fields []string
	if f.BodySize == 0 && f.Offers == 0 {
		fields = append(fields, "body")
	}
	switch {
	case turn.Marker != Writing:
	case layout.Finished != "" && !f.OthersFinished:
		fields = append(fields, "finished")
	case layout.Finished == "" && layout.Stop != "" && !conversation:
		fields = append(fields, "stop") // The answer was written, and the page was never seen busy.
	case layout.Finished == "" && !conversation:
		fields = append(fields, "busy")
	}
	return fields
}

// checked names the fields that match what they stand for.
func (f driftFacts) checked(layout Layout) []string {
	var fields []string
	for _, field := range []struct {
		name  string
		found bool
	}{
		{"composer", f.Composer},
		{"send", f.Sends > 0},
		{"stop", f.Busy && layout.Stop != ""},
		{"prompt", f.Prompts > 0},
		{"answer", f.Answers > 0},
		{"body", f.BodySize > 0},
		{"finished", layout.Finished != "" && (f.OthersFinished || (f.Turn != nil && f.Turn.Marker == Finished))},
	} {
		if field.found {
			fields = append(fields, field.name)
		}
	}
	return fields
}
