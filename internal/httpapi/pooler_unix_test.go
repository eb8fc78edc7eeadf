//go:build fleet && unix

package httpapi

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/testworld"
)

// behindPgBouncer returns the URL of an empty database, through a PgBouncer in that mode.
func behindPgBouncer(t *testing.T, mode string) string {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer"
	}
	address, err := url.Parse(newDatabase(t))
	must(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	password, _ := address.User.Password()
	settings := fmt.Sprintf("[databases]\n* = host=%s port=%s user=%s password=%s\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\n"+
		"unix_socket_dir =\nauth_type = any\npool_mode = %s\nserver_round_robin = 1\n",
		address.Hostname(), address.Port(), address.User.Username(), password, free.Addr().(*net.TCPAddr).Port, mode)
	if os.Geteuid() == 0 {
		settings += "user = nobody\n"
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	must(t, os.WriteFile(file, []byte(settings), 0o600))
	command := exec.CommandContext(t.Context(), program, file)
	log, err := command.StderrPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), "process up"); {
		if last := lines.Text(); !lines.Scan() {
			t.Fatalf("PgBouncer ended: %s", last)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	address.Host = free.Addr().String()
	return address.String()
}

func TestFleetBehindPgBouncer(t *testing.T) {
	t.Parallel()
	through := func(database, node string) func(*contract.Config) {
		return func(c *contract.Config) { c.Database, c.Account, c.Node = database, "team", node }
	}
	for _, mode := range []string{"transaction", "session"} {
		t.Run(mode, func(t *testing.T) {
			database, w := behindPgBouncer(t, mode), testworld.New(t)
			w.Site.Auto(echo)
			var together errgroup.Group
			for range 3 {
				client := browserless(t, t.TempDir(), through(database, "starter"))
				together.Go(func() error {
					defer client.Close()
					_, err := client.Count(t.Context(), contract.Filter{})
					return err
				})
			}
			must(t, together.Wait())
			s := startService(t, w.Engine(through(database, "a")), Config{})
			s.expectAnswer(s.submit(`{"prompt":"pooled","uploads":[{"name":"a.bin","data":"AP8="}]}`), "Answer to pooled")
			s.expect(s.call("GET", "/v1/sessions?search=pooled", ""), http.StatusOK, "")
			if log, _ := os.ReadFile(s.log); strings.Contains(string(log), "SQLSTATE") {
				t.Errorf("the database complained: %s", log)
			}
		})
	}
	_, err := openService(t, browserless(t, t.TempDir(), through(behindPgBouncer(t, "statement"), "a")), Config{})
	if err == nil || !strings.Contains(err.Error(), "statement pooling") {
		t.Errorf("in statement mode, got %v", err)
	}
}
