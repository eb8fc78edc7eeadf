package textfile

import (
	"strings"
	"unicode"
)

// Printable makes text unable to steer a terminal. Control characters become
// visible stand-ins rather than vanish, so that nothing is hidden from the
// reader. Line feeds and tabs stay, and CRLF becomes LF.
func Printable(text string) string {
	return strings.Map(standIn, strings.ReplaceAll(text, "\r\n", "\n"))
}

func standIn(r rune) rune {
	switch {
	case r == '\n', r == '\t':
		return r
	case r < ' ':
		return '␀' + r
	case r == 0x7F:
		return '␡'
	case unicode.IsControl(r), isBidiOverride(r):
		return unicode.ReplacementChar
	}
	return r
}

// isBidiOverride leaves out the direction marks, which right-to-left prose needs.
func isBidiOverride(r rune) bool {
	return r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}
