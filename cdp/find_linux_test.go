package cdp

import (
	"os"
	"path/filepath"
	"testing"
)

// rod alone would take Edge, in which the profile that Chromium made is signed out.
func TestChromiumIsPreferredToEdge(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, name := range []string{"microsoft-edge", "chromium"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if path, err := FindChrome(""); path != filepath.Join(dir, "chromium") {
		t.Errorf("got %q, %v", path, err)
	}
}
