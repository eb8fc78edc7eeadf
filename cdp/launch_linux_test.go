package cdp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func script(t *testing.T, path, body string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFailedStartQuotesChromeAndBlamesNoOther(t *testing.T) {
	const prefix = "[71:71:0507/002021.214472:"
	for _, c := range []struct{ says, exit, want, not string }{
		{prefix + "ERROR:ozone.cc(1)] Missing X server\n" + prefix + "ERROR:env.cc(2)] The platform failed", "1", "Missing X server | The platform failed", "other Chrome"},
		{prefix + "FATAL:zygote.cc(1)] No usable sandbox!\n#0 a\n#1 b\n#2 c\n#3 d\n#4 e", "133", "No usable sandbox!", "#4"},
		{"Failed to create /h/.webai/chrome/SingletonLock: Permission denied (13)", "21", "is not hidden", "other Chrome"},
		{"Failed to create /h/.webai/chrome/SingletonLock: File exists (17)", "21", "other Chrome", "hidden"},
		{"Opening in existing browser session.", "0", "other Chrome", "hidden"},
	} {
		dir := t.TempDir()
		program := script(t, filepath.Join(dir, "browser"), "echo '"+c.says+"'; exit "+c.exit)
		_, err := Launch(t.Context(), LaunchOptions{Chrome: program, Profile: filepath.Join(dir, "profile")})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), c.not) {
			t.Errorf("for %q, got %v", c.says, err)
		}
	}
}

func TestASnapGetsAProfileThatItMayWrite(t *testing.T) {
	home, elsewhere := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	snap := script(t, filepath.Join(elsewhere, "snap/bin/chromium"), "")
	wrapper := script(t, filepath.Join(elsewhere, "chromium-browser"), "exec "+snap+` "$@"`)
	native := script(t, filepath.Join(elsewhere, "chromium"), "")
	for _, c := range []struct {
		program, profile string
		moved            bool
	}{
		{snap, home + "/.a/chrome", true}, {wrapper, home + "/.b/chrome", true}, {snap, elsewhere + "/chrome", true},
		{snap, home + "/c/chrome", false}, {native, home + "/.d/chrome", false},
	} {
		script(t, filepath.Join(c.profile, "Cookies"), "")
		for range 2 {
			_, folder, err := commandFor(c.program, c.profile)
			actual, _ := filepath.EvalSymlinks(c.profile)
			_, lost := os.Stat(filepath.Join(folder, "Cookies"))
			if err != nil || lost != nil || actual != folder || strings.HasPrefix(folder, home+"/snap/chromium/common/") != c.moved {
				t.Errorf("%s with %s got %s: %v, %v", c.program, c.profile, folder, err, lost)
			}
		}
	}
	kept, _ := filepath.EvalSymlinks(home + "/.a/chrome")
	deleted, _ := filepath.EvalSymlinks(elsewhere + "/chrome")
	_ = os.Remove(elsewhere + "/chrome")
	removeThrowaways(filepath.Dir(kept))
	_, keptErr := os.Stat(kept)
	if _, err := os.Stat(deleted); err == nil || keptErr != nil {
		t.Errorf("the deleted profile's folder: %v; the other's: %v", err, keptErr)
	}
	if isSnapStub(wrapper) || os.Remove(snap) != nil || !isSnapStub(wrapper) {
		t.Error("a wrapper is a stub only once its snap is gone")
	}
}

func TestAFlatpakIsFoundAndGivenItsProfile(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	flatpak := script(t, filepath.Join(data, "bin", "flatpak"), "")
	t.Setenv("PATH", filepath.Dir(flatpak))
	export := script(t, filepath.Join(data, "flatpak/exports/bin/com.brave.Browser"), "")
	if path, err := FindChrome("com.brave.Browser"); path != export || !slices.Contains(places("linux"), export) {
		t.Fatalf("got %q, %v", path, err)
	}
	profile := t.TempDir()
	if words, _, err := commandFor(export, profile); !slices.Equal(words, []string{flatpak, "run", "--filesystem=" + profile, "com.brave.Browser"}) {
		t.Errorf("got %q, %v", words, err)
	}
}

func TestAWindowsProgramIsRefusedWithWhatWorks(t *testing.T) {
	if _, err := FindChrome(script(t, filepath.Join(t.TempDir(), "chrome.exe"), "")); err == nil || !strings.Contains(err.Error(), "networkingMode=mirrored") {
		t.Errorf("got %v", err)
	}
}
