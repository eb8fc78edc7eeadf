package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/webai-cli/webai/contract"
)

func TestUnitsMakeOnlyAFolderAbsolute(t *testing.T) {
	folder, _ := filepath.Abs("profile")
	for endpoint, want := range map[contract.Endpoint][]string{
		"": nil, "9222": {"--cdp", "9222"}, "localhost:9222": {"--cdp", "localhost:9222"}, "ws://h:1/a": {"--cdp", "ws://h:1/a"}, "./profile": {"--cdp", folder},
	} {
		if got := unitFlags(contract.Config{Home: "/h", CDP: endpoint}); !slices.Equal(got, append([]string{"--home", "/h"}, want...)) {
			t.Errorf("%s: got %q", endpoint, got)
		}
	}
}

func TestUnitsAreWrittenWithThePathsInForce(t *testing.T) {
	binary, err := exec.LookPath("webai") // TestMain's
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command("webai", "units", "launchd", "--home", "my home", "--dir", "agents")
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "WEBAI_CDP=9333")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	plist, err := os.ReadFile(filepath.Join(command.Dir, "agents", "io.github.webai-cli.reconcile.plist"))
	for _, want := range []string{binary, filepath.Join(command.Dir, "my home"), "9333"} {
		if !strings.Contains(string(plist), want+"</string>") {
			t.Errorf("want %s in %s (%v)", want, plist, err)
		}
	}
}
