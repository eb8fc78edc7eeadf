package bundle

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"

	"github.com/webai-cli/webai/internal/textfile"
)

const sniffSize = 64 << 10

// entry is a path that a pattern matched.
type entry struct {
	source string  // where to read it
	text   *string // its content, if it has no file
	named  bool    // the user gave this very file
	reason string  // why it is left out, if it is
}

// read returns the entry's text, or the reason to leave it out. A named file
// that cannot be read is an error instead, since the user counts on it.
func (e entry) read(encoding textfile.Encoding, limit int64) (text, reason string, err error) {
	if e.reason != "" {
		return "", e.reason, nil
	}
	if e.text != nil {
		return *e.text, "", nil
	}
	text, err = readText(e.source, encoding, limit)
	switch {
	case errors.Is(err, textfile.ErrBinary):
		return "", reasonBinary, nil
	case errors.Is(err, textfile.ErrTooLarge):
		return "", "", fmt.Errorf("%w: this file alone is over %d bytes; leave it out with --context-exclude", ErrTooLarge, limit)
	case err != nil && e.named:
		return "", "", err
	case err != nil:
		return "", causeOf(err), nil
	case !e.named && holdsPrivateKey(text):
		return "", reasonSecret, nil
	}
	return text, "", nil
}

func readText(path string, encoding textfile.Encoding, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	// A large binary is told by its start: it is neither read nor held to the limit.
	r := bufio.NewReaderSize(f, sniffSize)
	head, _ := r.Peek(sniffSize)
	if _, err := encoding.Decode(head); errors.Is(err, textfile.ErrBinary) {
		return "", err
	}
	return encoding.Read(r, int(min(limit, math.MaxInt)))
}

// causeOf drops the path, which a Skip already has.
func causeOf(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "cannot be read: " + pathErr.Err.Error()
	}
	return err.Error()
}
