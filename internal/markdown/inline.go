package markdown

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// surround keeps white space outside the marks, where Markdown needs it.
func surround(text, open, shut string) string {
	before, core, after := splitSpace(text)
	if core == "" {
		return text
	}
	return before + open + core + shut + after
}

func splitSpace(text string) (before, core, after string) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	core = strings.TrimRightFunc(rest, unicode.IsSpace)
	return text[:len(text)-len(rest)], core, rest[len(core):]
}

// target returns where a link leads, or "" if only the page's scripts know.
func target(a *html.Node) string {
	href := strings.Trim(attr(a, "href"), space)
	if href == "#" || strings.HasPrefix(strings.ToLower(href), "javascript:") {
		return ""
	}
	return href
}

// link is ours since the stock rule re-encodes addresses and writes a bare one twice.
func link(text string, a *html.Node) string {
	before, label, after := splitSpace(text)
	href := target(a)
	if label == "" || href == "" {
		return text
	}
	// The renderer made these out of bare addresses.
	if href == label && strings.Contains(href, "://") || href == "mailto:"+label || href == "http://"+label && strings.HasPrefix(label, "www.") {
		return text
	}
	return before + inlineLink(label, href, attr(a, "title")) + after
}

func inlineLink(label, href, title string) string {
	if !balanced(label, '[', ']') {
		label = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(label)
	}
	if strings.ContainsAny(href, space+"<") || !balanced(href, '(', ')') {
		href = "<" + strings.NewReplacer("<", "%3C", ">", "%3E", "\n", "").Replace(href) + ">"
	}
	if title != "" {
		href += ` "` + strings.ReplaceAll(oneLine(title), `"`, `\"`) + `"`
	}
	return "[" + label + "](" + href + ")"
}

func balanced(text string, open, shut rune) bool {
	depth := 0
	for _, r := range text {
		switch r {
		case open:
			depth++
		case shut:
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}
