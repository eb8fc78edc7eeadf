package e2e_test

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"flag"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for a page, so more can run at once than there are cores. -parallel still decides.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0))))
	code := m.Run()
	testworld.Cleanup()
	os.Exit(code)
}

func requireAnswer(t testing.TB, result webai.Result, want string) {
	t.Helper()
	if result.Status != webai.StatusComplete || result.Answer() != want {
		t.Fatalf("got %s with the answer %.200q and the error %v, want the answer %.200q", result.Status, result.Answer(), result.Err(), want)
	}
}

func requireFailure(t testing.TB, result webai.Result, code ledger.Code, state session.State) {
	t.Helper()
	if result.OK || !ledger.Is(result.Err(), code) || result.State != state {
		t.Fatalf("got %s in the state %q with the error %+v, want %s in the state %q", result.Status, result.State, result.Error, code, state)
	}
}

func carriesWarning(result webai.Result, code ledger.Code) bool {
	return slices.ContainsFunc(result.Warnings, func(warning string) bool { return strings.HasPrefix(warning, string(code)) })
}

// contentsByLabel reads a result's artifacts, and holds them to their stated size and hash.
func contentsByLabel(t testing.TB, result webai.Result) map[string]string {
	t.Helper()
	contents := map[string]string{}
	for _, artifact := range result.Artifacts {
		data, err := os.ReadFile(artifact.Path)
		if sum := sha256.Sum256(data); err != nil || int64(len(data)) != artifact.SizeBytes || hex.EncodeToString(sum[:]) != artifact.SHA256 {
			t.Fatalf("%s is not as the result says: %v", artifact.Path, err)
		}
		contents[artifact.Label] = string(data)
	}
	return contents
}

// untilEvent returns once the session has had the event.
func untilEvent(t testing.TB, w *testworld.World, client *webai.Client, id, name string) {
	t.Helper()
	ctx, cancel := context.WithCancel(w.Ctx)
	defer cancel()
	seen := false
	_ = client.Follow(ctx, id, 0, func(event session.Event) {
		if seen = seen || event.Event == name; seen {
			cancel()
		}
	})
	if !seen {
		t.Fatalf("session %s never had the event %s", id, name)
	}
}
