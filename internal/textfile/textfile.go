// Package textfile turns the bytes of a user's file into text, and text from a
// site into something safe to print. Decoded text is always valid UTF-8 with no
// NUL, no leading BOM and LF line ends. An encoding is never guessed: a BOM
// tells it, or the user does, or it is UTF-8.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	// ErrBinary means that the decoded bytes hold a NUL, which no text does.
	ErrBinary = errors.New("it holds NUL bytes, so it is binary, UTF-32, or UTF-16 without a BOM; save it as UTF-8")
	// ErrEncoding means that the bytes are damaged, or in another encoding.
	ErrEncoding = errors.New("cannot decode the text")
	// ErrTooLarge means that the decoded text is over the caller's limit.
	ErrTooLarge = errors.New("the text is too large")
)

// Encoding is the value of --encoding: the name, in the WHATWG Encoding
// Standard, of the encoding of files that have no BOM. Empty means UTF-8.
type Encoding string

// Check reports a name that is not known.
func (e Encoding) Check() error {
	_, err := e.lookup()
	return err
}

func (e Encoding) lookup() (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(string(e), "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("%q is not a known encoding; use a name such as utf-16le, windows-1252 or shift_jis", e)
	}
	return found, nil
}

// Decode reads data in this encoding, unless a BOM tells another, and normalizes it.
func (e Encoding) Decode(data []byte) (string, error) {
	fallback, err := e.lookup()
	if err != nil {
		return "", err
	}
	text, err := decode(data, fallback)
	switch {
	case errors.Is(err, ErrBinary):
		return "", fmt.Errorf("%w, or name its encoding, as in --encoding utf-16le", err)
	case err != nil:
		return "", fmt.Errorf("%w, or name its encoding, as in --encoding windows-1252", err)
	}
	return text, nil
}

// Read decodes r, and fails with ErrTooLarge if the text is over limit bytes.
// It stops reading an endless source.
func (e Encoding) Read(r io.Reader, limit int) (string, error) {
	return read(r, limit, e.Decode)
}

// Decode is Encoding.Decode for what --encoding does not apply to, such as the configuration.
func Decode(data []byte) (string, error) {
	return decode(data, unicode.UTF8)
}

// Read is Encoding.Read for what --encoding does not apply to.
func Read(r io.Reader, limit int) (string, error) {
	return read(r, limit, Decode)
}

func decode(data []byte, fallback encoding.Encoding) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), data)
	if err != nil {
		return "", fmt.Errorf("%w: %w; save it as UTF-8", ErrEncoding, err)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return "", ErrBinary
	}
	// A decoder writes U+FFFD for what it cannot read, and reports no error.
	if at := bytes.IndexRune(text, utf8.RuneError); at >= 0 && !encodesBack(text, data, fallback) {
		line := 1 + strings.Count(Normalize(string(text[:at])), "\n")
		return "", fmt.Errorf("%w: line %d is not %v, nor UTF-16 after a BOM; save it as UTF-8", ErrEncoding, line, fallback)
	}
	return Normalize(string(text)), nil
}

// encodesBack reports whether data says exactly text, so that each U+FFFD is the file's own.
func encodesBack(text, data []byte, fallback encoding.Encoding) bool {
	for _, each := range []encoding.Encoding{
		fallback,
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if back, err := each.NewEncoder().Bytes(text); err == nil && bytes.Equal(back, data) {
			return true
		}
	}
	return false
}

// Normalize drops a leading BOM and turns CRLF and lone CR into LF.
func Normalize(text string) string {
	text = strings.TrimLeft(text, "\uFEFF")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n")
}

func read(r io.Reader, limit int, decode func([]byte) (string, error)) (string, error) {
	// The least dense input is CRLF in UTF-16: four bytes for one, after a BOM.
	bound := 4*min(int64(limit), math.MaxInt64/8) + 3
	data, err := io.ReadAll(io.LimitReader(r, bound+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) <= bound {
		text, err := decode(data)
		if err != nil || len(text) <= limit {
			return text, err
		}
	}
	return "", fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
}
