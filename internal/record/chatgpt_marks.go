package record

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A mark is a run of fields between two private-use characters.
const (
	markOpen  = "\ue200"
	markClose = "\ue201"
	markField = "\ue202"
	// oldMarkOpen begins a citation in records from before those characters.
	oldMarkOpen = "【"
)

type gptReference struct {
	Matched  string          `json:"matched_text"`
	Type     string          `json:"type"`
	Alt      string          `json:"alt"`
	Title    json.RawMessage `json:"title"`
	URL      json.RawMessage `json:"url"`
	Items    json.RawMessage `json:"items"`
	SafeURLs json.RawMessage `json:"safe_urls"`
}

// references adds the citations that older records give by their place in the text.
func (m *gptMessage) references() []gptReference {
	var citations []struct {
		Start  int          `json:"start_ix"`
		End    int          `json:"end_ix"`
		Source gptReference `json:"metadata"`
	}
	_ = json.Unmarshal(m.Metadata.Citations, &citations) // A mark that stays unresolved stays in the text.
	if len(citations) == 0 {
		return m.Metadata.References
	}
	references, text := slices.Clone(m.Metadata.References), []rune(m.text())
	for _, c := range citations {
		if 0 <= c.Start && c.Start < c.End && c.End <= len(text) {
			c.Source.Matched = string(text[c.Start:c.End])
			references = append(references, c.Source)
		}
	}
	return references
}

// resolveMarks replaces each mark where it stands. A reference whose matched
// text is no mark, such as the single space of a list of sources, changes nothing.
func (a *Answer) resolveMarks(text string, references []gptReference) string {
	shown := map[string]string{} // a hidden reference shows as nothing
	var old []string
	for _, reference := range references {
		mark := reference.Matched
		words := cmp.Or(reference.Alt, citation(reference.sources()...))
		if shown[mark] != "" || (words == "" && reference.Type != "hidden") {
			continue
		}
		shown[mark] = words
		if words != "" && strings.HasPrefix(mark, oldMarkOpen) && strings.HasSuffix(mark, "】") {
			old = append(old, mark, words)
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
		words, known := shown[piece[start:]]
		own, unread := readMark(piece[start+len(markOpen) : len(piece)-len(markClose)])
		if blank(words) && own != "" {
			words = own
		} else if !known {
			a.tell(unread...)
		}
		b.WriteString(words)
	}
	return strings.NewReplacer(old...).Replace(b.String())
}

// readMark returns the words that a mark itself holds, or else its names.
func readMark(mark string) (words string, unread []string) {
	kind, rest, _ := strings.Cut(mark, markField)
	switch {
	case strings.HasSuffix(kind, "entity"):
		var fields []any // its kind, its name, a description
		if json.Unmarshal([]byte(rest), &fields) == nil && len(fields) > 1 {
			words, _ = fields[1].(string)
		}
	case kind == "url":
		label, address, _ := strings.Cut(rest, markField)
		words = label
		if isWeb(address) {
			words = Source{Title: label, URL: address}.link()
		}
	case kind == "genui":
		var widgets map[string]struct{ Content string }
		_ = json.Unmarshal([]byte(rest), &widgets) // One of another shape is named below.
		for _, name := range slices.Sorted(maps.Keys(widgets)) {
			if len(widgets) == 1 && strings.HasPrefix(name, "math_block_widget") && widgets[name].Content != "" {
				return "$$\n" + widgets[name].Content + "\n$$", nil
			}
			unread = append(unread, name)
		}
	}
	if words == "" && unread == nil {
		unread = []string{kind}
	}
	return words, unread
}
