// Package dashboard is the service's web page: static files that call the HTTP
// API with the user's token, and the rendering of answers for them.
//
// Its invariant: nothing that a user or a site wrote runs or loads anything.
package dashboard

import (
	"cmp"
	"embed"
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"github.com/webai-cli/webai/ledger"
)

//go:embed index.html assets
var files embed.FS

// policy lets the page load only its own files, and images that it has fetched itself.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types answer"

// Handler serves / and /assets/…. They hold no data, so they need no token.
func Handler() http.Handler {
	// The system's table of types is not to be trusted: Windows may call a script plain text.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
	serve := func(w http.ResponseWriter, r *http.Request, name string) {
		content, err := read(name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		header := w.Header()
		header.Set("Content-Type", cmp.Or(types[path.Ext(name)], "text/plain")+"; charset=utf-8")
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		_, _ = w.Write(content) // A reader that has gone needs no word of it.
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "index.html") })
	mux.HandleFunc("GET /assets/", func(w http.ResponseWriter, r *http.Request) { serve(w, r, strings.TrimPrefix(r.URL.Path, "/")) })
	return mux
}

// read returns an embedded file, or the one script that is made: the meaning of each code.
func read(name string) ([]byte, error) {
	if name != "assets/meanings.js" {
		return files.ReadFile(name)
	}
	meanings := map[ledger.Code]string{}
	for _, definition := range ledger.Definitions() {
		meanings[definition.Code] = definition.Meaning
	}
	table, err := json.Marshal(meanings)
	return append([]byte("export default "), table...), err
}
