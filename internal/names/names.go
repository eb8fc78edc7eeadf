// Package names checks and derives the short names that sessions and batches go by.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/webai-cli/webai/ledger"
)

// maxLength is in bytes of a key or a label.
const maxLength = 256

// ContextMark parts the user's prompt from the context that is added to it.
const ContextMark = "\n\n---\n\nContext: "

// titleLength is how many characters of a prompt name its session.
const titleLength = 100

// Digest is a hash of the parts, whose boundaries count. It is stored, so it must never change.
func Digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Check refuses a key or a label that is not one short line.
func Check(names ...string) error {
	for _, name := range names {
		if len(name) > maxLength || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return ledger.Fail(ledger.Invalid, "a key or label is one line of text, of at most %d bytes", maxLength)
		}
	}
	return nil
}

// Title is the start of a prompt, without its context.
func Title(prompt string) string {
	prompt, _, _ = strings.Cut(prompt, ContextMark)
	title := []rune(ledger.Line(prompt[:min(len(prompt), 8*titleLength)]))
	if len(title) > titleLength {
		return string(title[:titleLength]) + "…"
	}
	return string(title)
}
