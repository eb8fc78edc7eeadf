package record

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

const (
	// MaxRaw is the most bytes that Answer.Raw has.
	MaxRaw = 4 << 20
	// shortenedKey marks a stored record that had to lose some of its text.
	shortenedKey = "webai_shortened"
)

// rawJSON encodes a turn's part of a record, and leaves its markup legible.
func rawJSON(part map[string]any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(part) // It is made of strings and of JSON that was just decoded.
	return b.Bytes()
}

// shorten fits a record into MaxRaw by clipping its longest texts, which are mostly what tools gave the model.
func shorten(raw []byte) []byte {
	if len(raw) <= MaxRaw {
		return raw
	}
	var part map[string]any
	if json.Unmarshal(raw, &part) == nil {
		part[shortenedKey] = true
		for limit := MaxRaw / 4; limit >= 256; limit /= 4 {
			clip(part, limit)
			if raw = rawJSON(part); len(raw) <= MaxRaw {
				return raw
			}
		}
	}
	return rawJSON(map[string]any{shortenedKey: true})
}

func clip(value any, limit int) any {
	switch value := value.(type) {
	case string:
		return strings.ToValidUTF8(value[:min(len(value), limit)], "")
	case []any:
		for at := range value {
			value[at] = clip(value[at], limit)
		}
	case map[string]any:
		for key := range value {
			value[key] = clip(value[key], limit)
		}
	}
	return value
}

// secretValue matches what follows the name of a JSON field, also within a string, or of a URL's parameter.
var secretValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\\*"\s*:\s*\\*"((?:[^"\\]|\\+/|\\+u[0-9a-fA-F]{4})+)|=((?:[^"\\&\s)>]|\\+/)+))`)
})

// maskSecrets overwrites, in place, the value of every field and URL parameter whose name ends as a credential's does.
// It looks for the names first, since a pattern over the whole of a large record would delay the answer.
func maskSecrets(raw []byte) []byte {
	lower := make([]byte, len(raw))
	for at, c := range raw {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower[at] = c
	}
	for _, name := range []string{"token", "cookie", "secret", "authorization", "credential", "signature", "sig", "verify"} {
		for at := 0; ; {
			found := bytes.Index(lower[at:], []byte(name))
			if found < 0 {
				break
			}
			at += found + len(name)
			match := secretValue().FindSubmatchIndex(raw[at:])
			if match == nil || (raw[at] == '=' && !endsInParameter(lower[:at])) {
				continue
			}
			start := max(match[2], match[4])
			copy(raw[at+start:], bytes.Repeat([]byte("x"), match[1]-start))
		}
	}
	return raw
}

func endsInParameter(text []byte) bool {
	const longestName = 64
	tail := text[max(0, len(text)-longestName):]
	before := bytes.TrimRight(tail, "abcdefghijklmnopqrstuvwxyz0123456789_-")
	return bytes.HasSuffix(before, []byte("?")) || bytes.HasSuffix(before, []byte("&")) || bytes.HasPrefix(tail[len(before):], []byte("u0026"))
}
