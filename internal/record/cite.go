package record

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"
)

func isWeb(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// link is a source as a Markdown link.
func (s Source) link() string {
	inText := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`", "|", `\|`)
	inURL := strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "\n", "", "<", "%3C", ">", "%3E", "|", "%7C")
	title := strings.Join(strings.Fields(cmp.Or(s.Title, s.URL)), " ")
	return "[" + inText.Replace(title) + "](" + inURL.Replace(s.URL) + ")"
}

// citation links to each page once, in parentheses. A page without a title goes by its host.
func citation(sources ...Source) string {
	var links, seen []string
	for _, source := range sources {
		if slices.Contains(seen, source.URL) {
			continue
		}
		seen = append(seen, source.URL)
		if u, err := url.Parse(source.URL); err == nil && blank(source.Title) {
			source.Title = strings.TrimPrefix(u.Host, "www.")
		}
		links = append(links, source.link())
	}
	if len(links) == 0 {
		return ""
	}
	return "(" + strings.Join(links, ", ") + ")"
}

// placed is a source that backs the text up to a position, which counts characters.
type placed struct {
	Source
	End *int `json:"end_index"`
}

// withCitations writes each source after the words that it backs. One whose place is not known, or is in code, goes to the end.
func withCitations(text string, sources []placed) string {
	if len(sources) == 0 {
		return text
	}
	end := len(strings.TrimRight(text, " \t\r\n"))
	code := codeLines(text)
	byOffset := map[int][]Source{}
	var offsets []int
	for _, source := range sources {
		at := end
		if source.End != nil && *source.End > 0 {
			at = wordEnd(text, *source.End)
		}
		if code[strings.Count(text[:at], "\n")] {
			at = end
		}
		if byOffset[at] == nil {
			offsets = append(offsets, at)
		}
		byOffset[at] = append(byOffset[at], source.Source)
	}
	slices.Sort(offsets)
	var b strings.Builder
	done := 0
	for _, at := range offsets {
		gap := " "
		if code[strings.Count(text[:at], "\n")] {
			gap = "\n\n"
		}
		b.WriteString(text[done:at] + gap + citation(byOffset[at]...))
		done = at
	}
	return b.String() + text[done:]
}

// wordEnd returns the offset after so many characters, moved to the end of the word that it falls in or follows.
func wordEnd(text string, characters int) int {
	at := 0
	for ; characters > 0 && at < len(text); characters-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	if trimmed := len(strings.TrimRight(text[:at], " \t\r\n")); trimmed < at {
		return trimmed
	}
	// Scripts that put no space between words end at the position itself.
	for at < len(text) && text[at] > ' ' && text[at] < utf8.RuneSelf {
		at++
	}
	return at
}

// codeLines tells of each line of a text whether it is in a code block.
func codeLines(text string) []bool {
	var blocks blockState
	var code []bool
	for line := range strings.SplitSeq(text, "\n") {
		code = append(code, blocks.isCode(line))
	}
	return code
}
