package blob

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/webai-cli/webai/ledger"
)

const partSize = 16 << 20

// startBucket serves the bucket "answers", also under /gateway, and fails every third request in passing.
// It refuses a request that is not signed with the key, or that is too large for one part.
func startBucket(t *testing.T, key string) (endpoint string) {
	t.Setenv("AWS_ACCESS_KEY_ID", "test-key")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test-secret")
	backend := s3mem.New()
	if err := backend.CreateBucket("answers"); err != nil {
		t.Fatal(err)
	}
	var requests atomic.Int64
	fake := gofakes3.New(backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case requests.Add(1)%3 == 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		case !strings.Contains(r.Header.Get("Authorization"), "Credential="+key+"/"), r.ContentLength > partSize:
			w.WriteHeader(http.StatusForbidden)
		case strings.HasPrefix(r.URL.Path, "/gateway/"):
			http.StripPrefix("/gateway", fake).ServeHTTP(w, r)
		default:
			fake.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func folderURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func TestFilesAreKeptAndDeletedByPrefix(t *testing.T) {
	endpoint := startBucket(t, "test-key")
	for name, address := range map[string]string{
		"folder":               folderURL(t.TempDir()),
		"bucket":               "s3://answers/team?endpoint=" + endpoint,
		"endpoint with a path": "s3://answers/other?endpoint=" + endpoint + "/gateway/",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			storage, err := Open(t.Context(), address)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{"sessions/A/1/résumé 50% +(1)&#.txt": "one", "sessions/A/1/empty": "", "sessions/AB/1/other": "\x00\xff"}
			files["sessions/A/1/large"] = strings.Repeat("x", partSize) + "end"
			for key, content := range files {
				if err := storage.Put(t.Context(), key, strings.NewReader(content)); err != nil {
					t.Fatal(err)
				}
				var got strings.Builder
				if err := storage.Get(t.Context(), key, &got); err != nil || got.String() != content {
					t.Errorf("%s has %.80q, %v", key, &got, err)
				}
			}
			if err := storage.Delete(t.Context(), "sessions/A/"); err != nil {
				t.Fatal(err)
			}
			for key := range files {
				if err := storage.Get(t.Context(), key, new(strings.Builder)); (err == nil) != strings.HasPrefix(key, "sessions/AB/") {
					t.Errorf("after the delete, %s gives %v", key, err)
				}
			}
		})
	}
}

func TestStorageThatCannotWorkIsRefused(t *testing.T) {
	endpoint := startBucket(t, "test-key")
	for address, code := range map[string]ledger.Code{
		"/no/scheme": ledger.Invalid, folderURL(filepath.Join(t.TempDir(), "unmounted")): ledger.Invalid,
		"s3://answers?regoin=x&endpoint=" + endpoint: ledger.Invalid, "s3://missing?endpoint=" + endpoint: ledger.StoreWriteFailed,
		"s3://answers?credentials=x&endpoint=" + endpoint:  ledger.Invalid,
		"s3://answers?endpoint=" + endpoint + "/elsewhere": ledger.StoreWriteFailed,
	} {
		if _, err := Open(t.Context(), address); !ledger.Is(err, code) {
			t.Errorf("%s: got %v, want %s", address, err, code)
		}
	}
}

func TestARoleIsUsedOnlyOnRequest(t *testing.T) {
	address := "s3://answers?endpoint=" + startBucket(t, "role-key")
	var asked atomic.Bool
	role := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Store(true)
		fmt.Fprintf(w, `{"AccessKeyId": "role-key", "SecretAccessKey": "s", "Token": "t", "Expiration": %q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
	}))
	defer role.Close()
	// With these, the role comes from the server above, whatever machine runs the test.
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", role.URL)
	for _, name := range []string{"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", "AWS_ACCESS_KEY_ID"} {
		t.Setenv(name, "")
	}
	if _, err := Open(t.Context(), address); !ledger.Is(err, ledger.Invalid) || asked.Load() {
		t.Errorf("with no keys: got %v, and the role was asked for: %t", err, asked.Load())
	}
	if _, err := Open(t.Context(), address+"&credentials=role"); err != nil {
		t.Error(err)
	}
}
