package httpapi

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/queue"
)

func BenchmarkQueueOnSQLite(b *testing.B) { benchmarkQueue(b, func(*contract.Config) {}) }

// benchmarkQueue leaves the browser out. It times storing sessions with their jobs from
// eight callers, and then handing those jobs to workers, which find their sessions stopped.
func benchmarkQueue(b *testing.B, adjust func(*contract.Config)) {
	client := browserless(b, b.TempDir(), adjust)
	jobs, err := queue.Open(b.Context(), client, queue.Config{Vendors: []string{"chatgpt"}, Limit: 2*b.N + 8, Log: slog.New(slog.DiscardHandler), Ended: func(contract.Result) {}})
	must(b, err)
	ids := make([]string, b.N)
	forEach := func(do func(at int) error) {
		var callers errgroup.Group
		var next atomic.Int64
		for range 8 {
			callers.Go(func() (err error) {
				for at := next.Add(1) - 1; int(at) < b.N && err == nil; at = next.Add(1) - 1 {
					err = do(int(at))
				}
				return err
			})
		}
		must(b, callers.Wait())
	}
	began := time.Now()
	forEach(func(at int) error {
		result := jobs.Submit(b.Context(), contract.Request{Prompt: fmt.Sprint("job ", at)}, contract.Options{})
		ids[at] = result.SessionID
		return result.Err()
	})
	b.ReportMetric(float64(b.N)/time.Since(began).Seconds(), "stored/s")
	forEach(func(at int) error { return client.Stop(b.Context(), ids[at]).Err() })

	db, _, err := client.Database(b.Context())
	must(b, err)
	ctx, stop := context.WithCancel(b.Context())
	var running errgroup.Group
	began = time.Now()
	running.Go(func() error { return jobs.Run(ctx) })
	for waiting(b, db) > 0 {
		time.Sleep(10 * time.Millisecond)
	}
	b.ReportMetric(float64(b.N)/time.Since(began).Seconds(), "worked/s")
	b.ReportMetric(0, "ns/op")
	stop()
	must(b, running.Wait())
}

func waiting(b *testing.B, db *sql.DB) (count int) {
	must(b, db.QueryRowContext(b.Context(), `SELECT COUNT(*) FROM river_job WHERE state IN ('available', 'running')`).Scan(&count))
	return count
}
