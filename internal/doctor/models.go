package doctor

import (
	"context"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
)

// Models lists what a site's model menu offers the signed-in account.
func (d *Doctor) Models(ctx context.Context, vendor string) ([]contract.Model, error) {
	profile, err := d.Sites.Load(vendor)
	if err != nil {
		return nil, err
	}
	if err := d.Browsers.Reach(ctx); err != nil {
		return nil, err
	}
	models := []contract.Model{}
	err = chrome.WithScratch(ctx, d.Browsers.Own(), profile, "", func(page *provider.Page) error {
		look, err := page.Open(ctx, profile.Home)
		if err != nil {
			return d.Sites.WithPage(ctx, page, err)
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
