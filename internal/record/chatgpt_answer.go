package record

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestNote is the length, in characters, up to which what the model says before it goes on working is a progress note.
const longestNote = 500

// gptTurn is what the branches of one turn share.
type gptTurn struct {
	prompt  *gptMessage
	earlier []*gptMessage   // the uses of the canvas before the prompt, oldest first
	uploads map[string]bool // the user's own images
	working []string
	older   string // the cursor of the page before those that were read
}

// read reads the answer in the messages that follow the prompt.
func (t gptTurn) read(messages []*gptMessage) Answer {
	a, isResearch := readResearch(messages)
	if !isResearch {
		a = t.readReply(messages)
	}
	a.readBeside(messages)
	if a.Status == Finished && a.empty() {
		a.Status = Unfinished // an image or a report can follow an empty message
	}
	if a.Status == Finished {
		a.Raw = t.raw(messages)
	}
	return a
}

func (t gptTurn) readReply(messages []*gptMessage) Answer {
	var a Answer
	seen := maps.Clone(t.uploads)
	var newest *gptMessage // the last that says anything about the turn's end
	for _, m := range messages {
		drew := false
		for _, image := range m.generatedImages() {
			if !seen[image.ID] {
				seen[image.ID], drew = true, true
				a.Images = append(a.Images, image)
			}
		}
		// A chart is a step of the work, and says nothing of its end.
		for _, image := range m.charts() {
			if !seen[image.ID] {
				seen[image.ID] = true
				a.Images = append(a.Images, image)
			}
		}
		if drew || m.isWork() || m.Metadata.Finish.Type == "interrupted" {
			newest = m
		}
		if m.Metadata.Model != "" && m.Author.Role == "assistant" {
			a.Model = m.Metadata.Model
		}
	}
	a.readEnd(newest, t.working)
	a.readParts(answerParts(messages, a.Status == Finished))
	if a.Status == Finished && a.empty() && len(unlisted(slices.Concat(a.Unread, newest.strangeParts()), t.working)) > 0 {
		a.PageText = true // The last word is in a form that only the page can show.
	}
	if !a.readCanvases(t.earlier, messages) {
		a.Older = t.older
	}
	return a
}

// readEnd takes the status from the newest message that tells.
func (a *Answer) readEnd(newest *gptMessage, working []string) {
	a.Status = Unfinished
	if newest == nil {
		return
	}
	a.MessageID = newest.ID
	reason := newest.Metadata.Finish.Type
	unknown := !slices.Contains([]string{"", "stop", "max_tokens"}, reason)
	switch {
	case reason == "interrupted":
		a.Status = Interrupted
	case reason == "content_filter":
		a.refuse(Declined, "stopped the answer with its content filter")
	case newest.isSpeech() && newest.isCut():
		a.Status = CutOff
	case newest.isFinal(), newest.endsTurn() && !newest.isText() && len(unlisted(newest.strangeParts(), working)) > 0:
		a.Status = Finished
		if unknown {
			a.Doubt = "the record gives an unknown reason for its end: " + reason
		}
	case newest.Author.Role == "tool" && newest.Status == "finished_successfully":
		a.Status = Finished // a tool's message is the newest only with an image
	case unknown && newest.isSpeech() && newest.Status != "in_progress":
		a.refuse(Broken, unknownEnd+reason)
	}
}

// answerParts returns the last message with text, after the cut ones that it continues.
// In a finished turn, one that did not end it is left out if it is only a progress note.
func answerParts(messages []*gptMessage, finished bool) []*gptMessage {
	var parts []*gptMessage
	adjoins := true
	for _, m := range slices.Backward(messages) {
		if !m.isSpeech() || m.text() == "" && !m.hasComponents() {
			continue
		}
		last := len(parts) == 0 && !finished
		if adjoins = last || (adjoins && m.isCut()) || (finished && !m.isNote()); adjoins {
			parts = append(parts, m)
		}
	}
	slices.Reverse(parts)
	return parts
}

func (m *gptMessage) isNote() bool {
	text := m.text()
	return !m.isFinal() && m.Channel != "final" && utf8.RuneCountInString(text) <= longestNote &&
		!strings.Contains(text, "```") && len(fileLinks(text)) == 0
}

func (a *Answer) readParts(parts []*gptMessage) {
	var text strings.Builder
	ends := make([]int, len(parts))
	for i, m := range parts {
		if i > 0 && !parts[i-1].isCut() {
			text.WriteString("\n\n")
		}
		text.WriteString(a.resolveMarks(m.text(), m.references()))
		ends[i] = text.Len()
		a.MessageID = m.ID
		a.PageText = a.PageText || m.hasComponents()
	}
	whole := text.String()
	a.Text = openWritingBlocks(whole)

	// Links are found in the whole, since a cut can fall in one, or in a code block.
	seen := map[string]bool{}
	for _, l := range fileLinks(whole) {
		link := whole[l.start:l.end]
		file := sandboxPath(link)
		if seen[file] {
			continue
		}
		seen[file] = true
		part, _ := slices.BinarySearch(ends, l.end)
		a.Files = append(a.Files, File{Name: path.Base(file), Path: file, MessageID: parts[part].ID, Link: link})
	}
}

// raw is a record of this branch alone.
func (t gptTurn) raw(messages []*gptMessage) []byte {
	chain := append([]*gptMessage{t.prompt}, messages...)
	if slices.ContainsFunc(messages, (*gptMessage).usesCanvas) {
		chain = slices.Concat(t.earlier, chain)
	}
	mapping, parent := map[string]any{}, ""
	for _, m := range chain {
		mapping[m.ID] = map[string]any{"parent": parent, "message": m.raw}
		parent = m.ID
	}
	return rawJSON(map[string]any{"mapping": mapping, "current_node": parent})
}
