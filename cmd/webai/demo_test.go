package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/testworld"
)

func TestDemoUsesNoSettingsAndLeavesOnlyItsAnswer(t *testing.T) {
	t.Parallel()
	// Chrome's socket needs a short path, which t.TempDir's may not be.
	temp, err := os.MkdirTemp("", "demo")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	home := filepath.Join(t.TempDir(), "home")
	demo := exec.CommandContext(t.Context(), testworld.Binary(t), "demo", "--json")
	demo.Env = append(os.Environ(), "TMPDIR="+temp, "WEBAI_HOME="+home, "WEBAI_CDP=127.0.0.1:1")
	output, err := demo.Output()
	var result contract.Result
	if err != nil || json.Unmarshal(output, &result) != nil || !strings.Contains(result.Answer(), "Ganymede") || len(result.Artifacts) != 2 {
		t.Fatalf("demo gave %v and %s", err, output)
	}
	if _, err := os.Stat(home); err == nil {
		t.Error("the user's home was touched")
	}
	if left, _ := os.ReadDir(temp); len(left) != 1 || !strings.HasPrefix(result.Artifacts[0].Path, filepath.Join(temp, left[0].Name())) {
		t.Errorf("it left %v", left)
	}
	commands, _ := filepath.Glob("/proc/*/cmdline")
	for _, path := range commands {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), temp) {
			t.Errorf("a process was left: %q", line)
		}
	}
}
