package record

import "strings"

// walkProse calls visit at each offset of a Markdown text that is outside code
// and holds one of the bytes in triggers. Visit returns the end of what it has
// recognised there, which is skipped, or 0.
func walkProse(text, triggers string, visit func(at int) int) {
	var blocks blockState
	for at := 0; at < len(text); {
		end := lineEnd(text, at)
		if blocks.isCode(text[at:end]) {
			at = end
		}
		for at < end {
			next := at + 1
			switch c := text[at]; {
			case c == '\\':
				next = min(at+2, end)
			case c == '`':
				next = at + codeSpanLength(text[at:end])
			case strings.IndexByte(triggers, c) >= 0:
				next = max(next, visit(at))
			}
			if at = next; at > end {
				end = lineEnd(text, at)
			}
		}
		at = end + 1
	}
}

func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

// codeSpanLength measures the code span that line starts with, or its opening
// run if none closes it. A span ends with its line, so that a stray backtick
// cannot hide a link further on.
func codeSpanLength(line string) int {
	open := runLength(line, '`')
	for at := open; at < len(line); {
		run := runLength(line[at:], '`')
		if run == open {
			return at + run
		}
		at += max(run, 1)
	}
	return open
}

func runLength(text string, c byte) int {
	n := 0
	for n < len(text) && text[n] == c {
		n++
	}
	return n
}

// blockState follows code blocks from line to line.
type blockState struct {
	fence       string // the run that opened the block, if one is open
	column      int
	quoted      bool
	inList      bool
	inParagraph bool
}

func (s *blockState) isCode(line string) bool {
	line = strings.TrimRight(line, " \t\r")
	if s.fence != "" {
		if !s.quoted || strings.HasPrefix(strings.TrimLeft(line, " \t"), ">") {
			s.closeFence(line)
			return true
		}
		s.fence = "" // it ended with its quotation
	}
	if line == "" {
		s.inParagraph = false
		return false
	}
	if !s.inParagraph && !s.inList && (line[0] == '\t' || strings.HasPrefix(line, "    ")) {
		return true
	}
	content, item := stripContainers(line)
	prefix := line[:len(line)-len(content)]
	s.inList = item || s.inList && (prefix != "" || s.inParagraph)
	s.inParagraph = true
	for _, c := range []byte("`~") {
		if n := runLength(content, c); n >= 3 && (c == '~' || !strings.Contains(content[n:], "`")) {
			s.fence, s.column, s.quoted, s.inParagraph = content[:n], width(prefix), strings.Contains(prefix, ">"), false
			return true
		}
	}
	return false
}

func (s *blockState) closeFence(line string) {
	margin := " \t"
	if s.quoted {
		margin += ">"
	}
	content := strings.TrimLeft(line, margin)
	if n := runLength(content, s.fence[0]); n >= len(s.fence) && n == len(content) && width(line[:len(line)-n]) < s.column+4 {
		s.fence = ""
	}
}

func width(margin string) int { return len(margin) + 3*strings.Count(margin, "\t") }

// stripContainers takes indentation, quotation marks and list markers off a line.
func stripContainers(line string) (content string, item bool) {
	for {
		line = strings.TrimLeft(line, " \t>")
		rest, marks := strings.TrimLeft(line, "0123456789"), ".)"
		if len(rest) == len(line) {
			marks = "-*+"
		}
		if len(rest) < 2 || rest[1] != ' ' || strings.IndexByte(marks, rest[0]) < 0 {
			return line, item
		}
		line, item = rest[2:], true
	}
}
