package cdp

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// wrapperSize is more than that of any script that only starts a snap.
const wrapperSize = 16 << 10

var snapCommand = regexp.MustCompile(`[\w./-]*/snap/bin/([a-z0-9-]+)`)

// snapOf returns the command and the name of the snap that a program is, links to or, as a script, starts.
func snapOf(program string) (command, name string) {
	link, _ := os.Readlink(program)
	for _, text := range []string{program, link, scriptOf(program)} {
		if match := snapCommand.FindStringSubmatch(text); match != nil {
			return match[0], match[1]
		}
	}
	return "", ""
}

func scriptOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, wrapperSize))
	if !strings.HasPrefix(string(start), "#!") {
		return ""
	}
	return string(start)
}

// isSnapStub recognises Ubuntu's chromium-browser where the snap that it starts is not installed.
func isSnapStub(program string) bool {
	command, _ := snapOf(program)
	if !filepath.IsAbs(command) {
		return false
	}
	_, err := os.Stat(command)
	return err != nil
}

// commandFor returns the words that start a browser, and the folder that it is to be given as its profile.
func commandFor(program, profile string) (words []string, folder string, err error) {
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return nil, "", err
	}
	if _, snap := snapOf(program); snap != "" {
		folder, err = snapProfile(snap, profile)
		return []string{program}, folder, err
	}
	// A Flatpak that may not see the folder starts with an empty one in its place, and says nothing.
	if strings.HasSuffix(filepath.Dir(program), "/flatpak/exports/bin") {
		if flatpak, err := exec.LookPath("flatpak"); err == nil {
			return []string{flatpak, "run", "--filesystem=" + profile, filepath.Base(program)}, profile, nil
		}
	}
	return []string{program}, profile, nil
}

// snapProfile returns a folder that a snap may write: one in the user's home that is not under a hidden one.
// Any other profile is moved to the snap's own folder, and a link takes its place.
func snapProfile(snap, profile string) (string, error) {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if err != nil {
		return "", fmt.Errorf("the snap %s needs a home folder: %w", snap, err)
	}
	actual, err := filepath.EvalSymlinks(profile)
	if err != nil {
		return "", err
	}
	if within, err := filepath.Rel(home, actual); err == nil && !strings.HasPrefix(within, ".") {
		return actual, nil
	}
	parent := filepath.Join(home, "snap", snap, "common", "webai")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	removeThrowaways(parent)
	folder := filepath.Join(parent, fmt.Sprintf("%.6x", sha256.Sum256([]byte(profile))))
	if err := relocate(profile, folder); err != nil {
		return "", fmt.Errorf("the snap %s cannot write to %s, and moving that failed: %w; give --home a folder in %s that is not hidden", snap, profile, err, home)
	}
	if strings.HasPrefix(profile, filepath.Clean(os.TempDir())+string(filepath.Separator)) {
		_ = os.Symlink(profile, folder+".throwaway") // Without it the folder merely stays.
	}
	return folder, nil
}

// relocate puts a link to the folder in the profile's place. An empty profile needs no move, which would fail across disks.
func relocate(profile, folder string) error {
	var err error
	if os.Remove(profile) == nil {
		err = os.MkdirAll(folder, 0o700)
	} else {
		err = os.Rename(profile, folder)
	}
	if err != nil {
		return err
	}
	return os.Symlink(folder, profile)
}

// removeThrowaways deletes the folders that stood in for temporary profiles which have since been deleted.
func removeThrowaways(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		mark := filepath.Join(parent, entry.Name())
		folder, isMark := strings.CutSuffix(mark, ".throwaway")
		if _, err := os.Stat(mark); isMark && os.IsNotExist(err) && os.RemoveAll(folder) == nil {
			_ = os.Remove(mark)
		}
	}
}
