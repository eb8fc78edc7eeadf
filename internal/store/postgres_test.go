//go:build fleet

package store

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// freshDatabase makes a database for one test, and returns its URL.
func freshDatabase(t testing.TB) string {
	server, err := url.Parse(os.Getenv("WEBAI_TEST_POSTGRES"))
	if err != nil || server.Host == "" {
		t.Fatal("WEBAI_TEST_POSTGRES names no server: run the tests with scripts/with-postgres")
	}
	r := rig{TB: t}
	admin, err := pgx.Connect(ctx, server.String())
	r.must(err)
	name := "store_" + strings.ToLower(rand.Text())
	t.Cleanup(func() {
		_, _ = admin.Exec(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
		_ = admin.Close(ctx)
	})
	_, err = admin.Exec(ctx, "CREATE DATABASE "+name)
	r.must(err)
	server.Path = "/" + name
	return server.String()
}

func TestPostgres(t *testing.T) {
	runSuite(t, func(t *testing.T) string { return freshDatabase(t) })
}

func TestKeptPostgresStores(t *testing.T) {
	for _, version := range keptVersions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := rig{TB: t, place: freshDatabase(t)}
			dump, err := os.ReadFile("testdata/" + version + ".sql")
			r.must(err)
			// A dump clears the search path of its connection, so nothing else may use that one.
			restorer, err := pgx.Connect(ctx, r.place)
			r.must(err)
			_, err = restorer.Exec(ctx, string(dump))
			r.must(errors.Join(err, restorer.Close(ctx)))
			raw, err := sql.Open("pgx", r.place)
			r.must(err)
			defer raw.Close()
			testKept(r, raw, "testdata/"+version+".sql.json")
		})
	}
}

func BenchmarkPostgresSearch(b *testing.B) { benchmarkSearch(b, freshDatabase(b)) }

func TestNewerPostgresIsRefused(t *testing.T) {
	place := freshDatabase(t)
	r := rig{t, openAt(t, place), place}
	db, err := r.s.DB(ctx)
	r.must(err)
	_, err = db.ExecContext(ctx, `INSERT INTO webai_format (version_id, is_applied) VALUES ($1, true)`, Format+1)
	r.must(err)
	if _, err := openAt(t, place).Create(ctx, &session.Record{ID: "A"}, nil); !ledger.Is(err, ledger.StoreUnreadable) || !strings.Contains(err.Error(), "upgrade webai") {
		t.Errorf("got %v", err)
	}
	r.got(r.s.Count(ctx, Filter{}))(0)
}
