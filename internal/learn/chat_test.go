package learn_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// build says how testdata/chat.html is made. All its names are scrambled.
type build struct {
	Send string // named, div (which ignores Enter), unnamed or enter
	End  string // attribute, buttons, class, or nothing
	URL  string // what precedes a conversation's id

	Stop, Shadow, Editable, Sidebar, Captions, CodeCaption, Thoughts bool
	// Echo has the model repeat the prompt, and Terse say the same few words each time.
	Echo, Terse bool

	Names map[string]string
}

const (
	fullAnswer = "Rivers run to the sea, and the sea is never full.\n\n```python\nif a < b:\n    print(a)\n```\n\nThat is the whole of it."
	holdWord   = "slowly"
)

// chat is a running stand-in. The answer to a prompt with holdWord stops halfway until release is closed.
type chat struct {
	url     string
	release chan struct{}

	mu      sync.Mutex
	build   build
	prompts []string
}

func scramble(seed uint64, names ...string) map[string]string {
	random := rand.New(rand.NewPCG(seed, 0))
	scrambled := map[string]string{}
	for _, name := range names {
		letters := make([]byte, 7)
		for at := range letters {
			letters[at] = byte('a' + random.IntN(26))
		}
		scrambled[name] = string(letters)
	}
	return scrambled
}

func startChat(t *testing.T, b build, seed uint64) *chat {
	b.Names = scramble(seed, strings.Fields("page side titles thread bar editor slot extra control send stop caption language block name time row user bot live state writing done tools copy text")...)
	c := &chat{build: b, release: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/chat.html") })
	mux.HandleFunc("GET /app.json", func(w http.ResponseWriter, _ *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		_ = json.NewEncoder(w).Encode(c.build)
	})
	mux.HandleFunc("POST /asked", c.answer)
	mux.HandleFunc("POST /held", func(http.ResponseWriter, *http.Request) {
		select {
		case <-c.release:
		case <-t.Context().Done():
		}
	})
	mux.HandleFunc("POST /pressed", func(_ http.ResponseWriter, r *http.Request) {
		button, _ := io.ReadAll(r.Body)
		t.Errorf("a button other than Send was pressed: %s", button)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	c.url = server.URL + "/"
	return c
}

func (c *chat) answer(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	prompt := string(body)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.prompts = append(c.prompts, prompt)
	holds := strings.Contains(prompt, holdWord)
	text := fullAnswer
	if c.build.Echo && !holds {
		text = "You said: " + prompt
	} else if c.build.Terse && !holds {
		text = "No, I would rather not."
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"id": fmt.Sprintf("k%dx7f3a9", len(c.prompts)), "text": text, "holds": holds})
}

func (c *chat) asked() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.prompts)
}

// rename gives parts other names, as a release of the site does.
func (c *chat) rename(seed uint64, names ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, scrambled := range scramble(seed, names...) {
		c.build.Names[name] = scrambled
	}
}
