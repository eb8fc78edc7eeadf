//go:build fleet

package httpapi

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/internal/testworld"
)

// newDatabase returns the URL of an empty database, since other tests share the server.
func newDatabase(t testing.TB) string {
	address, err := url.Parse(os.Getenv("WEBAI_TEST_POSTGRES"))
	if err != nil || address.Host == "" {
		t.Fatal("WEBAI_TEST_POSTGRES names no server; run task test:fleet")
	}
	admin, err := sql.Open("pgx", address.String())
	must(t, err)
	name := "fleet_" + strings.ToLower(rand.Text())
	_, err = admin.Exec("CREATE DATABASE " + name)
	must(t, err)
	t.Cleanup(func() {
		_, err := admin.Exec("DROP DATABASE " + name + " WITH (FORCE)")
		must(t, err)
		must(t, admin.Close())
	})
	address.Path = "/" + name
	return address.String()
}

type fleet struct {
	*testworld.World
	t      *testing.T
	reader *engine.Engine
	bucket string
}

func newFleet(t *testing.T) fleet {
	database, w := newDatabase(t), testworld.New(t)
	backend := s3mem.New()
	must(t, backend.CreateBucket("answers"))
	s3 := httptest.NewServer(gofakes3.New(backend).Server())
	t.Cleanup(s3.Close)
	w.Env = []string{"WEBAI_DATABASE=" + database, "WEBAI_HEARTBEAT_S=1", "AWS_ACCESS_KEY_ID=test-key", "AWS_SECRET_ACCESS_KEY=test-secret"}
	return fleet{w, t, w.Engine(func(c *contract.Config) { c.Database = database }), "s3://answers?endpoint=" + s3.URL}
}

// node starts a service with a home and a Chrome of its own, which has one tab for each site.
func (f fleet) node(name, account string, args ...string) (process, *fixtures.Browser) {
	browser, err := fixtures.StartBrowser(f.Ctx, f.Site)
	must(f.t, err)
	f.t.Cleanup(func() { _ = browser.Close() })
	f.Write(name+"/config.toml", "send_gap = 0\n[tabs]\nactive_per_vendor = 1\n")
	return startProcess(f.t, f.World, append(args, "--home", name, "--cdp", browser.Addr(), "--node", name, "--account", account, "--artifacts", f.bucket)...), browser
}

func TestFleetOutlivesANodeKilledInMidAnswer(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	a, chrome := f.node("a", "team")
	early := a.submit(`{"prompt":"early"}`)
	reply := f.Reply()
	link := reply.File("notes.txt", []byte("saved by a"))
	reply.Finish(link)
	a.expectAnswer(early, link)

	b, _ := f.node("b", "team")
	var ids []string
	for n := range 5 {
		ids = append(ids, []process{a, b}[n%2].submit(fmt.Sprintf(`{"prompt":"job %d"}`, n)))
	}
	replies := []*fixtures.Reply{f.Reply(), f.Reply()}
	nodes := map[string]bool{}
	for n, reply := range replies {
		reply.Say("Answer ")
		awaitEvent(f.World, f.reader, ids[n], "sent")
		nodes[f.reader.Show(f.Ctx, ids[n]).Node] = true
	}
	if len(nodes) != 2 {
		t.Fatalf("the first two jobs went to %v", nodes)
	}
	a.kill()
	chrome.Kill()
	for _, reply := range replies {
		reply.Finish("to " + reply.Prompt)
	}
	f.Site.Auto(echo)
	for n, id := range ids {
		if result := b.expectAnswer(id, fmt.Sprint("Answer to job ", n)); result.Node != "b" {
			t.Errorf("job %d ended on %s", n, result.Node)
		}
	}
	if sent := len(f.Site.Prompts()); sent != 6 {
		t.Errorf("%d prompts were sent, want 6", sent)
	}
	if got := b.call("GET", "/v1/sessions/"+early+"/artifacts/notes.txt", ""); got.body != "saved by a" {
		t.Errorf("the dead node's file is %s", got.body)
	}
	mustHold(t, b.call("GET", "/v1/leases", "").body, `"liveness":"unknown"`) // The dead node's tab is not judged.
}

func TestFleetRoutesBySiteAndAccount(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.Site.Auto(echo)
	ann, _ := f.node("a", "ann", "--vendors", "chatgpt")
	first, forClaude := ann.submit(`{"prompt":"first"}`), ann.submit(`{"prompt":"for Claude","vendor":"claude"}`)
	ann.expectAnswer(first, "Answer to first")
	ann.kill()

	bob, _ := f.node("b", "bob")
	followUp := bob.submit(`{"prompt":"more","session":"` + first + `"}`)
	for id, prompt := range map[string]string{forClaude: "for Claude", bob.submit(`{"prompt":"later"}`): "later"} {
		if result := bob.expectAnswer(id, "Answer to "+prompt); result.Account != "bob" {
			t.Errorf("%q went to %s", prompt, result.Account)
		}
	}
	if got := bob.call("GET", "/v1/sessions/"+followUp, ""); got.code != http.StatusOK || got.Status != contract.StatusQueued {
		t.Fatalf("with no node of its account, the follow-up is %s", got.body)
	}
	f.node("c", "ann")
	if result := bob.expectAnswer(followUp, "Answer to more"); result.Node != "c" {
		t.Errorf("the follow-up went to %s", result.Node)
	}
}

func TestFleetUpkeepReachesSharedStorage(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.Site.Auto(echo)
	shared := t.TempDir()
	f.bucket = "file://" + shared
	a, _ := f.node("a", "team")
	for _, with := range [][]string{nil, {"--artifacts", f.bucket}} {
		prompt := fmt.Sprint("with ", len(with))
		id := a.submit(`{"prompt":"` + prompt + `"}`)
		a.expectAnswer(id, "Answer to "+prompt)
		// The commands run in a home that has none of the files.
		if _, exit := f.Run(append([]string{"sessions", "verify", id}, with...)...); (exit == 0) != (with != nil) {
			t.Errorf("verify %v exited with %d", with, exit)
		}
		if result, exit := f.Run(append([]string{"sessions", "delete", id}, with...)...); exit != 0 {
			t.Fatal(result.Err())
		}
		if _, err := os.Stat(filepath.Join(shared, finalizer.Folder(id))); os.IsNotExist(err) != (with != nil) {
			t.Errorf("after delete %v, the shared folder gives %v", with, err)
		}
	}
}

func BenchmarkQueueOnPostgres(b *testing.B) {
	database := newDatabase(b)
	benchmarkQueue(b, func(c *contract.Config) { c.Database = database })
}
