package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/webai-cli/webai/internal/markdown"
)

// Account is all that a turn shows, part by part.
type Account struct {
	// Prose is the Markdown of its bodies without their citations, to hold against a record.
	Prose string
	// Beside is the Markdown of the unread parts outside its bodies that have a text.
	Beside    string
	Documents []ShownDocument
	Unread    []markdown.Unread
}

// ShownDocument is a document with its text, or with the number by which ReadDocument opens it.
type ShownDocument struct {
	Name, Text string
	Card       int
}

// Account goes through a turn. Each thing that it draws is in its text, is a file, an image
// or a document, is listed by the layout as no part of the answer, or is unread.
func (l Layout) Account(turn *Turn, continued []string) Account {
	var account Account
	uncited := l.Markdown
	uncited.Drop = append(slices.Clone(uncited.Drop), uncited.Citation)
	bodies := slices.Clone(turn.Report.Pages)
	for _, part := range l.answerParts(turn, continued) {
		bodies = append(bodies, part.HTML)
	}
	for _, body := range bodies {
		// A body that cannot be read is Text's error, and no loss where the record has the text.
		reading, _ := markdown.Read(body, uncited)
		account.Prose += reading.Text + "\n\n"
		account.Unread = append(account.Unread, reading.Unread...)
	}
	if turn.Research == NoResearch || turn.Research == Asked {
		for at, mark := range turn.Documents {
			l.addDocument(&account, mark, at+1)
		}
	}
	beside, err := markdown.ReadBeside(turn.Beside, l.Markdown)
	if err != nil {
		beside.Unread = []markdown.Unread{{Kind: "markup", Text: err.Error()}}
	}
	account.Beside = beside.Text
	account.Unread = append(account.Unread, beside.Unread...)
	return account
}

func (l Layout) addDocument(account *Account, mark DocumentMark, card int) {
	name := strings.TrimSuffix(cmp.Or(mark.Title, "document"), ".md") + ".md"
	if l.Document.Panel != "" {
		account.Documents = append(account.Documents, ShownDocument{Name: name, Card: card})
		return
	}
	reading, err := markdown.Read(mark.HTML, l.Markdown)
	account.Unread = append(account.Unread, reading.Unread...)
	if err != nil || reading.Text == "" {
		account.Unread = append(account.Unread, markdown.Unread{Kind: "document", Text: mark.Title})
		return
	}
	account.Documents = append(account.Documents, ShownDocument{Name: name, Text: reading.Text + "\n"})
}
