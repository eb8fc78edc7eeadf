package cdp

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/go-rod/rod/lib/launcher"
)

// FindChrome returns the path of the browser that the setting names or, if it
// is empty, of the first one on PATH or in the usual places. It downloads nothing.
func FindChrome(setting string) (string, error) {
	if setting != "" {
		path, err := exec.LookPath(setting)
		if err != nil {
			return "", fmt.Errorf("the Chrome that WEBAI_CHROME or the setting chrome names cannot be run: %w", err)
		}
		return path, nil
	}
	for _, candidate := range preferredPlaces() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	if path, found := launcher.LookPath(); found {
		return path, nil
	}
	return "", errors.New("no Chrome was found: install Google Chrome or Chromium (for example: apt install chromium), or set WEBAI_CHROME to its path")
}

// preferredPlaces are those that rod lacks, or tries only after Edge. A profile belongs to one browser.
func preferredPlaces() []string {
	places := []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"}
	switch runtime.GOOS {
	case "windows":
		return places
	case "darwin":
		const chrome, chromium = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium"
		return append(places, chrome, os.Getenv("HOME")+chrome, chromium, os.Getenv("HOME")+chromium)
	}
	return append(places, "/opt/google/chrome/chrome", "/usr/bin/google-chrome", "/usr/bin/chromium", "/snap/bin/chromium")
}

// HasDisplay reports whether a window could be shown to a person here.
func HasDisplay() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
