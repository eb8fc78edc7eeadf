//go:build apps

package apps

import (
	"context"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// app is a real chat app. To add one: a row here, a line in scripts/with-apps, and a profile.
type app struct {
	name string // of its folder in CHAT_APPS, and of its profile
	// start runs it in front of the model until the test ends, and returns the URL of a new chat.
	start func(t *testing.T, dir string, m *model) string

	// stop is the user's own idea of Stop, so that a wrong profile cannot agree with itself.
	stop         string
	errorWords   string // what it shows when the model's stream breaks
	hasURL       bool   // a conversation can be opened again
	takesFiles   bool
	altersSpaces bool // its editor does, whoever types
}

var realApps = []app{
	{name: "llama-cpp", start: startLlamaCpp, stop: "form button:has(.lucide-square)", errorWords: "Server Error", hasURL: true},
	{name: "gradio", start: startGradio, stop: "button[aria-label=Stop]", errorWords: "Error", takesFiles: true},
	{name: "deep-chat", start: startDeepChat, stop: "#stop-icon", errorWords: "Error, please try again", altersSpaces: true},
}

// startLlamaCpp takes the page from a llama-server that has no model, and answers the page's questions about one.
func startLlamaCpp(t *testing.T, dir string, m *model) string {
	port := freePort(t)
	serve(t, port, exec.Command(filepath.Join(dir, "bin", "llama-server"), "--offline", "--host", "127.0.0.1", "--port", port, "--models-dir", t.TempDir()))
	m.mux.Handle("/", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port}))
	m.mux.HandleFunc("GET /slots", serveJSON(`[]`))
	m.mux.HandleFunc("GET /props", serveJSON(`{"role": "model", "model_path": "mock", "total_slots": 1, "modalities": {},
		"default_generation_settings": {"n_ctx": 4096, "params": {}}}`))
	return m.url + "/"
}

func startGradio(t *testing.T, dir string, m *model) string {
	port := freePort(t)
	command := exec.Command(filepath.Join(dir, "bin", "python"), "testdata/chat.py", m.url+completionsPath)
	command.Env = append(os.Environ(), "GRADIO_SERVER_NAME=127.0.0.1", "GRADIO_SERVER_PORT="+port, "GRADIO_TEMP_DIR="+t.TempDir(),
		"GRADIO_ANALYTICS_ENABLED=False", "HF_HUB_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1")
	return serve(t, port, command)
}

func startDeepChat(_ *testing.T, dir string, m *model) string {
	// It handles events asynchronously and the end of the body at once, so it can lose those that arrive with the end.
	m.linger = time.Second
	m.mux.Handle("GET /dist/", http.FileServer(http.Dir(filepath.Join(dir, "node_modules", "deep-chat"))))
	m.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, request *http.Request) {
		http.ServeFile(w, request, "testdata/deep-chat.html")
	})
	return m.url + "/"
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	must(t, err)
	return port
}

// serve runs a server until the test ends, and returns its URL once it answers.
func serve(t *testing.T, port string, command *exec.Cmd) string {
	ctx, cancel := context.WithTimeout(t.Context(), caseTimeout)
	defer cancel()
	server := startProcess(t, command)
	address := "http://127.0.0.1:" + port + "/"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	must(t, err)
	for {
		response, err := http.DefaultClient.Do(request)
		if err == nil {
			response.Body.Close()
			return address
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-server.exited:
			t.Fatalf("%s ended as it started:\n%s%s", command, &server.stdout, &server.stderr)
		case <-ctx.Done():
			t.Fatalf("%s does not answer: %v", command, err)
		}
	}
}
