package record

import (
	"net/url"
	"path"
	"strconv"
	"strings"
)

const (
	sandboxScheme = "sandbox:"
	// computerScheme is Claude's word for the same.
	computerScheme = "computer:"
	// maxDestination bounds the search for a link's end, which may not exist.
	maxDestination = 4096
)

// Relink swaps the destinations of links to files, outside code. The keys of
// to are File.Link values, and other spellings of the same path follow them.
// The values are plain slash-separated paths, which Relink percent-encodes.
func Relink(text string, to map[string]string) string {
	byPath := make(map[string]string, len(to))
	for link, file := range to {
		byPath[sandboxPath(link)] = file
	}
	var b strings.Builder
	done := 0
	for _, l := range fileLinks(text) {
		link := text[l.start:l.end]
		file, ok := to[link]
		if !ok {
			if file, ok = byPath[sandboxPath(link)]; !ok {
				continue
			}
		}
		destination := (&url.URL{Path: file}).String()
		if l.auto { // only an absolute address can stand alone in angle brackets
			l.start, l.end = l.start-1, l.end+1
			destination = "[" + path.Base(file) + "](" + destination + ")"
		}
		b.WriteString(text[done:l.start])
		b.WriteString(destination)
		done = l.end
	}
	b.WriteString(text[done:])
	return b.String()
}

// fileLink is where a link's destination is, without any angle brackets.
type fileLink struct {
	start, end int
	auto       bool
}

// fileLinks finds inline links, images, link definitions and autolinks into the sandbox.
func fileLinks(text string) []fileLink {
	var links []fileLink
	walkProse(text, "]<", func(at int) int {
		start, auto := at, text[at] == '<'
		inline := strings.HasPrefix(text[at:], "](")
		if !auto {
			if !inline && !strings.HasPrefix(text[at:], "]:") {
				return 0
			}
			start = len(text) - len(strings.TrimLeft(text[at+2:], " \t"))
		}
		rest, angled := strings.CutPrefix(text[start:], "<")
		if !strings.HasPrefix(rest, sandboxScheme+"/") && !strings.HasPrefix(rest, computerScheme+"/") {
			return 0
		}
		start = len(text) - len(rest)
		rest, _, _ = strings.Cut(rest[:min(len(rest), maxDestination)], "\n")
		length := destinationLength(rest, angled, inline)
		if length < 0 {
			return 0
		}
		links = append(links, fileLink{start, start + length, auto})
		return start + length
	})
	return links
}

// destinationLength is more lenient than CommonMark, as models write file
// names with their spaces and parentheses as they are. It is -1 for no end.
func destinationLength(line string, angled, inline bool) int {
	if angled {
		return strings.IndexByte(line, '>')
	}
	if inline {
		end := closingParenthesis(line)
		if end < 0 {
			return -1
		}
		line = line[:end]
	}
	line = strings.TrimRight(line, " \t\r")
	for _, quote := range []string{`"`, `'`} {
		if body, ok := strings.CutSuffix(line, quote); ok {
			if title := strings.LastIndex(body, " "+quote); title >= 0 {
				return len(strings.TrimRight(line[:title], " "))
			}
		}
	}
	return len(line)
}

// closingParenthesis takes the first one when the name's own do not balance.
func closingParenthesis(line string) int {
	depth, first := 0, -1
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '(':
			if line[i-1] == ']' && first >= 0 { // the next link has begun
				return first
			}
			depth++
		case ')':
			if depth == 0 {
				return i
			}
			if first < 0 {
				first = i
			}
			if depth--; strings.HasPrefix(line[i+1:], ".") && depth == 0 && i+2 < len(line) && line[i+2] != ' ' {
				first = -1 // an extension follows, so this one was the name's
			}
		}
	}
	return first
}

// sandboxPath decodes a destination. A percent sign that starts no escape is itself.
func sandboxPath(link string) string {
	link = strings.TrimPrefix(strings.TrimPrefix(link, sandboxScheme), computerScheme)
	var b strings.Builder
	for i := 0; i < len(link); i++ {
		c := link[i]
		if c == '\\' && i+1 < len(link) && strings.IndexByte(`\()[]<>_*#`, link[i+1]) >= 0 {
			i++
			c = link[i]
		} else if c == '%' && i+2 < len(link) {
			if value, err := strconv.ParseUint(link[i+1:i+3], 16, 8); err == nil {
				c = byte(value)
				i += 2
			}
		}
		b.WriteByte(c)
	}
	return "/" + strings.TrimLeft(b.String(), "/")
}
