package e2e_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	stageQuietMS  = 150
	scenePatience = 25 * time.Second
	// glimpse is a wait that outlasts the stage's quiet window several times.
	glimpse = 700 * time.Millisecond
)

// stage is one world for many scenes, which take turns.
type stage struct{ *testworld.World }

func newStage(t *testing.T) stage { return stage{testworld.New(t)} }

// scene is one subtest on one site, with a home of its own.
type scene struct {
	stage
	t       *testing.T
	site    string // a vendor, or one of ChatGPT's layouts
	vendor  string
	client  *webai.Client
	options webai.Options
}

const exampleProfile = `title = "Example Chat"
home = "https://chat.example.test/"
conversation = '^/t/([0-9a-f]+)$'

[layouts.current]
composer = '.ask-text'
send = '.ask-send'
stop = '.ask-stop'
prompt = '.from-you'
answer = '.from-bot'
body = '.prose'
finished = '[data-state="done"]'
cancelled = '[data-state="stopped"]'
failed = '[role=alert]'
image = 'img.picture'
file = 'a[href*="/files/"]'
upload = { input = 'input[type=file]', chip = '[role=group]', busy = '[role=progressbar]' }
model = { trigger = '.ask-model', item = '[role=menuitemradio]', checked = '[aria-checked="true"]' }
`

func (s stage) on(t *testing.T, site string, adjust func(*fixtures.Options)) *scene {
	t.Helper()
	c := &scene{stage: s, t: t, site: site, vendor: site}
	layout, options := "current", fixtures.Options{}
	switch site {
	case "autumn":
		c.vendor, layout, options.HiddenPages = fixtures.ChatGPT, site, true
	case "earlier":
		c.vendor, layout, options.Layout = fixtures.ChatGPT, site, fixtures.LayoutEarlier
	}
	if adjust != nil {
		adjust(&options)
	}
	s.Site.Set(func(o *fixtures.Options) { *o = options })

	profile := "revised = \"2999-01-01\"\n[layouts." + layout + "]\n"
	if site == fixtures.Example {
		profile = exampleProfile
	}
	config := s.Config()
	config.Home = filepath.Join(t.TempDir(), "home")
	c.must(os.MkdirAll(filepath.Join(config.Home, "profiles"), 0o700))
	c.must(os.WriteFile(filepath.Join(config.Home, "profiles", c.vendor+".toml"), fmt.Appendf(nil, "%squiet_ms = %d\n", profile, stageQuietMS), 0o600))
	var err error
	c.client, err = webai.Open(config)
	c.must(err)
	tabs := s.TabIDs()
	t.Cleanup(func() {
		_ = c.client.Close()
		for _, id := range s.TabIDs() {
			if !slices.Contains(tabs, id) {
				_ = s.Browser.CloseTab(s.Ctx, id)
			}
		}
	})
	return c
}

func (c *scene) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *scene) until(done func() bool) {
	c.t.Helper()
	for tick, end := time.Tick(50*time.Millisecond), time.Now().Add(25*time.Second); !done(); <-tick {
		if time.Now().After(end) {
			c.t.Fatal("what the test waits for did not happen")
		}
	}
}

// complete gives a request the scene's vendor and, if it has none, a prompt that no other scene sends.
func (c *scene) complete(request webai.Request) webai.Request {
	request.Vendor, request.Prompt = c.vendor, cmp.Or(request.Prompt, c.t.Name())
	return request
}

func (c *scene) send(request webai.Request) (webai.Result, *fixtures.Reply) {
	c.t.Helper()
	sent := c.client.Send(c.Ctx, c.complete(request), c.options)
	c.must(sent.Err())
	return sent, c.Reply()
}

func (c *scene) poll(sent webai.Result) webai.Result {
	return c.client.Poll(c.Ctx, sent.SessionID, webai.Options{Wait: scenePatience})
}

func (c *scene) pollAside(sent webai.Result) <-chan webai.Result {
	result := make(chan webai.Result, 1)
	go func() { result <- c.poll(sent) }()
	return result
}

// pending polls for a moment, which must find no answer.
func (c *scene) pending(sent webai.Result) webai.Result {
	c.t.Helper()
	result := c.client.Poll(c.Ctx, sent.SessionID, webai.Options{Wait: glimpse})
	if result.State != session.Sent || result.AnswerText != nil {
		c.t.Fatalf("the session is %s, with the answer %q: %v", result.State, result.Answer(), result.Err())
	}
	return result
}

func (c *scene) answered(sent webai.Result, want string) webai.Result {
	c.t.Helper()
	result := c.poll(sent)
	if c.must(result.Err()); result.Answer() != want {
		c.t.Fatalf("the answer is\n%s\nwant\n%s", result.Answer(), want)
	}
	return result
}

func (c *scene) failed(result webai.Result, code ledger.Code) webai.Result {
	c.t.Helper()
	if result.Error == nil || result.Error.Code != code || result.AnswerText != nil {
		c.t.Fatalf("the answer is %q and the error %v, want %s", result.Answer(), result.Err(), code)
	}
	return result
}

// refused sends a request that must fail with nothing sent.
func (c *scene) refused(request webai.Request, code ledger.Code, says string) {
	c.t.Helper()
	before := len(c.Site.Prompts())
	result := c.failed(c.client.Send(c.Ctx, c.complete(request), c.options), code)
	if !strings.Contains(result.Error.Message, says) || len(c.Site.Prompts()) != before {
		c.t.Errorf("%d prompts were sent, and the error is %q; want none, and %q", len(c.Site.Prompts())-before, result.Error.Message, says)
	}
}

func warns(result webai.Result, code ledger.Code) bool { return result.Observations.Has(code) }
