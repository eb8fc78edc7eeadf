package record

import (
	"encoding/json"
	"strings"
)

// A mark is a run of fields between two private-use characters.
const (
	markOpen  = "\ue200"
	markClose = "\ue201"
	markField = "\ue202"
)

type gptReference struct {
	Matched  string          `json:"matched_text"`
	Alt      string          `json:"alt"`
	Items    json.RawMessage `json:"items"`
	SafeURLs json.RawMessage `json:"safe_urls"`
}

// resolveMarks replaces each mark where it stands. A reference whose matched
// text is no mark, such as the single space of a list of sources, changes nothing.
func resolveMarks(text string, references []gptReference) string {
	alts := map[string]string{}
	for _, reference := range references {
		if alts[reference.Matched] == "" {
			alts[reference.Matched] = reference.Alt
		}
	}
	var b strings.Builder
	for piece := range strings.SplitAfterSeq(text, markClose) {
		start := strings.LastIndex(piece, markOpen)
		if start < 0 || !strings.HasSuffix(piece, markClose) {
			b.WriteString(piece) // icon fonts use the same characters
			continue
		}
		b.WriteString(piece[:start])
		if alt := alts[piece[start:]]; alt != "" {
			b.WriteString(alt)
		} else {
			b.WriteString(displayName(piece[start+len(markOpen) : len(piece)-len(markClose)]))
		}
	}
	return b.String()
}

// displayName returns the words of the sentence that a mark stands for, if any.
func displayName(mark string) string {
	kind, rest, _ := strings.Cut(mark, markField)
	switch {
	case strings.HasSuffix(kind, "entity"):
		var fields []any // its kind, its name, a description
		if json.Unmarshal([]byte(rest), &fields) == nil && len(fields) > 1 {
			name, _ := fields[1].(string)
			return name
		}
	case kind == "url":
		label, address, _ := strings.Cut(rest, markField)
		if strings.HasPrefix(address, "http") {
			return "[" + label + "](" + address + ")"
		}
		return label
	}
	return ""
}
