package record

import (
	"regexp"
	"strings"
	"sync"
)

const writingFence = ":::"

var writingAttribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w+)=(?:"((?:[^"\\]|\\.)*)"|“([^”]*)”|([^\s}]+))`)
})

// openWritingBlocks leaves the body of each writing block in the text, under its title or subject, and drops its fences.
func openWritingBlocks(text string) string {
	const opening = writingFence + "writing"
	if !strings.Contains(text, opening) {
		return text
	}
	lines, code := strings.Split(text, "\n"), codeLines(text)
	var kept []string
	var open []bool // of each directive that is open, whether it is a writing block
	for at, line := range lines {
		trimmed := strings.TrimSpace(line)
		var inPlace []string // the paragraphs that stand in place of a fence
		switch {
		case code[at] || !strings.HasPrefix(trimmed, writingFence) || (trimmed == writingFence && len(open) == 0):
			kept = append(kept, line)
			continue
		case trimmed == opening || (strings.HasPrefix(trimmed, opening+"{") && strings.HasSuffix(trimmed, "}")):
			open = append(open, true)
			inPlace = writingHeads(trimmed, strings.Join(lines[at+1:min(at+4, len(lines))], "\n"))
		case trimmed != writingFence:
			open, kept = append(open, false), append(kept, line)
			continue
		default:
			ours := open[len(open)-1]
			open = open[:len(open)-1]
			if !ours {
				kept = append(kept, line)
				continue
			}
		}
		if len(inPlace) > 0 {
			kept = append(endParagraph(kept), strings.Join(inPlace, "\n\n"))
		}
		if at+1 < len(lines) && !blank(lines[at+1]) {
			kept = endParagraph(kept)
		}
	}
	return strings.Join(kept, "\n")
}

func endParagraph(lines []string) []string {
	if len(lines) > 0 && !blank(lines[len(lines)-1]) {
		return append(lines, "")
	}
	return lines
}

// writingHeads turns the attributes that the page shows into paragraphs. A title with which the body begins is not repeated.
func writingHeads(fence, bodyStart string) []string {
	var heads []string
	for _, match := range writingAttribute().FindAllStringSubmatch(fence, -1) {
		name, value := match[1], strings.ReplaceAll(match[2], `\"`, `"`)+match[3]+match[4]
		switch {
		case value == "" || name == "id" || name == "variant":
		case name != "title":
			heads = append(heads, strings.ToUpper(name[:1])+name[1:]+": "+value)
		case !strings.Contains(bodyStart, value):
			heads = append(heads, "**"+value+"**")
		}
	}
	return heads
}
