package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const screenshotTime = 3 * time.Second

// Models lists what a site's model menu offers the signed-in account.
func (c *Engine) Models(ctx context.Context, vendor string) ([]contract.Model, error) {
	profile, err := c.Profile(vendor)
	if err != nil {
		return nil, err
	}
	if err := c.reach(ctx); err != nil {
		return nil, err
	}
	models := []contract.Model{}
	err = c.own().withScratch(ctx, profile, "", func(page *provider.Page) error {
		look, err := page.Open(ctx, profile.Home)
		if ledger.Is(err, ledger.LayoutUnknown) {
			return c.keepPage(ctx, page, err)
		} else if err != nil {
			return err
		}
		offered, err := page.Models(ctx, look)
		models = append(models, offered...)
		return err
	})
	if err != nil {
		return nil, ledger.ErrorOf(err, ledger.Unreachable)
	}
	return models, nil
}

// savePage writes the page's HTML and a screenshot to the home folder, and returns the paths of those that it could.
func (c *Engine) savePage(ctx context.Context, page *provider.Page) (htmlPath, imagePath string) {
	stem := filepath.Join(c.config.Home, "pages", page.Profile.Name+"-"+wall().Format("20060102-150405.000"))
	write := func(path string, data []byte, err error) string {
		if err == nil {
			_, err = safefile.Write(path, func(w io.Writer) error { _, err := w.Write(data); return err })
		}
		if err != nil {
			return ""
		}
		return path
	}
	ctx, cancel := context.WithTimeout(ctx, screenshotTime)
	defer cancel()
	html, err := page.HTML(ctx)
	htmlPath = write(stem+".html", []byte(html), err)
	image, err := page.Screenshot(ctx)
	return htmlPath, write(stem+".png", image, err)
}

// keepPage adds to an error the page that it is about, from which the profile can be mended.
func (c *Engine) keepPage(ctx context.Context, page *provider.Page, err error) error {
	failure := ledger.ErrorOf(err, ledger.LayoutUnknown)
	if htmlPath, imagePath := c.savePage(ctx, page); htmlPath != "" {
		return failure.With("page", htmlPath).With("screenshot", imagePath).Hint("See which selectors fail: webai profile check --vendor VENDOR --page %s", htmlPath)
	}
	return failure
}

// ReadPage reads the last answer of a saved page, or of a saved record, with a site's
// profile. For a page it uses a headless Chrome of its own, which runs no script of the page and reaches no network.
func (c *Engine) ReadPage(ctx context.Context, vendor, path string) (contract.PageReading, error) {
	reading := contract.PageReading{Files: []string{}, Images: []string{}, Selectors: []contract.SelectorMatch{}}
	profile, err := c.Profile(vendor)
	if err != nil {
		return reading, err
	}
	data, err := os.ReadFile(path)
	var html string
	if err == nil {
		html, err = textfile.Decode(data)
	}
	if err != nil {
		return reading, ledger.Fail(ledger.Invalid, "--page: %w", err)
	}
	if reading.Vendor = profile.Name; strings.EqualFold(filepath.Ext(path), ".json") {
		err = readRecord(&reading, profile, path, html)
		return reading, err
	}
	err = c.withBlankChrome(ctx, profile, func(page *provider.Page) error {
		if err := page.Show(ctx, html); err != nil {
			return err
		}
		look, err := page.Look(ctx, provider.Watch{Anchor: &session.Anchor{Latest: true}, WithText: true})
		if err == nil {
			reading.Selectors, err = page.Matches(ctx)
		}
		if reading.Layout, reading.Turns, reading.Wall = look.Layout, look.Turns, string(look.Wall); err != nil {
			return err
		} else if look.Layout == "" {
			return ledger.Fail(ledger.LayoutUnknown, "%s matches no known layout of %s", path, profile.Title).Hint("Mend the selectors in %s.", filepath.Join(c.profileDir(), profile.Name+".toml"))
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
	for _, image := range answer.Images {
		r.Images = append(r.Images, cmp.Or(image.URL, image.ID))
	}
	return nil
}

func (c *Engine) withBlankChrome(ctx context.Context, profile *provider.Profile, use func(*provider.Page) error) (err error) {
	chrome, err := cdp.FindChrome(c.config.Chrome)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "webai-page-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	offline := []string{"--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"}
	process, err := cdp.Launch(ctx, cdp.LaunchOptions{Chrome: chrome, Profile: folder, Headless: true, Args: offline})
	if err != nil {
		return err
	}
	defer process.Kill()
	endpoint, err := cdp.ParseEndpoint(folder)
	browser := cdp.NewBrowser(endpoint)
	defer browser.Close()
	target, openErr := browser.Open(ctx, "about:blank")
	if err := errors.Join(err, openErr); err != nil {
		return err
	}
	page, err := provider.Attach(ctx, browser, target, profile)
	if err != nil {
		return err
	}
	return use(page)
}
