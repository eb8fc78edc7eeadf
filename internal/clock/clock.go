// Package clock tells the time as sessions store it, and waits.
package clock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/doctor"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/notify"
	"github.com/webai-cli/webai/internal/proc"
	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/internal/textfile"
)

// Now is the present by a session's clocks.
func Now() session.Instant {
	boot, awake := proc.Awake()
	return session.Instant{Wall: Wall(), Boot: boot, Awake: awake}
}

// Wall is without Go's monotonic reading, so that it compares the same before and after it is stored.
func Wall() time.Time { return time.Now().UTC().Round(0) }

// Sleep returns after the pause, or with the cause of the context's end.
func Sleep(ctx context.Context, pause time.Duration) error {
	return Await(ctx, nil, pause)
}

// Await is Sleep that also returns when the signal is closed.
func Await(ctx context.Context, signal <-chan struct{}, pause time.Duration) error {
	select {
	case <-signal:
	case <-time.After(pause):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}
