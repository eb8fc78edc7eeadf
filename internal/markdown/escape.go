package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// markedWords matches words that a pair of marks encloses, as in *this* or `this`.
var markedWords = sync.OnceValue(func() *regexp.Regexp {
	const words = `\pL(?:[^*` + "`" + `\n]*[\pL\pN.!?])?`
	return regexp.MustCompile(`(?:^|[\s(])(\*\*` + words + `\*\*|\*` + words + "\\*|`" + words + "`" + `)\B`)
})

// escapeMarks restores the backslashes without which the page would have shown
// emphasis or code. Marks in names, globs and arithmetic are left as they are;
// the stock escaping puts backslashes in snake_case, *args and C:\tmp.
func escapeMarks(text string) string {
	if !strings.ContainsAny(text, "*`") {
		return text
	}
	return markedWords().ReplaceAllStringFunc(text, strings.NewReplacer("*", `\*`, "`", "\\`").Replace)
}

// escapeParagraph puts a backslash in each line that would open another block.
func escapeParagraph(text string) string {
	var b strings.Builder
	first := true
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		margin := len(line) - len(content)
		content = strings.TrimRight(content, space)
		if at := blockMarker(content, first); at >= 0 && margin < 4 {
			b.WriteString(line[:margin+at])
			b.WriteByte('\\')
			line = line[margin+at:]
		}
		b.WriteString(line)
		first = content == ""
	}
	return b.String()
}

// blockMarker returns the offset of the character that makes line the start
// of a block, or -1. Fewer things can interrupt a paragraph than can open one.
func blockMarker(line string, first bool) int {
	if line == "" {
		return -1
	}
	mark := line[:1]
	rest := strings.TrimLeft(line, mark)
	run := len(line) - len(rest)
	spaced := rest == "" || rest[0] == ' ' || rest[0] == '\t'
	rule := strings.Trim(line, mark+" ") == "" && strings.Count(line, mark) >= 3
	opens := false
	switch mark {
	case ">":
		opens = true
	case "#":
		opens = run <= 6 && spaced
	case "`":
		opens = run >= 3 && !strings.Contains(rest, "`")
	case "~":
		opens = run >= 3
	case "=":
		opens = !first && rest == ""
	case "_":
		opens = rule
	case "-", "*", "+":
		// A lone mark is more likely the whole answer than an empty list.
		opens = run == 1 && spaced && rest != "" || rule && mark != "+" || mark == "-" && !first && rest == ""
	default:
		return numberMarker(line, first)
	}
	if opens {
		return 0
	}
	return -1
}

// numberMarker leaves "42." alone, for the same reason as a lone mark.
func numberMarker(line string, first bool) int {
	rest := strings.TrimLeft(line, "0123456789")
	digits := len(line) - len(rest)
	if digits == 0 || digits > 9 || !first && line[:digits] != "1" {
		return -1
	}
	if strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") {
		return digits
	}
	return -1
}
