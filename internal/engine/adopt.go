package engine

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
	"github.com/webai-cli/webai/internal/doctor"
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

// Adopt finalizes the latest answer of a conversation that the user started, in
// a tab of its own. It sends nothing. Of the request it takes URL, Vendor, Label and the timeouts.
func (e *Engine) Adopt(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	profile, err := e.Sites.OfConversation(request.URL, request.Vendor)
	if err = cmp.Or(err, names.Check(request.Label), options.Check()); err != nil {
		return e.Failure(err)
	}
	r := e.newSession(profile, session.Sent, options)
	r.URL, r.Title, r.Options.Label = request.URL, request.URL, request.Label
	r.Anchor = session.Anchor{Latest: true}
	r.Clock.Budget = cmp.Or(request.Timeout, r.Clock.Budget)
	r.Clock.Idle = cmp.Or(request.IdleTimeout, r.Clock.Idle)
	r.Clock.Start(clock.Now())
	e.takeClaim(r)
	if _, err = e.store.DB(ctx); err == nil {
		err = e.Browsers.Reach(ctx)
	}
	if err == nil {
		_, err = e.store.Create(ctx, r, nil)
	}
	if err != nil {
		return e.Failure(err)
	}
	return e.drive(ctx, r, creator, session.State.Final, options)
}
