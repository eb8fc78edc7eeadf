package e2e_test

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
)

func TestBatchThroughAService(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Reviewed.") })
	free, err := net.Listen("tcp", "127.0.0.1:0")
	w.Must(err)
	w.Must(free.Close())
	address := free.Addr().String()
	w.Env = []string{"WEBAI_TOKEN=a-token-that-is-long-enough"}
	w.Start("serve", "--listen", address)
	for ; ; time.Sleep(20 * time.Millisecond) {
		w.Must(w.Ctx.Err())
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			break
		}
	}

	w.Write("batch.jsonl", `{"prompt": "Review", "context": "src"}`)
	for run, source := range []string{"as it was", "changed since"} {
		w.Write("src/a.txt", source)
		batch := w.Start("batch", "batch.jsonl", "--out", "out", "--home", "elsewhere", "--server", "http://"+address)
		var result webai.BatchResult
		if exit := batch.Wait(); exit != 0 || json.Unmarshal(batch.Out.Bytes(), &result) != nil {
			t.Fatalf("exit %d: %s%s", exit, &batch.Out, &batch.Err)
		}
		saved, _ := os.ReadFile(filepath.Join(result.Out, "transcript.md"))
		if string(saved) != "Reviewed.\n" || result.Title != "Review" || len(w.Site.Prompts()) != 1 || carriesWarning(result.Result, ledger.IdempotencyConflict) != (run > 0) {
			t.Errorf("run %d: saved %q after %d sends: %s", run, saved, len(w.Site.Prompts()), &batch.Out)
		}
	}
}
