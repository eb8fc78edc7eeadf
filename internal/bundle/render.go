package bundle

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// writeSection picks a fence that nothing in the file can close.
func writeSection(w *strings.Builder, name, content string) {
	fence := strings.Repeat("`", max(3, longestBacktickRun(content)+1))
	language := strings.TrimPrefix(path.Ext(name), ".")
	if strings.ContainsFunc(language, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		language = ""
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		name = strconv.Quote(name)
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	if w.Len() > 0 {
		w.WriteByte('\n')
	}
	fmt.Fprintf(w, "## File: %s\n\n%s%s\n%s%s\n", name, fence, language, content, fence)
}

func numberLines(content string) string {
	var numbered strings.Builder
	number := 0
	for line := range strings.Lines(content) {
		number++
		fmt.Fprintf(&numbered, "%d| %s", number, line)
	}
	return numbered.String()
}

func longestBacktickRun(text string) int {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// EstimateTokens uses the rule of thumb of four ASCII characters, or one other, to a token.
func EstimateTokens(text string) int {
	quarters := 0
	for _, r := range text {
		if quarters++; r > unicode.MaxASCII {
			quarters += 3
		}
	}
	return (quarters + 3) / 4
}
