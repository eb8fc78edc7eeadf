package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"sync/atomic"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"database/sql"
	"encoding/json"
	"encoding/hex"
	"crypto/sha256"
	"crypto/rand"
	"net/url"

	"github.com/gofrs/flock"
	"github.com/hashicorp/go-multierror"
	"github.com/oklog/ulid/v2"
	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/monitor"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
	"github.com/webai-cli/webai/internal/agbrowse"
	"github.com/webai-cli/webai/internal/artifact"
	"github.com/webai-cli/webai/internal/blob"
	"github.com/webai-cli/webai/internal/catalog"
	"github.com/webai-cli/webai/internal/chrome"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/failures"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/internal/textfile"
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

