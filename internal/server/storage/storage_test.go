package storage

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/webai-cli/webai/ledger"
)

// startBucket serves the bucket "answers", and fails every third request in passing.
func startBucket(t *testing.T) (endpoint string) {
	t.Setenv("AWS_ACCESS_KEY_ID", "test-key")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test-secret")
	backend := s3mem.New()
	if err := backend.CreateBucket("answers"); err != nil {
		t.Fatal(err)
	}
	var requests atomic.Int64
	fake := gofakes3.New(backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%3 == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			fake.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func folderURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// WEBAI_TEST_S3 names a real bucket in place of the fake, which checks no signatures.
func TestFilesAreKeptAndDeletedByPrefix(t *testing.T) {
	bucket := os.Getenv("WEBAI_TEST_S3")
	if bucket == "" {
		bucket = "s3://answers/team?endpoint=" + startBucket(t)
	}
	for name, address := range map[string]string{"folder": folderURL(t.TempDir()), "bucket": bucket} {
		t.Run(name, func(t *testing.T) {
			storage, err := Open(t.Context(), address)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{"sessions/A/1/résumé 50% +(1)&#.txt": "one", "sessions/A/1/empty": "", "sessions/AB/1/other": "\x00\xff"}
			for key, content := range files {
				if err := storage.Put(t.Context(), key, strings.NewReader(content)); err != nil {
					t.Fatal(err)
				}
				var got strings.Builder
				if err := storage.Get(t.Context(), key, &got); err != nil || got.String() != content {
					t.Errorf("%s has %q, %v", key, &got, err)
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
	endpoint := startBucket(t)
	for address, code := range map[string]ledger.Code{
		"/no/scheme": ledger.Invalid, folderURL(filepath.Join(t.TempDir(), "unmounted")): ledger.Invalid,
		"s3://answers?regoin=x&endpoint=" + endpoint: ledger.Invalid, "s3://missing?endpoint=" + endpoint: ledger.StoreWriteFailed,
	} {
		if _, err := Open(t.Context(), address); !ledger.Is(err, code) {
			t.Errorf("%s: got %v, want %s", address, err, code)
		}
	}
}
