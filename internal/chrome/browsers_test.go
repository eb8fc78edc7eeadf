package chrome

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/lease"
)

func TestASweepAsksForConsentOnlyWithATabToClose(t *testing.T) {
	fresh := lease.Lease{ID: "A", State: lease.Pooled, Since: time.Now()}
	old := lease.Lease{ID: "A", State: lease.Pooled, Since: time.Now().Add(-2 * time.Hour)}
	for name, c := range map[string]struct {
		asksConsent bool
		leases      []lease.Lease
		want        bool
	}{
		"no leases":               {false, nil, false},
		"a fresh one":             {false, []lease.Lease{fresh}, true},
		"a fresh one, and dialog": {true, []lease.Lease{fresh}, false},
		"an old one, and dialog":  {true, []lease.Lease{old}, true},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path != "/json/version":
				t.Errorf("%s: it connected to find out", name)
			case c.asksConsent:
				http.NotFound(w, r)
			default:
				_, _ = fmt.Fprint(w, `{"webSocketDebuggerUrl":"ws://127.0.0.1/devtools/browser/run"}`)
			}
		}))
		limits := contract.TabLimits{Pool: 1, PoolPerVendor: 1, PoolTTL: contract.Duration(time.Hour)}
		config := contract.Config{Home: t.TempDir(), CDP: contract.Endpoint(server.URL), Tabs: limits}
		b, err := New(config, store.SQLite(filepath.Join(config.Home, "webai.db")), sites.Sites{})
		if err != nil || b.WorthSweeping(t.Context(), c.leases) != c.want {
			t.Errorf("%s: want %t; %v", name, c.want, err)
		}
		server.Close()
	}
}
