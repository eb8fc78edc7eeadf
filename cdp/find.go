package cdp

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
	names := []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"}
	for _, candidate := range append(names, usualPlaces()...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chrome was found: install Google Chrome or Chromium (for example: apt install chromium), or set WEBAI_CHROME to its path")
}

func usualPlaces() []string {
	var roots, programs []string
	switch runtime.GOOS {
	case "darwin":
		roots = []string{"/", os.Getenv("HOME")}
		programs = []string{"Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "Applications/Chromium.app/Contents/MacOS/Chromium"}
	case "windows":
		roots = []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")}
		programs = []string{"Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe"}
	default:
		roots = []string{"/"}
		programs = []string{"opt/google/chrome/chrome", "usr/bin/google-chrome", "usr/bin/chromium", "snap/bin/chromium"}
	}
	var places []string
	for _, program := range programs {
		for _, root := range roots {
			if root != "" {
				places = append(places, filepath.Join(root, program))
			}
		}
	}
	return places
}

// HasDisplay reports whether a window could be shown to a person here.
func HasDisplay() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
