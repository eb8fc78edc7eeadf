package cdp

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryFormOfEndpointConnects(t *testing.T) {
	chrome := replying(oneTab)
	address := serve(t, chrome).Listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, portFile), []byte(port+"\r\n/devtools/browser/run\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	socketOnly := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/devtools/browser" {
			chrome(w, r)
		} else {
			http.NotFound(w, r)
		}
	}).Listener.Addr().String()
	for text, name := range map[string]string{
		port: address, " " + port + "\n": address, address: address, "localhost:" + port: address,
		"http://" + address: address, "http://" + address + "/json/version/": address,
		"ws://" + address + "/devtools/browser/run?token=secret": address,
		profile: profile, socketOnly: socketOnly,
	} {
		b := browserAt(t, text)
		if wantProbe(t.Context(), t, b, Alive); b.String() != name {
			t.Errorf("%q is named %q, want %q", text, b, name)
		}
	}
}

func TestBadEndpoints(t *testing.T) {
	for _, text := range []string{"", "chrome", "0", "-1", "65536", "host:port", "ftp://host:21", "http://", "http://host:99999"} {
		if endpoint, err := ParseEndpoint(text); err == nil {
			t.Errorf("%q was taken for %q", text, endpoint)
		}
	}
	for _, content := range []string{"", "1", "port\n/path", "70000\n/path", "1\n@host/path"} {
		profile := t.TempDir()
		if err := os.WriteFile(filepath.Join(profile, portFile), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if address, err := Address(profile); err == nil {
			t.Errorf("%q was taken for %q", content, address)
		}
	}
}

// FuzzParseEndpoint holds a browser's name steady, since sessions store it and read it back.
func FuzzParseEndpoint(f *testing.F) {
	for _, seed := range []string{"9222", "localhost:9222", "[::1]:9222", "wss://user:secret@host/path?token=1", "http://host", "./profile"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		endpoint, err := ParseEndpoint(text)
		if err != nil || endpoint.url == nil {
			return
		}
		if again, err := ParseEndpoint(endpoint.String()); err != nil || again.String() != endpoint.String() {
			t.Errorf("%q is named %q, which reads back as %q, %v", text, endpoint, again, err)
		}
	})
}

func TestLaunchArguments(t *testing.T) {
	for _, on := range []bool{false, true} {
		asRoot := commonArguments("own", on)
		headless := LaunchOptions{Headless: on}.debugging()
		if slices.Contains(asRoot, "--no-sandbox") != on || slices.Contains(headless, "--headless") != on || slices.Contains(headless, "--no-sandbox") {
			t.Errorf("%t: as root %q, headless %q", on, asRoot, headless)
		}
		if !slices.Contains(asRoot, "--user-data-dir=own") || !slices.Contains(headless, "--remote-debugging-address=127.0.0.1") {
			t.Errorf("%q lacks its own profile or loopback", asRoot)
		}
	}
}

func TestLaunchSaysWhyChromeEnded(t *testing.T) {
	// The test binary stands in for a Chrome that refuses its arguments.
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, portFile), []byte("1\n/stale"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Launch(t.Context(), LaunchOptions{Chrome: program, Profile: profile}); err == nil || !strings.Contains(err.Error(), "ended as it started") {
		t.Errorf("got %v", err)
	}
	if path, err := FindChrome(filepath.Join(profile, "missing")); err == nil {
		t.Errorf("a setting that names no program gave %s", path)
	}
}
