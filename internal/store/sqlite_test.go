package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestSQLite(t *testing.T) {
	runSuite(t, func(t *testing.T) string { return filepath.Join(t.TempDir(), "a home #1 100%", "webai.db") })
}

func TestStoreIsPrivate(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	r := rig{TB: t, s: openAt(t, filepath.Join(home, "webai.db"))}
	r.create(&session.Record{ID: "A"})
	files, err := filepath.Glob(filepath.Join(home, "*"))
	r.must(err)
	for _, path := range append(files, home) {
		if info, err := os.Stat(path); err != nil || (info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows") {
			t.Errorf("%s is open to others: %v, %v", path, info, err)
		}
	}
}

// copyOfFormat1 copies a store that webai wrote in format 1, with its bytes changed by edit. That file is never to be written anew.
func copyOfFormat1(t *testing.T, edit func([]byte) []byte) (rig, []byte) {
	r := rig{TB: t, place: filepath.Join(t.TempDir(), "webai.db")}
	content, err := os.ReadFile("testdata/format-1.db")
	r.must(err)
	content = edit(content)
	r.must(os.WriteFile(r.place, content, 0o600))
	r.s = openAt(t, r.place)
	return r, content
}

func TestUnreadableStoreIsLeftUntouched(t *testing.T) {
	withFormat := func(version uint32) func([]byte) []byte {
		return func(file []byte) []byte {
			binary.BigEndian.PutUint32(file[60:], version) // user_version, in SQLite's header
			return file
		}
	}
	for name, edit := range map[string]func([]byte) []byte{
		"empty":             func([]byte) []byte { return nil },
		"not a database":    func([]byte) []byte { return []byte(`{"version": 1, "sessions": []}`) },
		"cut short":         func(file []byte) []byte { return file[:len(file)/2] },
		"pages overwritten": func(file []byte) []byte { return append(file[:4096], bytes.Repeat([]byte{0xAA}, len(file)-4096)...) },
		"another program's": withFormat(0),
		"a newer format":    withFormat(Format + 1),
	} {
		t.Run(name, func(t *testing.T) {
			r, before := copyOfFormat1(t, edit)
			_, listErr := r.s.List(ctx, Filter{})
			_, leasesErr := r.s.Leases(ctx, "")
			_, createErr := r.s.Create(ctx, &session.Record{ID: "A"}, nil)
			for _, err := range []error{listErr, leasesErr, createErr, r.s.Check(ctx)} {
				if !ledger.Is(err, ledger.StoreUnreadable) {
					t.Errorf("got %v", err)
				}
			}
			r.must(r.s.Close())
			if after, err := os.ReadFile(r.place); err != nil || !bytes.Equal(after, before) {
				t.Errorf("the file has changed: %v", err)
			}
		})
	}
}

func TestLogWithoutItsStoreIsRefused(t *testing.T) {
	place := filepath.Join(t.TempDir(), "webai.db")
	r := rig{TB: t, s: openAt(t, place)}
	r.must(os.WriteFile(place+"-wal", []byte("log"), 0o600))
	if _, err := r.s.List(ctx, Filter{}); !ledger.Is(err, ledger.StoreUnreadable) {
		t.Errorf("got %v", err)
	}
}

func TestFormat1OpensWhole(t *testing.T) {
	r, _ := copyOfFormat1(t, bytes.Clone)
	r.must(r.s.Check(ctx))
	records, err := r.s.List(ctx, Filter{})
	if err != nil || len(records) != 3 {
		t.Fatalf("got %v, %v", records, err)
	}
	open, stopped, complete := records[0], records[1], records[2]
	r.got([]any{open.State, stopped.Failure.Code, complete.Artifacts[1].Label, complete.Ledger[0].Code}, nil)([]any{session.Sent, ledger.Cancelled, "a.csv", ledger.FileFetchFailed})
	r.got(idOf(r.s.ByKey(ctx, "first")))(complete.ID)
	r.got(r.s.Text(ctx, open.ID, session.PromptText))("안녕하세요")
	r.got(r.s.Text(ctx, complete.ID, session.AnswerText))("Here: [a.csv](sandbox:/mnt/data/a.csv) and [lost.csv](sandbox:/mnt/data/lost.csv)")

	db, err := r.s.DB(ctx)
	r.must(err)
	readsAllFields[session.Record](r, db, `SELECT record FROM sessions`)
	readsAllFields[session.Event](r, db, `SELECT event FROM events`)
	readsAllFields[lease.Lease](r, db, `SELECT lease FROM leases`)
	r.move(open.ID, session.Cancelled)
}

// readsAllFields fails for a stored field that has since been renamed or dropped.
func readsAllFields[T any](r rig, db querier, query string) {
	stored, err := documents[json.RawMessage](ctx, db, query)
	r.got(len(stored) > 0, err)(true)
	for _, text := range stored {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		r.must(decoder.Decode(new(T)))
	}
}

func BenchmarkRead(b *testing.B) {
	for _, count := range []int{100, 100_000} {
		r := rig{TB: b, s: openAt(b, filepath.Join(b.TempDir(), "webai.db"))}
		id := func(n int) string { return fmt.Sprintf("%026d", n) }
		for from := 0; from < count; from += 5000 {
			r.must(r.s.write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
				for n := from; n < min(from+5000, count) && err == nil; n++ {
					state := map[bool]session.State{true: session.Sent, false: session.Complete}[n < 5]
					err = r.s.insert(ctx, tx, &session.Record{ID: id(n), Vendor: "chatgpt", State: state, Title: fmt.Sprintf("%800d", n)})
				}
				return err
			}))
		}
		for n := range 14 {
			r.addLeases("chrome", lease.Lease{ID: id(n), Browser: "chrome", SessionID: id(n), State: lease.Pooled})
		}
		for _, read := range []struct {
			name string
			do   func() (any, error)
		}{
			{"List", func() (any, error) { return r.s.List(ctx, Filter{Limit: 50}) }},
			{"ListOpen", func() (any, error) { return r.s.List(ctx, Filter{States: session.OpenStates(), Vendor: "chatgpt"}) }},
			{"Get", func() (any, error) { return r.s.Get(ctx, id(count/2)) }},
			{"Leases", func() (any, error) { return r.s.Leases(ctx, "chrome") }},
		} {
			b.Run(fmt.Sprintf("%s/%d", read.name, count), func(b *testing.B) {
				for b.Loop() {
					if _, err := read.do(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
