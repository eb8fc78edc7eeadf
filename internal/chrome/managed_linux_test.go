package chrome

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/session"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, config contract.Config) *Browsers {
	t.Helper()
	history := store.SQLite(filepath.Join(config.Home, "webai.db"))
	b, err := New(config, history, sites.Sites{Home: config.Home})
	must(t, err)
	t.Cleanup(func() {
		_, _ = b.Stop(context.Background())
		b.Close()
		_ = history.Close()
	})
	return b
}

// desktop is a home whose Chrome is the real one, behind a script that logs its starts. It is always
// headless and offline, but without --headless it fails unless the file "screen" exists and DISPLAY names it.
func desktop(t *testing.T) (config contract.Config, starts func() []string) {
	home := t.TempDir()
	chrome, err := cdp.FindChrome(os.Getenv("WEBAI_CHROME"))
	must(t, err)
	program, log := filepath.Join(home, "browser"), filepath.Join(home, "starts")
	must(t, os.WriteFile(program, []byte(`#!/bin/sh
echo "$*" >>'`+log+`'
case "$*" in *--headless*) ;; *) [ -e "$DISPLAY" ] || { echo 'Missing X server'; exit 1; };; esac
case "$*" in *--remote-debugging*) ;; *) exec sleep 600;; esac
unset DISPLAY
exec '`+chrome+`' --headless '--host-resolver-rules=MAP * ~NOTFOUND' --no-proxy-server "$@"
`), 0o700))
	must(t, os.WriteFile(filepath.Join(home, "screen"), nil, 0o600))
	t.Setenv("DISPLAY", filepath.Join(home, "screen"))
	t.Setenv("WAYLAND_DISPLAY", "")
	return contract.Config{Home: home, Chrome: program}, func() []string {
		text, _ := os.ReadFile(log)
		return strings.Split(strings.TrimSpace(string(text)), "\n")
	}
}

func TestSigningIn(t *testing.T) {
	config, starts := desktop(t)
	b, ctx := open(t, config), t.Context()
	var told []string
	b.Tell = func(message string) { told = append(told, message) }
	_, err := b.Start(ctx)
	must(t, err)

	// An idle Chrome gives way to a plain one.
	status, err := b.Login(ctx, "gemini")
	must(t, err)
	if plain := starts()[1]; status.Running || !status.SigningIn || strings.Contains(plain, "debugging") || !strings.Contains(plain, "gemini.google.com") {
		t.Fatalf("got %+v, started as %s", status, plain)
	}

	// The service leaves the window alone, and a command closes it. With no DISPLAY it takes that of the sign-in.
	screen := os.Getenv("DISPLAY")
	t.Setenv("DISPLAY", "")
	b.Unattended = true
	if status, err := b.Start(ctx); err == nil || !status.SigningIn {
		t.Fatalf("the service got %+v, %v", status, err)
	}
	b.Unattended = false
	if status, err := b.Start(ctx); err != nil || status.SigningIn || !status.Running || status.Headless {
		t.Fatalf("a command got %+v, %v", status, err)
	}

	// A Chrome that is in use stays, and gets a tab.
	t.Setenv("DISPLAY", screen)
	_, err = b.store.Create(ctx, &session.Record{ID: "A", State: session.Sent, Browser: b.Here}, nil)
	must(t, err)
	if status, err := b.Login(ctx, "gemini"); err != nil || !status.Running || len(starts()) != 3 {
		t.Fatalf("in use, got %+v, %v", status, err)
	}

	// Once that display has gone, Chrome is headless and says why.
	_, err = b.Stop(ctx)
	must(t, err)
	must(t, os.Remove(screen))
	t.Setenv("DISPLAY", "")
	status, err = b.Start(ctx)
	if err != nil || !status.Headless || !strings.Contains(status.NoWindow, "Missing X server") || !strings.Contains(told[len(told)-1], status.NoWindow) {
		t.Errorf("got %+v, %v, and was told %q", status, err, told)
	}
}

func TestWhichAccountKeepsTheFirstProfile(t *testing.T) {
	const nobody = "nobody"
	for name, c := range map[string]struct {
		exists, noted, fleet bool
		lastUsedBy, want     string
	}{
		"a new home":                     {false, false, false, nobody, nobody},
		"made for the unnamed account":   {true, true, false, nobody, nobody},
		"the same in a fleet":            {true, true, true, nobody, "ann"},
		"an earlier release's":           {true, false, false, nobody, "ann"},
		"the same, used without a name":  {true, false, false, "", nobody},
		"the same, used under each name": {true, false, false, "bob", "bob"},
	} {
		t.Run(name, func(t *testing.T) {
			config := contract.Config{Home: t.TempDir()}
			unnamed := open(t, config)
			if c.noted {
				unlock, err := unnamed.managed.lock(t.Context())
				must(t, err)
				unlock()
			}
			if c.exists {
				must(t, os.Mkdir(firstProfile(config.Home), 0o700))
			}
			if c.lastUsedBy != nobody {
				_, err := unnamed.store.Create(t.Context(), &session.Record{ID: "A", Browser: session.Browser{Endpoint: unnamed.Here.Endpoint, Account: c.lastUsedBy}}, nil)
				must(t, err)
			}
			if c.fleet {
				config.Database = "postgres://"
			}
			for _, config.Account = range []string{"ann", "bob", "ann"} {
				if got := open(t, config).Here.Endpoint; (got == unnamed.Here.Endpoint) != (config.Account == c.want) {
					t.Errorf("%s got %s", config.Account, got)
				}
			}
		})
	}
}

func TestAccountsHaveFoldersOfTheirOwnAndOneHistory(t *testing.T) {
	home, seen := t.TempDir(), map[string]bool{}
	unnamed := open(t, contract.Config{Home: home})
	elsewhere := open(t, contract.Config{Home: home, CDP: contract.Endpoint(t.TempDir())})
	for _, account := range []string{"work", "Work", "a@b.c", "a-b-c", "../..", "한"} {
		here := open(t, contract.Config{Home: home, Account: account}).Here
		if seen[strings.ToLower(here.Endpoint)] || !unnamed.IsStopped(here) {
			t.Errorf("%s got %s", account, here.Endpoint)
		}
		seen[strings.ToLower(here.Endpoint)] = true
		if place, err := unnamed.PlaceOf(t.Context(), &session.Record{Browser: here}); err != nil || place.Name != here {
			t.Errorf("a session of %s is looked for in %+v: %v", account, place.Name, err)
		}
		if _, err := elsewhere.PlaceOf(t.Context(), &session.Record{Browser: here}); err == nil {
			t.Errorf("a session of %s is looked for under --cdp", account)
		}
	}
}
