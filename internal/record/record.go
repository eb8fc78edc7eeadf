// Package record reads an answer out of a site's own record of a conversation.
//
// An answer is only ever reached through the message that the caller names,
// never by position, and is Finished only on the record's own word. Every part
// of the turn is kept, is listed by the caller as the model's working, or is
// named in Answer.Unread.
package record

import (
	"fmt"
	"slices"
	"strings"
)

// Query names the turn to read. PromptID wins; else AnswerID; else Prompt,
// which must equal the text of exactly one user message, white space around
// it aside. An id that the record lacks does not fall back on the next field.
type Query struct {
	PromptID, AnswerID, Prompt string

	saved bool // the record is from a file, and so is not being written
}

// Status is what the record says of the turn.
type Status int

// The statuses of a turn.
const (
	NotFound    Status = iota // the query matches no message, or several
	Unfinished                // the prompt is there, and its answer is not whole
	Finished                  // the answer is whole
	CutOff                    // the newest part ended at the length limit
	Interrupted               // the answer was stopped
	Refused                   // the site ended the turn without a whole answer; see Answer.Refusal
)

func (s Status) String() string {
	switch s {
	case NotFound:
		return "not-found"
	case Unfinished:
		return "unfinished"
	case Finished:
		return "finished"
	case CutOff:
		return "cut-off"
	case Interrupted:
		return "interrupted"
	case Refused:
		return "refused"
	}
	return fmt.Sprintf("status(%d)", int(s))
}

// File is a file that the answer offers. Name and Path are the site's, and so untrusted.
type File struct {
	Name      string
	Path      string // the decoded path in the site's sandbox
	ID, URL   string // for one that is in the site's file store instead
	MessageID string // the message that offers it
	Link      string // the link's destination, exactly as written in Answer.Text
	Content   []byte // non-nil when the record itself holds the file
}

// Image is a generated image. It has an ID to exchange for a URL, or a URL.
type Image struct {
	ID, URL string
	Size    int64 // in bytes; 0 when the record does not say
}

// Answer is one turn's answer. Text is whole only when Status is Finished.
type Answer struct {
	Status                 Status
	MessageID, Model, Text string
	Prompt                 string // the text of the message that it answers; empty if the record does not say
	PageText               bool   // the record's text is unusable: take it from the page
	Files                  []File
	Images                 []Image
	Rivals                 []string  // the text of the other candidates
	Research               *Research // set if the turn is a research; Text is then its report
	Unread                 []string  // names the parts that are neither kept nor listed as the model's working
	Doubt                  string    // what the record says that may mean that a Finished answer is not whole
	Refusal                Refusal
	// Raw is a Finished turn's part of the record, as JSON that ParseSaved reads: within MaxRaw, its credentials masked.
	Raw []byte
	// Older is the cursor of a paged record's previous page, if the answer cannot be read without that.
	Older string
	// OmitsFiles says that the record may not list the files that the page shows as cards.
	OmitsFiles bool
}

// Formats lists the names that Parse accepts.
func Formats() []string { return []string{"chatgpt", "claude", "gemini", "grok"} }

// Parse reads the answer to q. The bodies are the replies of the format's
// routes, in order. A body that is not such a record is an error. Working has
// patterns, as of path.Match, for the parts that are no part of an answer.
func Parse(format string, bodies [][]byte, q Query, working ...string) (Answer, error) {
	var answer Answer
	var err error
	switch {
	case !slices.Contains(Formats(), format):
		return Answer{}, fmt.Errorf("unknown record format %q: use one of %s", format, strings.Join(Formats(), ", "))
	case format == "chatgpt" && len(bodies) > 0:
		answer, err = parseChatGPT(bodies, q, working)
	case format == "claude" && len(bodies) == 1:
		answer, err = parseClaude(bodies[0], q)
	case format == "gemini":
		answer, err = parseGemini(bodies, q)
	case format == "grok" && len(bodies) == 2:
		answer, err = parseGrok(bodies[0], bodies[1], q, working)
	default:
		err = fmt.Errorf("%d replies do not match its routes", len(bodies))
	}
	if err != nil {
		return Answer{}, fmt.Errorf("read the %s record: %w", format, err)
	}
	answer.settle(working)
	return answer, nil
}

// byAnswer reports whether the query names the answer rather than the prompt.
func (q Query) byAnswer() bool { return q.PromptID == "" && q.AnswerID != "" }

// prompt returns the id of the user's message that q names, or "". It is given
// their texts by id, and a way from an answer's id to that of its prompt.
func (q Query) prompt(prompts map[string]string, promptOf func(answerID string) string) string {
	id := q.PromptID
	if q.byAnswer() {
		id = promptOf(q.AnswerID)
	} else if want := strings.TrimSpace(q.Prompt); id == "" && want != "" {
		for each, text := range prompts {
			if strings.TrimSpace(text) != want {
				continue
			}
			if id != "" {
				return ""
			}
			id = each
		}
	}
	if _, ok := prompts[id]; !ok {
		return ""
	}
	return id
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// lineage returns id and its ancestors, nearest first. It stops at a cycle.
func lineage(id string, parentOf func(id string) string) []string {
	var ids []string
	for seen := map[string]bool{}; id != "" && !seen[id]; id = parentOf(id) {
		seen[id] = true
		ids = append(ids, id)
	}
	return ids
}
