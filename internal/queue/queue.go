// Package queue runs the service's jobs on River, in the store's own database.
//
// Its invariant: the session is the truth, and a job only says "drive it". A job
// that runs twice, or on two nodes, meets the session's claim and sends nothing twice.
package queue

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/pglock"
	"github.com/webai-cli/webai/ledger"
)

const (
	// fetchEvery is how soon a job that another node stored or gave back is seen.
	fetchEvery    = 250 * time.Millisecond
	fetchCooldown = 5 * time.Millisecond
	migrateTime   = time.Minute
)

// Config says what a queue works on.
type Config struct {
	Vendors []string // the sites that this node serves
	Limit   int      // of queued sessions
	Log     *slog.Logger
	Ended   func(contract.Result) // is told each session that ends under this node
}

// Queue takes jobs, and drives their sessions.
type Queue struct {
	Config
	client *engine.Engine
	db     *sql.DB
	river  *river.Client[*sql.Tx]
	fleet  bool

	life     context.Context // of Run, which a session's driver may share beyond its job
	arriving atomic.Int64    // sessions on their way into the store
	wake     chan struct{}
	driving  sync.Map // by session id
	counted  sync.Map // when each recently ended session was passed to Ended
	tasks    sync.WaitGroup
}

// Open makes River's tables if they are missing. Jobs may be stored from then on; Run works them.
func Open(ctx context.Context, client *engine.Engine, config Config) (*Queue, error) {
	db, fleet, err := client.Database(ctx)
	if err != nil {
		return nil, err
	}
	q := &Queue{Config: config, client: client, db: db, fleet: fleet, wake: make(chan struct{}, 1)}
	client.Browsers.Unattended = true
	client.Browsers.Tell = func(message string) { config.Log.Warn(message) }
	var driver riverdriver.Driver[*sql.Tx] = riversqlite.New(db)
	if fleet {
		driver = riverdatabasesql.New(db)
	}
	log := slog.New(warningsOnly{config.Log.Handler()})
	if err := q.migrate(ctx, driver, log); err != nil {
		return nil, ledger.Fail(ledger.StoreWriteFailed, "cannot make the queue's tables: %w", err)
	}
	queues := map[string]river.QueueConfig{}
	slots := river.QueueConfig{MaxWorkers: min(client.Config().Tabs.ActivePerVendor, river.QueueNumWorkersMax)}
	for _, vendor := range config.Vendors {
		queues[q.name(vendor, "")] = slots
		queues[q.name(vendor, client.Config().Account)] = slots
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker{Queue: q})
	q.river, err = river.NewClient(driver, &river.Config{
		ID: q.idPrefix() + rand.Text(), Queues: queues, Workers: workers, Logger: log, JobTimeout: -1,
		PollOnly: true, FetchCooldown: fetchCooldown, FetchPollInterval: fetchEvery, CompletedJobRetentionPeriod: time.Hour,
	})
	return q, err
}

func (q *Queue) migrate(ctx context.Context, driver riverdriver.Driver[*sql.Tx], log *slog.Logger) error {
	ctx, cancel := context.WithTimeout(ctx, migrateTime)
	defer cancel()
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: log})
	if err != nil {
		return err
	}
	up := func() error {
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	}
	if !q.fleet {
		return up()
	}
	// Nodes may start together, and River's migrator takes no lock.
	return pglock.Hold(ctx, q.db, "webai queue", up)
}

// warningsOnly passes on only what River has to complain of.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func shortHash(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// idPrefix begins the River id of every process that has run as this node.
func (q *Queue) idPrefix() string {
	if !q.fleet {
		return "home/"
	}
	return shortHash(q.client.Node()) + "/"
}

var notInName = regexp.MustCompile(`[^a-z0-9]`)

// name is that of a site's queue: for any node, or in a fleet for those of one account.
func (q *Queue) name(vendor, account string) string {
	if !q.fleet {
		account = ""
	}
	return strings.TrimPrefix(fmt.Sprintf("%.40s-%s", notInName.ReplaceAllString(vendor, ""), shortHash(vendor+"/"+account)), "-")
}

// Serves refuses a site whose jobs nobody would take. In a fleet, another node may.
func (q *Queue) Serves(vendor string) error {
	if q.fleet || slices.Contains(q.Vendors, vendor) {
		return nil
	}
	return ledger.Fail(ledger.Invalid, "this service does not serve %s, only %s", vendor, strings.Join(q.Vendors, ", ")).Hint("Start it again with that site in --vendors.")
}

// Room fails if the queue cannot take so many more sessions.
func (q *Queue) Room(ctx context.Context, more int) error {
	queued, err := q.client.Count(ctx, contract.Filter{Status: "queued"})
	if err == nil && more > 0 && queued+more > q.Limit {
		return ledger.Fail(ledger.QueueFull, "%d prompts are waiting, and %d more would pass the limit of %d", queued, more, q.Limit)
	}
	return err
}

// Submit stores a session with its job, and returns at once.
func (q *Queue) Submit(ctx context.Context, request contract.Request, options contract.Options) contract.Result {
	defer q.arriving.Add(-1)
	full := q.Room(ctx, int(q.arriving.Add(1)))
	// A repeated idempotency key never comes to the insert, so a full queue does not refuse it.
	return q.client.Enqueue(ctx, request, options, func(ctx context.Context, tx *sql.Tx, result contract.Result) error {
		if err := q.Serves(result.Vendor); err != nil {
			return err
		}
		if full != nil {
			return full
		}
		_, err := q.river.InsertTx(ctx, tx, job{SessionID: result.SessionID}, &river.InsertOpts{Queue: q.name(result.Vendor, result.Account)})
		return err
	})
}

// Resume starts to fetch an ended session's late answer or missing files, and returns its successor at once.
func (q *Queue) Resume(ctx context.Context, id string, options contract.Options) contract.Result {
	successor := q.client.Succeed(ctx, id, options)
	if successor.SessionID == "" {
		return successor
	}
	return q.HandOff(ctx, successor.SessionID, options)
}

// HandOff has the service drive a session that was sent by other means, and returns at once.
func (q *Queue) HandOff(ctx context.Context, id string, options contract.Options) contract.Result {
	result := q.client.HandOff(ctx, id, options)
	select {
	case q.wake <- struct{}{}:
	default:
	}
	return result
}
