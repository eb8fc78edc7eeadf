package extract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/util"
)

var (
	// opening is the start of what was surely meant as JSON.
	opening = regexp.MustCompile(`^(\{\s*["']|\[\s*[{"\[]|\[\s*-?[\d.]+\s*,\s*\n)`)
	// footnote is a citation or a check box, which happens to be JSON too.
	footnote = regexp.MustCompile(`^(\[[\d,\s\[\]]*\]|\{\s*\})$`)
)

// JSON returns the answer's one JSON value, as it was written. Of several it takes the one that fits the schema, if that
// is not nil. escaped says that the Markdown was made from a page, so that its prose has backslashes that nobody wrote.
func JSON(answer string, schema *Schema, escaped bool) (string, error) {
	values, err := valuesOf(answer, escaped)
	if err != nil {
		return "", fmt.Errorf("the answer's JSON is not valid: %w", err)
	}
	var fitting []string
	var misfit error
	seen := map[string]bool{}
	for _, value := range values {
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(value)) // It is valid.
		if seen[compact.String()] {
			continue
		}
		seen[compact.String()] = true
		if err := schema.validate(value); err != nil {
			misfit = cmp.Or(misfit, err)
		} else {
			fitting = append(fitting, value)
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return "", fmt.Errorf("the answer has %d JSON values, and it cannot be told which is meant", len(fitting))
	case misfit != nil:
		return "", fmt.Errorf("the answer's JSON does not fit the schema: %w", misfit)
	}
	return "", errors.New("the answer has no JSON")
}

// valuesOf looks in blocks marked as JSON, then in unmarked ones, then in the prose. Code in another language is never read.
func valuesOf(answer string, escaped bool) ([]string, error) {
	var marked, unmarked []string
	var prose strings.Builder
	done := 0
	for _, b := range fencedOnly(blocksOf(answer)) {
		prose.WriteString(answer[done:b.start])
		done = b.stop
		content := strings.TrimSpace(b.content)
		switch {
		case strings.HasPrefix(b.language, "json"):
			marked = append(marked, content)
		case b.language != "" && b.language != "text" && b.language != "plaintext":
		case opening.MatchString(content), strings.ContainsAny(content[:1], "{[") && json.Valid([]byte(content)):
			unmarked = append(unmarked, content)
		}
	}
	prose.WriteString(answer[done:])
	if len(marked) == 0 {
		marked = unmarked
	}
	for _, value := range marked {
		if err := json.Unmarshal([]byte(value), new(json.RawMessage)); err != nil {
			return nil, err
		}
	}
	if len(marked) > 0 {
		return marked, nil
	}
	text := prose.String()
	if escaped {
		text = unescape(text)
	}
	if whole := strings.Trim(text, "` \t\r\n"); json.Valid([]byte(whole)) {
		return []string{whole}, nil
	}
	return valuesInProse(text)
}

// unescape drops Markdown's backslashes outside code spans.
func unescape(prose string) string {
	parts := strings.Split(prose, "`")
	for at := 0; at < len(parts); at += 2 {
		parts[at] = string(util.UnescapePunctuations([]byte(parts[at])))
	}
	return strings.Join(parts, "`")
}

// valuesInProse finds objects and arrays. It fails on a broken one, whose inner values would pass for the whole.
func valuesInProse(prose string) (values []string, err error) {
	for at := 0; ; {
		skipped := strings.IndexAny(prose[at:], "{[")
		if skipped < 0 {
			return values, nil
		}
		at += skipped
		var value json.RawMessage
		if err := json.NewDecoder(strings.NewReader(prose[at:])).Decode(&value); err != nil {
			syntax, ok := errors.AsType[*json.SyntaxError](err)
			if !ok || opening.MatchString(prose[at:]) || unquotedKey.MatchString(prose[at:]) {
				return nil, err
			}
			at += max(1, int(syntax.Offset)-1)
			continue
		}
		isLink := strings.HasPrefix(prose[at+len(value):], "(")
		if !isLink && (!footnote.Match(value) || isSetApart(prose[:at], prose[at+len(value):])) {
			values = append(values, string(value))
		}
		at += len(value)
	}
}

// unquotedKey is the start of an object as JavaScript writes it, or of one that opens with a comment.
var unquotedKey = regexp.MustCompile(`^\{\s*(\w+\s*:|//|/\*)`)

// isSetApart reports whether a value is in a code span, or is all that follows a colon or all of its line.
func isSetApart(before, after string) bool {
	before = strings.TrimRight(before, " \t")
	after = strings.TrimLeft(after, " \t\r.")
	if strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`") {
		return true
	}
	begins := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ":")
	return begins && (after == "" || after[0] == '\n')
}
