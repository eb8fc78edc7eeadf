package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// packed packs a stand-in for the binary, since cross-compiling takes minutes.
func packed(t *testing.T) (out string, read func(name string) string) {
	r := &release{version: "1.2.3-rc.1", time: time.Unix(1e9, 0).UTC(), out: t.TempDir(), sums: map[string]string{}}
	shared := tree{"LICENSE": []byte("MIT"), "man/webai.1": []byte(".TH"), "completions/webai.bash": []byte("#"), "contrib/systemd/webai-reconcile.timer": []byte("[Timer]")}
	for target := range strings.SplitSeq(allTargets, ",") {
		goos, arch, _ := strings.Cut(target, "/")
		if err := r.pack(goos, arch, []byte(target), shared); err != nil {
			t.Fatal(err)
		}
	}
	if err := r.finish(); err != nil {
		t.Fatal(err)
	}
	return r.out, func(name string) string {
		content, err := os.ReadFile(filepath.Join(r.out, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
}

func TestChecksumsAndFormulaMatchTheFiles(t *testing.T) {
	_, read := packed(t)
	lines := strings.Split(strings.TrimSpace(read("checksums.txt")), "\n")
	if len(lines) != 9 {
		t.Errorf("want six archives, two packages and the formula, got %q", lines)
	}
	for _, line := range lines {
		sum, name, _ := strings.Cut(line, "  ")
		if sum != fmt.Sprintf("%x", sha256.Sum256([]byte(read(name)))) {
			t.Errorf("%s has another hash than is listed", name)
		}
		if strings.HasSuffix(name, ".tar.gz") && !strings.Contains(read("webai.rb"), name+"\"\n      sha256 \""+sum) {
			t.Errorf("the formula lacks %s or its hash", name)
		}
	}
	if _, again := packed(t); again("checksums.txt") != read("checksums.txt") {
		t.Error("a second run gave other bytes")
	}
}

func TestZipHoldsItsPlatformsProgram(t *testing.T) {
	out, _ := packed(t)
	archive, err := zip.OpenReader(filepath.Join(out, "webai_1.2.3-rc.1_windows_arm64.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if program, err := fs.ReadFile(archive, "webai_1.2.3-rc.1_windows_arm64/webai.exe"); string(program) != "windows/arm64" {
		t.Errorf("got %q, %v", program, err)
	}
}

func TestDpkgReadsThePackage(t *testing.T) {
	if _, err := exec.LookPath("dpkg-deb"); err != nil {
		t.Skip("there is no dpkg-deb")
	}
	out, _ := packed(t)
	deb := filepath.Join(out, "webai_1.2.3-rc.1_linux_arm64.deb")
	if fields, err := exec.Command("dpkg-deb", "--show", "--showformat=${Package} ${Version} ${Architecture}", deb).CombinedOutput(); string(fields) != "webai 1.2.3~rc.1 arm64" {
		t.Errorf("got %s, %v", fields, err)
	}
	if output, err := exec.Command("dpkg-deb", "--extract", deb, out).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, runs := range map[string]bool{
		"bin/webai": true, "share/bash-completion/completions/webai": false, "share/man/man1/webai.1.gz": false, "lib/systemd/user/webai-reconcile.timer": false,
	} {
		if info, err := os.Stat(filepath.Join(out, "usr", name)); err != nil || (info.Mode()&0o100 != 0) != runs {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}
