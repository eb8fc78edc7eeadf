package finalizer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/testworld/fake"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const png = "\x89PNG\r\n\x1a\nimage"

type download func() (*cdp.Response, error)

func serving(contentType string, size int, body io.Reader) (*cdp.Response, error) {
	return &cdp.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Size: int64(size), Body: io.NopCloser(body)}, nil
}

func failing(err error) download { return func() (*cdp.Response, error) { return nil, err } }

func breaking(err error) download {
	return func() (*cdp.Response, error) {
		return serving("text/csv", -1, io.MultiReader(strings.NewReader(strings.Repeat("x", 5000)), iotest.ErrReader(err)))
	}
}

func file(name string) session.Offer { return session.Offer{Kind: session.File, Name: name, URL: name} }

var picture = session.Offer{Kind: session.Image, URL: "picture"}

// saving is a Fetcher at which each file holds its own URL, and the session that saves from it.
type saving struct {
	*testing.T
	Saver
	session *fake.Session

	mu       sync.Mutex
	faults   map[string][]download // met in order, by URL
	tries    map[string]int
	archived bool
}

func save(t *testing.T, name string, offers []session.Offer, test func(*saving)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(newSaving(t, offers)) })
	})
}

func newSaving(t *testing.T, offers []session.Offer) *saving {
	s := &saving{T: t, faults: map[string][]download{}, tries: map[string]int{}}
	s.session = fake.NewSession(session.Saving, func(r *session.Record) {
		r.Claim.Token, r.Answer, r.Options.MaxFileSize = 2, &session.Answer{Offers: offers}, 10_000
		r.SetText(session.AnswerText, "Here is [it](sandbox:/mnt/data/a.csv).")
	})
	s.Saver = Saver{Session: s.session, Home: t.TempDir(), Page: func(context.Context) (Fetcher, error) { return s, nil }}
	return s
}

func (s *saving) Download(_ context.Context, _ string, offer session.Offer) (*cdp.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tries[offer.URL]++
	if faults := s.faults[offer.URL]; s.tries[offer.URL] <= len(faults) {
		return faults[s.tries[offer.URL]-1]()
	} else if offer.Kind == session.Image {
		return serving("image/png", len(png), strings.NewReader(png))
	}
	return serving("text/csv", len(offer.URL), strings.NewReader(offer.URL))
}

func (s *saving) ReadCard(context.Context, session.Anchor, int) (string, error) { return "Card.", nil }

func (s *saving) Archive(context.Context, string) error {
	s.archived = true
	return nil
}

func (s *saving) forGood(url string, fault download) {
	s.faults[url] = slices.Repeat([]download{fault}, 100)
}

// want runs the saver, and checks that the home holds these files and the index, and nothing else.
func (s *saving) want(state session.State, labels ...string) *session.Record {
	s.Helper()
	if err := s.Saver.Run(s.Context()); err != nil {
		s.Fatal(err)
	}
	r := s.session.Record()
	var listed, onDisk []string
	for _, artifact := range r.Artifacts {
		listed = append(listed, artifact.Label)
	}
	_ = filepath.WalkDir(s.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			onDisk = append(onDisk, strings.TrimPrefix(filepath.ToSlash(path), filepath.ToSlash(s.Home)+"/"+ClaimFolder(r)+"/"))
		}
		return err
	})
	labels = append([]string{transcriptName}, labels...)
	if r.State != state || !slices.Equal(listed, labels) || !slices.Equal(onDisk, slices.Sorted(slices.Values(append(labels, manifestName)))) {
		s.Fatalf("%s with %q, on disk %q, warnings %q; want %s with %q", r.State, listed, onDisk, r.Ledger.Warnings(), state, labels)
	}
	return r
}

func (s *saving) read(label string) string {
	s.Helper()
	content, err := os.ReadFile(filepath.Join(s.Home, ClaimFolder(s.session.Record()), label))
	if err != nil {
		s.Fatal(err)
	}
	return string(content)
}

func TestSaveWritesFilesAndIndex(t *testing.T) {
	linked := file("a.csv")
	linked.Link = "sandbox:/mnt/data/a.csv"
	save(t, "all", []session.Offer{linked, picture, {Kind: session.File, Name: "card.md", Card: 1}}, func(s *saving) {
		r := s.want(session.Complete, "a.csv", "image-1.png", "card.md")
		if diff := cmp.Diff("Here is [it](a.csv).\n\n![image-1.png](image-1.png)\n\nSaved: [card.md](card.md)\n", s.read(transcriptName)); diff != "" {
			s.Error(diff)
		}
		var listed struct {
			SessionID, URL string
			Artifacts      []session.Artifact
			Missing        []string
		}
		if err := json.Unmarshal([]byte(s.read(manifestName)), &listed); err != nil || len(listed.Artifacts) != 4 || len(r.Ledger) > 0 {
			s.Fatalf("the manifest is %+v (%v), and the warnings %q", listed, err, r.Ledger.Warnings())
		}
		for at, artifact := range listed.Artifacts {
			content := s.read(artifact.Path)
			if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(content))); sum != artifact.SHA256 || sum != r.Artifacts[at].SHA256 || artifact.SizeBytes != int64(len(content)) {
				s.Errorf("%+v does not describe %q", artifact, content)
			}
		}
	})
}

