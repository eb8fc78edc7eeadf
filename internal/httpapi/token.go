package httpapi

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

const minToken = 16

// tokenFile is where a home folder keeps the token that the service made.
func tokenFile(home string) string { return filepath.Join(home, "token") }

func readToken(home string) (string, error) {
	data, err := os.ReadFile(tokenFile(home))
	if err != nil {
		return "", err
	}
	token, err := textfile.Decode(data)
	return strings.TrimSpace(token), err
}

func (s *Server) loadToken(context.Context) (err error) {
	source, token := "WEBAI_TOKEN", strings.TrimSpace(s.config.Token)
	if home := s.client.Config().Home; token == "" {
		source = tokenFile(home)
		if token, err = readToken(home); errors.Is(err, fs.ErrNotExist) {
			token = rand.Text()
			_, err = safefile.Write(source, func(w io.Writer) error { _, err := io.WriteString(w, token+"\n"); return err })
		}
		if err != nil {
			return ledger.Fail(ledger.StoreWriteFailed, "cannot keep the token in %s: %w", source, err)
		}
	}
	if err := checkToken(token, source); err != nil {
		return err
	}
	s.config.Token = token
	s.config.Log.Info("requests need the token", "from", source)
	return nil
}

func checkToken(token, source string) error {
	if len(token) < minToken || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return ledger.Fail(ledger.Invalid, "the token of %s is not %d or more printable ASCII characters without spaces", source, minToken).Hint("Replace it, or remove it to have one made.")
	}
	return nil
}

// ClientToken is the token to show a service: the given one, or for a service on this machine that of the home folder.
func ClientToken(given, home, host string) (string, error) {
	source, token := "WEBAI_TOKEN", strings.TrimSpace(given)
	if token == "" && isLoopback(host) {
		source = tokenFile(home)
		token, _ = readToken(home)
	}
	if token == "" {
		return "", ledger.Fail(ledger.Unauthorized, "the service needs a token").Hint("Set WEBAI_TOKEN to that of the file token in the service's home folder.")
	}
	return token, checkToken(token, source)
}
