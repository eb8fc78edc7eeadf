package record

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// readBranch reads the answer in the messages that follow a prompt.
func readBranch(messages []*gptMessage, uploads map[string]bool) Answer {
	if report, ok := readResearch(messages); ok {
		return report
	}
	var a Answer
	seen := maps.Clone(uploads)
	var newest *gptMessage // the last that says anything about the turn's end
	for _, m := range messages {
		drew := false
		for _, image := range m.generatedImages() {
			if !seen[image.ID] {
				seen[image.ID], drew = true, true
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
	a.Status = statusOf(newest)
	if a.Status == Refused {
		a.refuse(Declined, "stopped the answer with its content filter")
	}
	if newest != nil {
		a.MessageID = newest.ID
	}
	parts := answerParts(messages, a.Status == Finished)
	a.readParts(parts)
	if a.Status == Finished && blank(a.Text) && !a.PageText && len(a.Images) == 0 {
		a.Status = Unfinished // an image or a report can follow an empty message
	}
	return a
}

func statusOf(newest *gptMessage) Status {
	switch {
	case newest == nil:
		return Unfinished
	case newest.Metadata.Finish.Type == "interrupted":
		return Interrupted
	case newest.Metadata.Finish.Type == "content_filter":
		return Refused
	case newest.isSpeech() && newest.isCut():
		return CutOff
	case newest.isFinal(), newest.Author.Role == "tool" && newest.Status == "finished_successfully":
		return Finished // a tool's message is the newest only with an image
	}
	return Unfinished
}

// answerParts returns the last message with text, after the cut ones that it
// continues. In a finished turn, one that did not end it is only a preamble.
func answerParts(messages []*gptMessage, finished bool) []*gptMessage {
	var parts []*gptMessage
	for _, m := range slices.Backward(messages) {
		if !m.isSpeech() || m.text() == "" && !m.hasComponents() {
			continue
		}
		last := len(parts) == 0 && (m.isFinal() || !finished)
		if !last && !m.isCut() {
			break
		}
		parts = append(parts, m)
	}
	slices.Reverse(parts)
	return parts
}

func (a *Answer) readParts(parts []*gptMessage) {
	var text strings.Builder
	ends := make([]int, len(parts))
	for i, m := range parts {
		text.WriteString(resolveMarks(m.text(), m.Metadata.References))
		ends[i] = text.Len()
		a.MessageID = m.ID
		a.PageText = a.PageText || m.hasComponents()
	}
	a.Text = text.String()

	// Links are found in the whole, since a cut can fall in one, or in a code block.
	seen := map[string]bool{}
	for _, l := range fileLinks(a.Text) {
		link := a.Text[l.start:l.end]
		file := sandboxPath(link)
		if seen[file] {
			continue
		}
		seen[file] = true
		part, _ := slices.BinarySearch(ends, l.end)
		a.Files = append(a.Files, File{Name: path.Base(file), Path: file, MessageID: parts[part].ID, Link: link})
	}
}