func TestMissingFileIsVisible(t *testing.T) {
	for _, c := range []struct {
		name  string
		fault download
		code  ledger.Code
		tries int
	}{
		{"cdp unavailable", failing(ledger.Fail(ledger.LivenessUnknown, "no Chrome")), ledger.FileCDPUnavailable, 1},
		{"no address", failing(provider.ErrNoWay), ledger.FileCaptureFailed, 1},
		{"tab crashes", failing(cdp.ErrCrashed), ledger.FileCaptureFailed, attempts},
		{"HTTP 404", func() (*cdp.Response, error) {
			return &cdp.Response{Status: http.StatusNotFound, Body: http.NoBody}, nil
		}, ledger.FileFetchFailed, attempts},
		{"short body", func() (*cdp.Response, error) { return serving("text/csv", 9, strings.NewReader("a,b")) }, ledger.FileFetchFailed, attempts},
		{"cut body", breaking(cdp.ErrFetch), ledger.FileFetchFailed, attempts},
		{"sign-in page", func() (*cdp.Response, error) { return serving("text/html", -1, strings.NewReader("<html>Sign in")) }, ledger.FileFetchFailed, attempts},
		{"stall", breaking(context.DeadlineExceeded), ledger.FileTimeout, 2},
		{"stated too large", func() (*cdp.Response, error) { return serving("text/csv", 10_001, strings.NewReader("")) }, ledger.FileTooLarge, 1},
		{"grows too large", func() (*cdp.Response, error) {
			return serving("text/csv", -1, strings.NewReader(strings.Repeat("x", 10_001)))
		}, ledger.FileTooLarge, 1},
		{"not writable", breaking(&fs.PathError{Op: "write", Err: fs.ErrPermission}), ledger.FileSaveFailed, 1},
	} {
		save(t, c.name, []session.Offer{file("a.csv"), file("b.csv")}, func(s *saving) {
			s.forGood("a.csv", c.fault)
			r := s.want(session.Complete, "b.csv")
			warnings := r.Ledger.Warnings()
			if len(warnings) != 1 || !strings.HasPrefix(warnings[0], string(c.code)+":a.csv: ") || s.tries["a.csv"] != c.tries || Missing(r) != 1 {
				s.Errorf("%q after %d tries, want %s after %d", warnings, s.tries["a.csv"], c.code, c.tries)
			}
			if !strings.Contains(s.read(transcriptName), "Not saved: "+string(c.code)) || !strings.Contains(s.read(manifestName), string(c.code)) {
				s.Error("the transcript or the manifest hides the missing file")
			}
		})
	}
}

func TestPassingFailureIsRetried(t *testing.T) {
	save(t, "after Retry-After", []session.Offer{file("a.csv")}, func(s *saving) {
		s.faults["a.csv"] = []download{breaking(cdp.ErrFetch), failing(&provider.SiteError{Status: http.StatusTooManyRequests, RetryAfter: 20 * time.Second})}
		began := time.Now()
		if r := s.want(session.Complete, "a.csv"); len(r.Ledger) > 0 || s.read("a.csv") != "a.csv" || time.Since(began) < 20*time.Second {
			s.Errorf("saved %q after %s, with %q", s.read("a.csv"), time.Since(began), r.Ledger.Warnings())
		}
	})
}

func TestNamesStayInsideAndApart(t *testing.T) {
	second := file("Größe.csv")
	second.URL = "second"
	offers := []session.Offer{file("../../up.csv"), file("Größe.csv"), second, file("Transcript.md"), file("image-1.png"), picture}
	save(t, "untrusted", offers, func(s *saving) {
		if err := s.Saver.Run(s.Context()); err != nil {
			s.Fatal(err)
		}
		r, taken := s.session.Record(), map[string]bool{}
		for at, artifact := range r.Artifacts {
			if taken[strings.ToLower(artifact.Label)] || filepath.Base(artifact.Label) != artifact.Label {
				s.Errorf("%q is taken twice, or is a path", artifact.Label)
			}
			if taken[strings.ToLower(artifact.Label)] = true; artifact.Kind == session.File && s.read(artifact.Label) != offers[at-1].URL {
				s.Errorf("%s holds %q", artifact.Label, s.read(artifact.Label))
			}
		}
		if len(taken) != len(offers)+1 || !taken["größe.csv"] {
			s.Errorf("saved %v", taken)
		}
	})
}

