package cdp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-rod/rod/lib/launcher"
)

// wslAdvice lists the two ways that work under WSL, where a Windows program can neither use a Linux profile nor be reached on loopback.
const wslAdvice = "under WSL, either install Chrome for Linux in the distribution (WSLg shows its window), " +
	`or set networkingMode=mirrored in .wslconfig, start Windows' Chrome with --remote-debugging-port=9222 --user-data-dir=C:\webai-chrome, and give --cdp 9222`

// family is one browser, and the names under which it is installed.
type family struct {
	commands []string // on PATH, or as a snap
	opt      string   // its package's own folder on Linux
	flatpaks []string
	app      string // on macOS
	windows  string
}

// families are in order of preference.
var families = []family{
	{[]string{"google-chrome", "google-chrome-stable"}, "/opt/google/chrome/chrome", []string{"com.google.Chrome"}, "Google Chrome", `Google\Chrome\Application\chrome.exe`},
	{[]string{"chromium", "chromium-browser", "chrome"}, "/usr/bin/chromium", []string{"org.chromium.Chromium", "io.github.ungoogled_software.ungoogled_chromium"}, "Chromium", `Chromium\Application\chrome.exe`},
	{[]string{"microsoft-edge", "microsoft-edge-stable"}, "/opt/microsoft/msedge/msedge", []string{"com.microsoft.Edge"}, "Microsoft Edge", `Microsoft\Edge\Application\msedge.exe`},
	{[]string{"brave-browser", "brave-browser-stable", "brave"}, "/opt/brave.com/brave/brave", []string{"com.brave.Browser"}, "Brave Browser", `BraveSoftware\Brave-Browser\Application\brave.exe`},
}

// FindChrome returns the path of the browser that the setting names or, if it is empty, of the
// first of Chrome, Chromium, Edge and Brave that is installed. It downloads nothing.
func FindChrome(setting string) (string, error) {
	if setting != "" {
		return namedChrome(setting)
	}
	for _, candidate := range places(runtime.GOOS) {
		if path, err := exec.LookPath(candidate); err == nil && !isSnapStub(path) {
			return path, nil
		}
	}
	if path, found := launcher.LookPath(); found && !isSnapStub(path) {
		return path, nil
	}
	if inWSL() {
		return "", errors.New("no Chrome for Linux was found: " + wslAdvice)
	}
	return "", errors.New("no Chrome was found: install Google Chrome, Chromium, Edge or Brave (for example: apt install chromium), or set WEBAI_CHROME to its path")
}

func namedChrome(setting string) (string, error) {
	if runtime.GOOS == "linux" && strings.EqualFold(filepath.Ext(setting), ".exe") {
		return "", fmt.Errorf("webai for Linux cannot manage the Windows program %s: %s", setting, wslAdvice)
	}
	path, err := exec.LookPath(setting)
	if err == nil {
		return path, nil
	}
	for _, folder := range flatpakFolders() {
		if path, err := exec.LookPath(filepath.Join(folder, setting)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("the Chrome that WEBAI_CHROME or the setting chrome names cannot be run: %w", err)
}

// places lists Chrome and Chromium on PATH first, then every form of each family.
func places(system string) []string {
	all := append([]string{}, families[0].commands...)
	all = append(all, families[1].commands...)
	for _, f := range families {
		all = append(all, f.commands...)
		switch system {
		case "windows":
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				all = append(all, os.Getenv(root)+`\`+f.windows)
			}
		case "darwin":
			program := "/Applications/" + f.app + ".app/Contents/MacOS/" + f.app
			all = append(all, program, os.Getenv("HOME")+program)
		default:
			all = append(all, f.opt)
			for _, command := range f.commands {
				all = append(all, "/snap/bin/"+command, "/var/lib/snapd/snap/bin/"+command)
			}
			for _, id := range f.flatpaks {
				for _, folder := range flatpakFolders() {
					all = append(all, filepath.Join(folder, id))
				}
			}
		}
	}
	return all
}

// flatpakFolders hold a command for each installed Flatpak, and are seldom on PATH.
func flatpakFolders() []string {
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	return []string{filepath.Join(data, "flatpak", "exports", "bin"), "/var/lib/flatpak/exports/bin"}
}

func inWSL() bool {
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	return os.Getenv("WSL_DISTRO_NAME") != "" || strings.Contains(strings.ToLower(string(release)), "microsoft")
}

// HasDisplay reports whether a window could be shown to a person here.
func HasDisplay() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
