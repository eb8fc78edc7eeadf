// Package textfile turns the bytes of a user's file into text, and text from a
// site into something safe to print. Decoded text is always valid UTF-8 with no
// NUL, no leading BOM and LF line ends; an encoding in doubt is an error, never
// a guess.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"
)

var (
	// ErrBinary means that the bytes are not text in any encoding we know.
	ErrBinary = errors.New("the content is binary, not text; if it is text, save it as UTF-8")
	// ErrEncoding means that the bytes look like text in a legacy or damaged encoding.
	ErrEncoding = errors.New("cannot decode the text")
	// ErrTooLarge means that the decoded text is over the caller's limit.
	ErrTooLarge = errors.New("the text is too large")
)

// Decode reads UTF-8, UTF-16 or UTF-32 and normalizes it.
func Decode(data []byte) (string, error) {
	text, err := decode(data)
	if err != nil {
		return "", err
	}
	if strings.ContainsRune(text, 0) {
		return "", ErrBinary
	}
	return Normalize(text), nil
}

func decode(data []byte) (string, error) {
	for _, enc := range wideEncodings {
		if rest, ok := bytes.CutPrefix(data, []byte(enc.bom)); ok {
			return enc.decode(rest)
		}
	}
	if text, ok := guessUTF16(data); ok {
		return text, nil
	}
	if utf8.Valid(data) {
		return string(data), nil
	}
	if bytes.ContainsFunc(data, isBinaryControl) {
		return "", ErrBinary
	}
	at := firstInvalid(data)
	return "", fmt.Errorf("%w: line %d is not UTF-8 (byte 0x%02X) and could be Windows-1252 or another code page; "+
		"save it as UTF-8, for example with iconv -f WINDOWS-1252 -t UTF-8",
		ErrEncoding, lineAfter(string(data[:at])), data[at])
}

// Normalize drops a leading BOM and turns CRLF and lone CR into LF.
func Normalize(text string) string {
	text = strings.TrimLeft(text, "\uFEFF")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n")
}

// Read decodes r, and fails with ErrTooLarge if the text is over limit bytes.
// It stops reading an endless source.
func Read(r io.Reader, limit int) (string, error) {
	// The least dense input is CRLF in UTF-32: eight bytes for one, after a BOM.
	bound := 8*min(int64(limit), math.MaxInt64/16) + 4
	data, err := io.ReadAll(io.LimitReader(r, bound+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) <= bound {
		text, err := Decode(data)
		if err != nil || len(text) <= limit {
			return text, err
		}
	}
	return "", fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
}

// isBinaryControl leaves out the controls that logs and old sources do hold:
// bell to carriage return, the DOS end-of-file mark and escape.
func isBinaryControl(r rune) bool {
	return r < '\a' || r > '\r' && r < ' ' && r != 0x1A && r != 0x1B
}

func firstInvalid(data []byte) int {
	at := 0
	for at < len(data) {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return at
}

func lineAfter(prefix string) int {
	return 1 + strings.Count(Normalize(prefix), "\n")
}
