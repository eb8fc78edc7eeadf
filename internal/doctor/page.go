package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

// ReadPage reads the last answer of a saved page, or of a saved record, with a site's
// profile. For a page it uses a headless Chrome of its own, which runs no script of the page and reaches no network.
func (d *Doctor) ReadPage(ctx context.Context, vendor, path, encoding string) (contract.PageReading, error) {
	reading := contract.PageReading{Files: []string{}, Images: []string{}, Warnings: []string{}, Selectors: []contract.SelectorMatch{}}
	profile, err := d.Sites.Load(vendor)
	if err != nil {
		return reading, err
	}
	data, err := os.ReadFile(path)
	var html string
	if err == nil {
		html, err = textfile.Encoding(encoding).Decode(data)
	}
	if err != nil {
		return reading, ledger.Fail(ledger.Invalid, "--page: %w", err)
	}
	reading.Vendor = profile.Name
	if strings.EqualFold(filepath.Ext(path), ".json") {
		err = readRecord(&reading, profile, path, html)
		return reading, err
	}
	err = chrome.WithOffline(ctx, d.Config.Chrome, profile, func(page *provider.Page) error {
		if err := page.Show(ctx, html); err != nil {
			return err
		}
		look, err := page.Look(ctx, provider.Watch{Anchor: &session.Anchor{Latest: true}, WithText: true})
		if err == nil {
			reading.Selectors, err = page.Matches(ctx)
		}
		reading.Layout, reading.Turns, reading.Wall = look.Layout, look.Turns, string(look.Wall)
		if err != nil {
			return err
		}
		if look.Layout == "" {
			return ledger.Fail(ledger.LayoutUnknown, "%s matches no known layout of %s", path, profile.Title).Hint("Mend the selectors in %s.", d.Sites.File(profile.Name))
		}
		return readTurn(&reading, profile.Layouts[look.Layout], look.Turn)
	})
	if err != nil {
		return reading, ledger.ErrorOf(err, ledger.Unreachable)
	}
	return reading, nil
}

func readTurn(r *contract.PageReading, layout provider.Layout, turn *provider.Turn) (err error) {
	if turn == nil {
		return nil
	}
	r.Finished = turn.Marker == provider.Finished && (turn.Research == provider.NoResearch || turn.Research == provider.Reported)
	for _, offer := range layout.Files(turn) {
		r.Files = append(r.Files, offer.Name)
	}
	for _, offer := range layout.Images(turn) {
		r.Images = append(r.Images, offer.URL)
	}
	account := layout.Account(turn, nil)
	for _, document := range account.Documents {
		r.Files = append(r.Files, document.Name)
	}
	for _, part := range account.Unread {
		r.Warnings = append(r.Warnings, ledger.Warning(ledger.PartUnread, part.String()))
	}
	if r.AnswerText, _, err = layout.Text(turn, nil); err == nil && turn.Research == provider.Reported {
		r.Report, err = layout.ReportText(turn.Report)
	}
	if err != nil {
		return ledger.Fail(ledger.Invalid, "the last answer cannot be read: %w", err)
	}
	return nil
}

func readRecord(r *contract.PageReading, profile *provider.Profile, path, text string) error {
	answer, err := record.ParseSaved(profile.API.Record.Format, []byte(text))
	if err != nil {
		return ledger.Fail(ledger.Invalid, "%s is not read as a record of %s: %w", path, profile.Title, err).Hint("Check --vendor, or save the page as HTML.")
	}
	r.Layout, r.Finished, r.AnswerText = "record", answer.Status == record.Finished, answer.Text
	for _, file := range answer.Files {
		r.Files = append(r.Files, file.Name)
	}
	for _, part := range answer.Unread {
		r.Warnings = append(r.Warnings, ledger.Warning(ledger.PartUnread, part))
	}
	for _, image := range answer.Images {
		r.Images = append(r.Images, cmp.Or(image.URL, image.ID))
	}
	return nil
}
