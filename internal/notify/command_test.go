//go:build unix

package notify

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// fake puts a script first on PATH, and returns a file that it knows as $OUT.
func fake(t *testing.T, name, script string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("OUT", filepath.Join(dir, "out"))
	return os.Getenv("OUT")
}

func TestCommandGetsJSONAndLiteralArguments(t *testing.T) {
	out := fake(t, "hook", `{ echo "$1"; cat; } >"$OUT"`)
	if err := (Config{Command: []string{"hook", "$HOME *"}}).Send(t.Context(), Command, message); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(out)
	arg, stdin, _ := strings.Cut(string(data), "\n")
	var got Message
	if err := json.Unmarshal([]byte(stdin), &got); err != nil || got != message || arg != "$HOME *" {
		t.Errorf("the command saw %s", data)
	}
}

func TestCommandFailures(t *testing.T) {
	t.Setenv(tokenEnv, token)
	fake(t, "hook", `echo "offline $WEBAI_TELEGRAM_TOKEN" >&2; exit 3`)
	e := failure(t, Config{Command: []string{"hook"}}.Send(t.Context(), Command, message))
	if e.Permanent || !strings.Contains(e.Error(), "exit status 3: offline") {
		t.Errorf("a failing program: %v", e)
	}
	e = failure(t, Config{Command: []string{"hook --flag"}}.Send(t.Context(), Command, message))
	if !e.Permanent || !strings.Contains(e.Error(), "without a shell") {
		t.Errorf("a missing program: %v", e)
	}
}

func TestAHungCommandIsEndedWithItsChildren(t *testing.T) {
	fifo := fake(t, "hook", `tail -f /dev/null >"$OUT" & wait`)
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sent := make(chan error, 1)
	go func() { sent <- Config{Command: []string{"hook"}}.Send(ctx, Command, message) }()
	child, err := os.Open(fifo) // returns once the child runs
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	cancel()
	if e := failure(t, <-sent); !errors.Is(e, context.Canceled) {
		t.Errorf("got %v", e)
	}
	_, _ = io.ReadAll(child) // returns once it is gone
}

func TestDesktopTextIsData(t *testing.T) {
	const title, body = `webai: "quoted"`, `-it's <b>$HOME\n`
	for goos, want := range map[string]string{
		"linux":   "--\n" + title + "\n" + `-it's &lt;b&gt;$HOME\\n`,
		"darwin":  "--\n" + title + "\n" + body,
		"windows": toastScript + "\n" + title + "\n" + body,
	} {
		p := desktopProgram(goos, title, body)
		out := fake(t, p.argv[0], `printf '%s\n' "$@" "$WEBAI_NOTIFY_TITLE" "$WEBAI_NOTIFY_BODY" >"$OUT"`)
		if err := desktopProgram(goos, title, body).run(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(out); !strings.HasSuffix(strings.TrimSpace(string(got)), want) {
			t.Errorf("%s saw %s", goos, got)
		}
		if script := p.argv[:len(p.argv)-2]; !slices.Equal(script, desktopProgram(goos, "a", "b").argv[:len(script)]) {
			t.Errorf("%s: the script depends on the text: %q", goos, script)
		}
	}
}
