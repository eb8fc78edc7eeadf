// Package httpapi is webai serve: an HTTP API, a dashboard and an MCP endpoint in front of a durable queue.
//
// Its invariant: it commands a signed-in browser, so nothing shows or changes a
// session without the token, and no request names a path on its disk.
package httpapi

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/blob"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/queue"
	"github.com/webai-cli/webai/ledger"
)

// The defaults of Config.
const (
	DefaultListen   = "127.0.0.1:7420"
	DefaultMaxBody  = 64 << 20
	DefaultMaxQueue = 1000
)

const (
	headerTime   = 10 * time.Second
	idleTime     = 2 * time.Minute
	shutdownTime = 5 * time.Second
	maxHeader    = 64 << 10
)

// Config holds the service's settings. docs/service.md describes each.
type Config struct {
	Listen     string
	Expose     bool     // allows an address other than loopback
	AllowHosts []string // names besides loopback's by which the service may be reached
	Token      string   // empty for the one in the home folder
	MaxBody    int64
	MaxQueue   int
	Vendors    []string // empty for all
	Artifacts  string   // the URL of a fleet's storage
	Log        *slog.Logger
}

// Server is a service that has its address, and has yet to Run.
type Server struct {
	config   Config
	client   *engine.Engine
	queue    *queue.Queue
	metrics  *metrics
	intake   *intake
	listener net.Listener
	closers  []func() error
	// draining ends when the service stops, and with it every wait and stream.
	draining context.Context
}

// Open checks the settings, takes the address and prepares the queue. It must be the client's first use.
func Open(ctx context.Context, client *engine.Engine, config Config) (*Server, error) {
	config.Listen, config.MaxBody, config.MaxQueue = cmp.Or(config.Listen, DefaultListen), cmp.Or(config.MaxBody, DefaultMaxBody), cmp.Or(config.MaxQueue, DefaultMaxQueue)
	s := &Server{config: config, client: client}
	s.metrics = newMetrics(client)
	for _, step := range []func(context.Context) error{s.check, s.listen, s.lock, s.loadToken, s.openIntake, s.openQueue} {
		if err := step(ctx); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (s *Server) check(context.Context) error {
	switch settings := s.client.Config(); {
	case s.config.MaxQueue < 0:
		return ledger.Fail(ledger.Invalid, "--max-queue must be more than 0")
	case settings.Database != "" && settings.Account == "":
		return ledger.Fail(ledger.Invalid, "a node of a fleet must name the account that its Chrome is signed in to").
			Hint("Add --account NAME, with one name for all nodes of an account.")
	}
	var vendors []string
	for _, vendor := range s.config.Vendors {
		profile, err := s.client.Sites.Load(vendor)
		if err != nil {
			return err
		}
		vendors = append(vendors, profile.Name)
	}
	if s.config.Vendors = vendors; vendors == nil {
		s.config.Vendors = s.client.Sites.Names()
	}
	s.config.AllowHosts = slices.Clone(s.config.AllowHosts)
	for at, host := range s.config.AllowHosts {
		if s.config.AllowHosts[at] = hostName(host); host == "" || strings.ContainsAny(host, "/* ") {
			return ledger.Fail(ledger.Invalid, "--allow-host %q is not a host's name or address", host).Hint("Give it without a scheme or a wildcard, as in webai.example.com.")
		}
	}
	return nil
}

func (s *Server) listen(ctx context.Context) error {
	host, _, err := net.SplitHostPort(s.config.Listen)
	switch {
	case err != nil:
		return ledger.Fail(ledger.Invalid, "--listen: %w", err).Hint("Give a host and a port, as in %s.", DefaultListen)
	case !isLoopback(host) && (!s.config.Expose || len(s.config.AllowHosts) == 0):
		return ledger.Fail(ledger.Invalid, "%s can be reached from other machines, and the service commands a signed-in browser", s.config.Listen).
			Hint("Listen on 127.0.0.1, or add --expose and an --allow-host for each name that clients use.")
	}
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", s.config.Listen); err != nil {
		return ledger.Fail(ledger.ServerUnreachable, "%w", err).Hint("Stop what has that address, or give another with --listen.")
	}
	s.closers = append(s.closers, s.listener.Close)
	return nil
}

// lock makes this the home's one service, so that any job still marked as its own is a dead process's.
func (s *Server) lock(context.Context) error {
	home := s.client.Config().Home
	lock, locked := flock.New(filepath.Join(home, "serve.lock"), flock.SetPermissions(0o600)), false
	err := os.MkdirAll(home, 0o700)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return ledger.Fail(ledger.StoreWriteFailed, "%w", err)
	} else if !locked {
		return ledger.Fail(ledger.ServerUnreachable, "another webai serve is using %s", home).Hint("Use that one, or give this one a --home of its own.")
	}
	s.closers = append(s.closers, lock.Close)
	return nil
}

func (s *Server) openIntake(context.Context) (err error) {
	s.intake, err = newIntake(s.client.Config().Home, s.config.MaxBody, s.client.Node() != "")
	if err == nil {
		s.intake.presets = s.client.Config().Presets
	}
	return err
}

func (s *Server) openQueue(ctx context.Context) (err error) {
	if s.config.Artifacts != "" {
		if s.client.Files.Shared, err = blob.Open(ctx, s.config.Artifacts); err != nil {
			return err
		}
	} else if s.client.Node() != "" {
		s.config.Log.Warn("without --artifacts, only the node that saved a file can serve it")
	}
	s.client.Serve(engine.Hooks{Probed: s.metrics.probed})
	s.queue, err = queue.Open(ctx, s.client, queue.Config{Vendors: s.config.Vendors, Limit: s.config.MaxQueue, Log: s.config.Log, Ended: s.ended})
	return err
}

func (s *Server) ended(result contract.Result) {
	s.metrics.ended(result)
	var code ledger.Code // A message may quote the site, and so the prompt.
	if result.Error != nil {
		code = result.Error.Code
	}
	s.config.Log.Info("session ended", "session", result.SessionID, "vendor", result.Vendor, "state", result.State, "code", code)
}

func (s *Server) close() {
	for _, closer := range slices.Backward(s.closers) {
		_ = closer()
	}
}

// URL is where the service listens.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// Run serves until ctx ends, and then drains.
func (s *Server) Run(ctx context.Context) error {
	defer s.close()
	parts, ctx := errgroup.WithContext(ctx)
	s.draining = ctx
	web := &http.Server{
		Handler: s.handler(), ReadHeaderTimeout: headerTime, IdleTimeout: idleTime, MaxHeaderBytes: maxHeader,
		ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
	s.config.Log.Info("listening", "url", s.URL(), "vendors", strings.Join(s.config.Vendors, ","), "node", s.client.Node())
	parts.Go(func() error { return s.queue.Run(ctx) })
	parts.Go(func() error {
		if err := web.Serve(s.listener); ctx.Err() == nil {
			return ledger.Fail(ledger.ServerUnreachable, "%w", err)
		}
		return nil
	})
	parts.Go(func() error {
		<-ctx.Done()
		s.config.Log.Info("draining")
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
		defer cancel()
		if web.Shutdown(patience) != nil {
			_ = web.Close()
		}
		return nil
	})
	return parts.Wait()
}
