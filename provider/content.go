package provider

import (
	"cmp"
	"context"
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/webai-cli/webai/internal/markdown"
	"github.com/webai-cli/webai/session"
)

// answerParts leaves out the progress notes of a turn.
func (l Layout) answerParts(turn *Turn, continued []string) []Part {
	parts := turn.Parts
	switch {
	case turn.Candidates > 1 && len(parts) > 1:
		return parts[len(parts)-min(turn.Candidates, len(parts)):]
	case l.NotesFirst && len(parts) > 1:
		notes := slices.IndexFunc(parts, func(part Part) bool { return slices.Contains(continued, part.ID) })
		if notes < 0 {
			notes = len(parts) - 1
		}
		return parts[notes:]
	}
	return parts
}

// Text turns the HTML of a look into the answer's Markdown, and that of any rival
// candidates. continued names the parts after which Continue was pressed.
func (l Layout) Text(turn *Turn, continued []string) (answer string, rivals []string, err error) {
	parts := l.answerParts(turn, continued)
	texts := make([]string, len(parts))
	for at, part := range parts {
		if texts[at], err = markdown.FromHTML(part.HTML, l.Markdown); err != nil {
			return "", nil, err
		}
	}
	if turn.Candidates > 1 && len(texts) > 1 {
		return texts[0], texts[1:], nil
	}
	var joined strings.Builder
	for at, text := range texts {
		if text != "" && joined.Len() > 0 && !cutInMidSentence(parts[at-1], parts[at], texts[at-1], continued) {
			joined.WriteString("\n\n")
		}
		joined.WriteString(text)
	}
	return joined.String(), nil, nil
}

// cutInMidSentence guesses, for the page does not keep the white space at a cut.
func cutInMidSentence(cut, next Part, text string, continued []string) bool {
	return cut.ID != next.ID && slices.Contains(continued, cut.ID) && strings.TrimRight(text, ".!?:`|") == text
}

// Files lists the files that the page shows in a turn, once each.
func (l Layout) Files(turn *Turn) []session.Offer {
	var offers []session.Offer
	for at, file := range turn.Files {
		earlier := turn.Files[:at]
		if l.FilePanel == "" && slices.Contains(earlier, file) {
			continue
		}
		// A row under the text has only a label, and may repeat a file that the text names.
		if l.FileDir != "" && file.Name == "" && path.Ext(file.Label) != "" {
			if slices.ContainsFunc(turn.Files, func(other FileMark) bool { return other.Name == file.Label }) {
				continue
			}
			file.Name = file.Label
		}
		offer := session.Offer{Kind: session.File, Name: cmp.Or(file.Name, file.Label), MessageID: file.MessageID}
		namesake := slices.ContainsFunc(earlier, func(other FileMark) bool { return cmp.Or(other.Name, other.Label) == file.Name })
		switch sandboxed, ok := strings.CutPrefix(file.URL, "sandbox:"); {
		case ok:
			offer.Path, offer.Name = sandboxed, path.Base(sandboxed)
		case file.URL != "":
			offer.URL = file.URL
		case l.FileDir != "" && file.Name != "" && !namesake:
			offer.Path, offer.Guessed = l.FileDir+file.Name, true
		case l.FilePanel != "":
			offer.Card = at + 1
			if path.Ext(offer.Name) != ".md" {
				offer.Name += ".md"
			}
		}
		offers = append(offers, offer)
	}
	return offers
}

// Images lists the generated images that the page shows in a turn, at full size and once each.
func (l Layout) Images(turn *Turn) []session.Offer {
	var offers []session.Offer
	size, err := regexp.Compile(l.ImageSize)
	for _, address := range turn.Images {
		if l.ImageSize != "" && err == nil {
			address = size.ReplaceAllLiteralString(address, l.ImageFull)
		}
		if offer := (session.Offer{Kind: session.Image, URL: address}); !slices.Contains(offers, offer) {
			offers = append(offers, offer)
		}
	}
	return offers
}

// layoutAt returns the layout of the page once it shows the anchor's turn.
func (p *Page) layoutAt(ctx context.Context, anchor session.Anchor) (Layout, error) {
	look, err := p.Look(ctx, Watch{Anchor: &anchor})
	if err == nil && look.Turn == nil {
		look, err = p.Look(ctx, Watch{Anchor: &anchor, After: look, Wait: lookMargin})
	}
	return p.Profile.Layouts[look.Layout], err
}

// ReadCard opens a file's card in the anchor's answer, and returns what its panel shows as Markdown.
func (p *Page) ReadCard(ctx context.Context, anchor session.Anchor, card int) (string, error) {
	layout, err := p.layoutAt(ctx, anchor)
	var html string
	if err == nil {
		err = p.call(ctx, "openCard", args{"anchor": anchor, "card": card}, &html)
	}
	if err != nil || html == "" {
		return "", cmp.Or(err, ErrNoWay)
	}
	return markdown.FromHTML(html, layout.Markdown)
}

// CopyImage returns what the page shows of the image with the address, as a PNG.
func (p *Page) CopyImage(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, lookMargin)
	defer cancel()
	var data string
	if err := p.call(ctx, "copyImage", args{"url": address}, &data); err != nil {
		return nil, err
	}
	encoded, drawn := strings.CutPrefix(data, "data:image/png;base64,")
	if !drawn {
		return nil, ErrNoWay
	}
	return base64.StdEncoding.DecodeString(encoded)
}
