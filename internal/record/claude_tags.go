package record

import "strings"

// takeTags removes the thinking and the artifacts that older records hold as
// tags in the text, and shelves the artifacts.
func (s *shelf) takeTags(text string) string {
	// The site starts a reply with a space that it never shows.
	if runLength(text, ' ') == 1 {
		text = text[1:]
	}
	var b strings.Builder
	done := 0
	unclosed := map[string]bool{}
	walkProse(text, "<", func(at int) int {
		for _, name := range []string{"antThinking", "antArtifact"} {
			rest, ok := strings.CutPrefix(text[at+1:], name)
			if !ok || unclosed[name] {
				continue
			}
			element, after, closed := strings.Cut(rest, "</"+name+">")
			if !closed {
				unclosed[name] = true
				continue
			}
			if name == "antArtifact" {
				s.artifact(artifactTag(element))
			} else {
				s.unread = append(s.unread, name)
			}
			b.WriteString(text[done:at])
			end := len(text) - len(after)
			if done = end; at == 0 || text[at-1] == '\n' {
				done += runLength(after, '\n') // it stood on lines of its own
			}
			return end
		}
		return 0
	})
	if done == 0 {
		return text
	}
	if done == len(text) {
		return strings.TrimRight(b.String(), "\n")
	}
	return b.String() + text[done:]
}

// artifactTag reads what stands between an artifact's tag name and its end tag.
func artifactTag(element string) claudeInput {
	head, content, _ := strings.Cut(element, `">`)
	content = strings.TrimPrefix(content, "\n")
	return claudeInput{
		ID: attribute(head, "identifier"), Type: attribute(head, "type"), Title: attribute(head, "title"), Language: attribute(head, "language"),
		Content: &content,
	}
}