func TestRequireFiles(t *testing.T) {
	checkRequirement(t, session.Options{RequireFiles: true}, file("a.csv"), "a.csv", ledger.FileArtifact)
}

func TestRequireImage(t *testing.T) {
	checkRequirement(t, session.Options{RequireImage: true}, picture, "image-1.png", ledger.ImageOutput)
}

func checkRequirement(t *testing.T, options session.Options, offer session.Offer, label string, code ledger.Code) {
	require := func(s *saving) { s.session.Edit(func(r *session.Record) { r.Options = options }) }
	wantFailed := func(s *saving, kept ...string) {
		s.Helper()
		if r := s.want(session.Failed, kept...); r.Failure.Code != code || r.Answer == nil {
			s.Errorf("it failed with %s, and has the answer %v", r.Failure.Code, r.Answer)
		}
	}
	save(t, "saved", []session.Offer{offer}, func(s *saving) {
		require(s)
		s.want(session.Complete, label)
	})
	save(t, "missing, and not required", []session.Offer{offer, file("b.csv")}, func(s *saving) {
		s.forGood(offer.URL, failing(cdp.ErrFetch))
		s.want(session.Complete, "b.csv")
	})
	save(t, "missing", []session.Offer{offer, file("b.csv")}, func(s *saving) {
		require(s)
		s.forGood(offer.URL, failing(cdp.ErrFetch))
		wantFailed(s, "b.csv")
	})
	save(t, "none offered", nil, func(s *saving) {
		require(s)
		wantFailed(s)
	})
}

func TestFullDiskLeavesTheSessionOpen(t *testing.T) {
	full := syscall.ENOSPC
	if runtime.GOOS == "windows" {
		full = 112 // ERROR_DISK_FULL
	}
	save(t, "then there is room", []session.Offer{file("a.csv")}, func(s *saving) {
		s.faults["a.csv"] = []download{breaking(&fs.PathError{Op: "write", Err: full})}
		if err := s.Saver.Run(s.Context()); !ledger.Is(err, ledger.StoreWriteFailed) || s.session.Record().State != session.Saving {
			s.Fatalf("%s after %v", s.session.Record().State, err)
		}
		s.want(session.Complete, "a.csv")
	})
}

func TestOnlyTheNewestClaimCommits(t *testing.T) {
	save(t, "taken over in mid-save", []session.Offer{file("a.csv")}, func(s *saving) {
		s.session.Edit(func(r *session.Record) { r.Claim.Token = 1 })
		if err := s.Saver.Run(s.Context()); !errors.Is(err, session.ErrFenced) {
			s.Fatalf("the old claim got %v", err)
		}
		s.session.Edit(func(r *session.Record) { r.Claim.Token = 2 })
		s.want(session.Complete, "a.csv")
	})
}

func TestSuccessorFetchesOnlyWhatIsMissing(t *testing.T) {
	offers := []session.Offer{file("kept.csv"), file("damaged.csv"), file("missing.csv")}
	save(t, "resume", offers, func(s *saving) {
		s.forGood("missing.csv", failing(cdp.ErrFetch))
		earlier := s.want(session.Complete, "kept.csv", "damaged.csv").Artifacts
		if err := os.WriteFile(filepath.Join(s.Home, earlier[2].Path), []byte("changed"), 0o600); err != nil {
			s.Fatal(err)
		}
		next := newSaving(s.T, offers)
		next.Home, next.Earlier = s.Home, earlier
		next.session.Edit(func(r *session.Record) { r.ID = "S2" })
		if err := next.Saver.Run(s.Context()); err != nil || !maps.Equal(next.tries, map[string]int{"damaged.csv": 1, "missing.csv": 1}) {
			s.Fatalf("fetched %v, with error %v", next.tries, err)
		}
		for _, offer := range offers {
			if got := next.read(offer.Name); got != offer.URL {
				s.Errorf("%s holds %q", offer.Name, got)
			}
		}
	})
}

func TestArchiveOnlyWhenAllIsSaved(t *testing.T) {
	for _, missing := range []bool{false, true} {
		save(t, fmt.Sprint("missing ", missing), []session.Offer{file("a.csv")}, func(s *saving) {
			s.session.Edit(func(r *session.Record) { r.Options.Archive = true })
			if missing {
				s.forGood("a.csv", failing(cdp.ErrFetch))
			}
			if err := s.Saver.Run(s.Context()); err != nil || s.archived == missing || s.session.Record().Ledger.Has(ledger.ArchiveFailed) != missing {
				s.Errorf("archived: %t, with %v and %q", s.archived, err, s.session.Record().Ledger.Warnings())
			}
		})
	}
}
