package finalizer

import (
	"context"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/webai-cli/webai/internal/likeness"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// belied reports whether the turn that an older anchor has found, by its first letters alone, is another prompt.
func (w *Watcher) belied(ctx context.Context) (bool, error) {
	turn := w.look.Turn
	if turn == nil || turn.Skeleton == "" || turn.Shown == w.Session.Record().Anchor.Shown {
		return false, nil
	}
	prompt, err := w.ownPrompt(ctx)
	return prompt != "" && turn.Belies(prompt), err
}

// followRedraw moves the anchor to its prompt as the page now draws it, and reports whether it did.
func (w *Watcher) followRedraw(ctx context.Context) (bool, error) {
	inPlace := w.look.InPlace
	if inPlace.Shown == "" || inPlace.Shown == w.rejected {
		return false, nil
	}
	prompt, err := w.ownPrompt(ctx)
	if err != nil {
		return false, err
	}
	// With no text to hold it against, the id is all that there is.
	if byID := prompt == "" && inPlace.Named; !byID && !w.look.Redraws(prompt) {
		w.rejected = inPlace.Shown
		return false, nil
	}
	return true, w.Session.Update(ctx, func(r *session.Record) error {
		r.Anchor.Shown, r.Anchor.Partly = inPlace.Shown, prompt != "" && showsPart(inPlace.Skeleton, prompt)
		return nil
	})
}

// ownPrompt is the text of the anchor's prompt. It is empty for one that was adopted, or that confirms a research's plan.
func (w *Watcher) ownPrompt(ctx context.Context) (string, error) {
	if slices.Contains(w.Session.Record().Continued, planConfirmed) {
		return "", nil
	}
	return w.Session.Text(ctx, session.PromptText)
}

func showsPart(shown, prompt string) bool {
	degree := likeness.Of(shown, prompt)
	return degree == likeness.Cut || degree == likeness.Start
}

// checkRecordedPrompt says why an answer that the record has under the anchor's id cannot be taken, if that is so.
func (w *Watcher) checkRecordedPrompt(ctx context.Context, read record.Answer) (missing string, err error) {
	prompt, err := w.ownPrompt(ctx)
	checkable := prompt != "" && read.Prompt != "" && read.Research == nil && !w.Session.Record().Ledger.Has(ledger.PromptAltered)
	w.site.foreign = checkable && likeness.Of(unescaped(read.Prompt), unescaped(prompt)) != likeness.Whole
	switch {
	case w.site.foreign:
		return "it has another text for the prompt", err
	case !checkable && w.look.InPlace.Named:
		return "the page shows another text under the prompt's id", err
	}
	return "", err
}

var link = regexp.MustCompile(`\[([^\[\]]+)\]\(([^()]+)\)`)

// unescaped undoes what a composer that sends Markdown does to a prompt.
func unescaped(text string) string {
	text = strings.ReplaceAll(html.UnescapeString(text), `\`, "")
	return link.ReplaceAllStringFunc(text, func(whole string) string {
		if parts := link.FindStringSubmatch(whole); parts[1] == parts[2] {
			return parts[1]
		}
		return whole
	})
}
