// Package thread writes a conversation as one Markdown document.
package thread

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/session"
)

// Place says where a file of the turn at an index lies, as a path with slashes. Without one, the file is only named.
type Place func(turn int, file session.Artifact) string

var escape = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`", "*", `\*`, "_", `\_`)

// Markdown gives the prompts and answers in order, each as it was written. What is not a whole answer is marked so.
func Markdown(thread contract.Thread, place Place) string {
	var blocks []string
	if thread.Missing != "" {
		blocks = append(blocks, fmt.Sprintf("*The start of this thread is missing: session %s has been deleted.*", thread.Missing))
	}
	for at, turn := range thread.Turns {
		prompt := cmp.Or(turn.Prompt, "*The prompt was not recorded.*")
		blocks = append(blocks, fmt.Sprintf("## Prompt %d", at+1), prompt, fmt.Sprintf("## Answer %d", at+1), origin(turn))
		blocks = append(blocks, answer(turn)...)
		for _, file := range Files(turn) {
			blocks = append(blocks, link(file, place(at, file)))
		}
		for _, warning := range turn.Warnings {
			blocks = append(blocks, "Warning: "+escape.Replace(warning))
		}
	}
	var text strings.Builder
	for at, block := range blocks {
		if at > 0 {
			text.WriteString("\n")
		}
		text.WriteString(strings.TrimRight(block, "\n"))
		text.WriteString("\n")
	}
	return text.String()
}

// Files lists a turn's artifacts but the first, which is its transcript.
func Files(turn contract.Result) []session.Artifact {
	return turn.Artifacts[min(1, len(turn.Artifacts)):]
}

func origin(turn contract.Result) string {
	site := strings.TrimSpace(turn.Vendor + " " + turn.Model)
	return fmt.Sprintf("*%s, %s, session %s*", escape.Replace(site), turn.CreatedAt.UTC().Format("2006-01-02 15:04 MST"), turn.SessionID)
}

func answer(turn contract.Result) []string {
	switch {
	case turn.Answer() != "":
		return []string{turn.Answer()}
	case turn.AnswerText != nil:
		return nil
	case turn.PartialText != "":
		return []string{fmt.Sprintf("*The session is %s, and this text is unfinished:*", turn.State), turn.PartialText}
	}
	return []string{fmt.Sprintf("*The session is %s, and has no answer.*", turn.State)}
}

func link(file session.Artifact, path string) string {
	label := escape.Replace(file.Label)
	if path == "" {
		return "File: " + label
	}
	steps := strings.Split(path, "/")
	for at, step := range steps {
		steps[at] = url.PathEscape(step)
	}
	if file.Kind == session.Image {
		return fmt.Sprintf("![%s](%s)", label, strings.Join(steps, "/"))
	}
	return fmt.Sprintf("File: [%s](%s)", label, strings.Join(steps, "/"))
}
