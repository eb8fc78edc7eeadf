package finalizer

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/webai-cli/webai/internal/markdown"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// pageName is the file for the page's reading, where that has more text than the answer.
	pageName = "page.md"
	// maxUnread is how many unread parts of a page are named one by one.
	maxUnread = 20
)

// addShown holds the answer against all that the page shows of it. It adds the page's
// documents, tells what is still missing, and keeps the site's own forms of the answer.
// It fails for an answer that is empty all the same.
func (a *whole) addShown(layout provider.Layout, turn *provider.Turn, recorded *record.Answer, continued []string) error {
	a.contents[session.TurnText] = storedTurn(turn.HTML)
	a.contents[session.RecordText] = string(recorded.Raw)

	account := layout.Account(turn, continued)
	had := a.holdings(recorded)
	a.addDocuments(account.Documents, had)
	unread := slices.DeleteFunc(account.Unread, had.explains)
	isReport := recorded.Research != nil || turn.Research == provider.Reported
	// A page that is not finished may still show a draft, or a note that the answer replaces.
	surplus := a.Source == "record" && !isReport && turn.Marker == provider.Finished && had.words.lacks(account.Prose)
	besideText := slices.ContainsFunc(unread, func(part markdown.Unread) bool { return part.Kind == "text" })

	if strings.TrimSpace(a.text) == "" && len(a.Offers) == 0 && !surplus {
		return errors.New(strings.Join(append([]string{"the turn holds no text"}, namesOf(unread)...), "; unread: "))
	}
	for _, name := range namesOf(unread) {
		a.note(ledger.PartUnread, name)
	}
	if !surplus && !besideText {
		return nil
	}
	text, _, err := layout.Text(turn, continued)
	if err != nil {
		text = account.Prose
	}
	if strings.TrimSpace(a.text) == "" && len(a.Offers) == 0 {
		a.text, a.Source = text, "page"
		a.note(ledger.RecordUnavailable, "it has no text for this answer")
		return err
	}
	if surplus {
		a.note(ledger.PartUnread, "text that the page shows and the record lacks; it is kept in "+pageName)
	}
	a.Offers = append(a.Offers, session.Offer{Kind: session.Transcript, Name: pageName, Text: a.keep(strings.TrimSpace(text+"\n\n"+account.Beside) + "\n")})
	return nil
}

// unrecordedFiles are the files that the page shows and the record does not know of.
func unrecordedFiles(layout provider.Layout, turn *provider.Turn, recorded []record.File) []session.Offer {
	shown := layout.Files(turn)
	// A canvas, a widget or a draft has no file's card, unless one bears its name.
	carded := slices.DeleteFunc(slices.Clone(recorded), func(file record.File) bool {
		named := func(offer session.Offer) bool { return recordedAs([]record.File{file}, offer) }
		return file.Content != nil && file.Path == "" && !slices.ContainsFunc(shown, named)
	})
	if len(shown) <= len(carded) {
		return nil
	}
	return slices.DeleteFunc(shown, func(offer session.Offer) bool {
		// A link that has only a label may well lead to a recorded file.
		labelOnly := offer.Card == 0 && offer.Path == "" && offer.URL == ""
		return recordedAs(carded, offer) || (labelOnly && len(carded) > 0)
	})
}

func namesOf(unread []markdown.Unread) []string {
	var names []string
	for at, part := range unread {
		if len(names) == maxUnread {
			return append(names, fmt.Sprintf("%d more parts", len(unread)-at))
		}
		if !slices.Contains(names, part.String()) {
			names = append(names, part.String())
		}
	}
	return names
}

func (a *whole) addDocuments(shown []provider.ShownDocument, had *holdings) {
	for _, document := range shown {
		offer := session.Offer{Kind: session.File, Name: document.Name}
		switch {
		case document.Card > 0 && had.documents < len(shown):
			offer.Card, offer.Document = document.Card, true
		case document.Card == 0 && !had.words.has(document.Text):
			offer.Text = a.keep(document.Text)
		default:
			continue
		}
		a.Offers = append(a.Offers, offer)
	}
}

// holdings is what the record gave, which may be the source of what the page only draws.
type holdings struct {
	words     wording
	text      string
	names     []string // of its files, without their endings
	documents int      // its files that came with their content, and have explained no part yet
	images    bool
}

func (a *whole) holdings(recorded *record.Answer) *holdings {
	had := &holdings{images: len(recorded.Images) > 0}
	var texts []string
	if a.Source == "record" {
		texts = append([]string{a.text}, a.rivals...)
	}
	for _, file := range recorded.Files {
		had.names = append(had.names, strings.TrimSuffix(file.Name, path.Ext(file.Name)))
		if file.Content != nil {
			had.documents++
			texts = append(texts, string(file.Content))
		}
	}
	had.text = strings.Join(texts, "\n")
	had.words = wordingOf(had.text)
	return had
}

// explains reports whether the record gave what a part of the page stands for.
func (h *holdings) explains(part markdown.Unread) bool {
	switch part.Kind {
	case "diagram", "svg":
		return strings.Contains(h.text, "```mermaid") || strings.Contains(h.text, "<svg")
	case "img":
		return h.images
	case "iframe", "document":
		h.documents--
		return h.documents >= 0
	case "text", "button", "textarea", "input":
		shown := wordingOf(part.Text)
		isCard := func(name string) bool { return shown.has(name) && !wordingOf(name).lacks(part.Text) }
		return h.words.has(part.Text) || slices.ContainsFunc(h.names, isCard)
	}
	return false
}
