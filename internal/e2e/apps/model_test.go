//go:build apps

package apps

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"
)

const completionsPath = "/v1/chat/completions"

// model is an OpenAI-compatible server whose every reply is written by the test.
// An app adds the routes of its own page to mux.
type model struct {
	url     string
	mux     *http.ServeMux
	replies chan *reply
	linger  time.Duration // between a reply's last event and the end of its body
}

// reply is an open response to one prompt.
type reply struct {
	prompt  string
	earlier int // user messages before it in the request

	events chan string // closed to cut the connection
}

func startModel(t *testing.T) *model {
	m := &model{mux: http.NewServeMux(), replies: make(chan *reply, 16)}
	m.mux.HandleFunc("POST "+completionsPath, m.complete)
	m.mux.HandleFunc("GET /v1/models", serveJSON(`{"object": "list", "data": [{"id": "mock", "object": "model"}], "models": [{"name": "mock", "model": "mock"}]}`))
	server := httptest.NewServer(m.mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.url = server.URL
	return m
}

func serveJSON(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, body)
	}
}

// content is a message's text, which comes as a string or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text content }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += part.Text
	}
	return nil
}

const lastEvent = "[DONE]"

func (m *model) complete(w http.ResponseWriter, request *http.Request) {
	var body struct {
		Messages []struct {
			Role    string
			Content content
		}
	}
	if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// The buffer holds a whole answer, so a test never blocks on a client that has left.
	r := &reply{earlier: -1, events: make(chan string, 1024)}
	for _, message := range body.Messages {
		if message.Role == "user" {
			r.prompt = string(message.Content)
			r.earlier++
		}
	}
	r.send(map[string]string{"role": "assistant", "content": ""}, nil)
	m.replies <- r

	w.Header().Set("Content-Type", "text/event-stream")
	for {
		select {
		case <-request.Context().Done():
			return
		case event, open := <-r.events:
			if !open {
				panic(http.ErrAbortHandler)
			}
			fmt.Fprintf(w, "data: %s\n\n", event)
			if http.NewResponseController(w).Flush() != nil {
				return
			}
			if event == lastEvent {
				time.Sleep(m.linger)
				return
			}
		}
	}
}

func (r *reply) send(delta map[string]string, finishReason any) {
	choice := map[string]any{"index": 0, "delta": delta, "finish_reason": finishReason}
	event, _ := json.Marshal(map[string]any{"object": "chat.completion.chunk", "model": "mock", "choices": []any{choice}})
	r.events <- string(event)
}

// write streams text in pieces that split its Markdown anywhere.
func (r *reply) write(text string) {
	for piece := range slices.Chunk([]rune(text), 13) {
		r.send(map[string]string{"content": string(piece)}, nil)
	}
}

func (r *reply) finish(text string) {
	r.write(text)
	r.send(map[string]string{}, "stop")
	r.events <- lastEvent
}

// cut drops the connection in mid-body.
func (r *reply) cut() { close(r.events) }
