package units

import (
	"encoding/xml"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite contrib/")

const odd = `/h/a b/100% "c" 'd' $HOME <&> \\%\`

func generate(t *testing.T, kind, binary string, flags ...string) map[string]string {
	t.Helper()
	files, err := Generate(kind, binary, flags)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Name] = file.Text
	}
	return texts
}

func TestContribIsWhatTheGeneratorWrites(t *testing.T) {
	for kind, binary := range map[string]string{"systemd": "/usr/bin/webai", "cron": "/usr/bin/webai", "launchd": "/usr/local/bin/webai"} {
		for name, want := range generate(t, kind, binary) {
			path := filepath.Join("..", "..", "contrib", kind, name)
			if *update {
				_ = os.MkdirAll(filepath.Dir(path), 0o755)
				_ = os.WriteFile(path, []byte(want), 0o644)
			}
			if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r", "") != strings.ReplaceAll(want, "\r", "") {
				t.Errorf("%s is stale (%v); run go test ./internal/units -update", path, err)
			}
		}
	}
}

func TestSystemdQuoting(t *testing.T) {
	got := generate(t, "systemd", "/o p/5%$/webai", "--home", odd)["webai-reconcile.service"]
	want := `ExecStart="/o p/5%%$/webai" reconcile --home "/h/a b/100%% \"c\" 'd' $$HOME <&> \\\\%%\\"`
	if !strings.Contains(got, want) {
		t.Errorf("want %s in\n%s", want, got)
	}
}

func TestPlistKeepsEachArgument(t *testing.T) {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	err := xml.Unmarshal([]byte(generate(t, "launchd", "/a&b/webai", "--home", odd)["io.github.webai-cli.reconcile.plist"]), &plist)
	if want := []string{"/a&b/webai", "reconcile", "--home", odd}; err != nil || !slices.Equal(plist.Arguments, want) {
		t.Errorf("got %q, %v; want %q", plist.Arguments, err, want)
	}
}

func TestCronLineMailsOnlyFailures(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no cron")
	}
	binary := filepath.Join(t.TempDir(), "web ai")
	if err := os.WriteFile(binary, []byte("#!/bin/sh\nprintf %s \"$3\" >\"$0.home\"; echo said; exit $CODE\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	line := strings.Split(generate(t, "cron", binary, "--home", odd)["webai.cron"], "\n")[1]
	command := strings.TrimPrefix(line, "*/2 * * * * ")
	if strings.Count(command, "%") != strings.Count(command, `'\%`) {
		t.Fatalf("cron would cut %s at a %%", command)
	}
	for _, command := range []string{command, strings.NewReplacer(`\%`, "%", `\\`, `\`).Replace(command)} {
		for code, want := range map[string]string{"0": "", "3": "", "1": "said\n"} {
			shell := exec.Command("sh", "-c", command)
			shell.Env = append(os.Environ(), "CODE="+code)
			mail, err := shell.CombinedOutput()
			if home, _ := os.ReadFile(binary + ".home"); err != nil || string(mail) != want || string(home) != odd {
				t.Errorf("exit %s: mailed %q (%v) with the home %s", code, mail, err, home)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{{"upstart", "/webai", "/h"}, {"cron", "/webai", "/h\n* * * * * x"}, {"systemd", "/o'p/webai", "/h"}} {
		if _, err := Generate(c[0], c[1], []string{"--home", c[2]}); err == nil {
			t.Errorf("%q was accepted", c)
		}
	}
}
