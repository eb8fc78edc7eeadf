package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// ParseSaved reads the last answer of a record that was saved to a file, or of an export of one conversation.
func ParseSaved(format string, body []byte, working ...string) (Answer, error) {
	if format == "gemini" {
		return parseSavedGemini(body, working)
	}
	if format != "chatgpt" && format != "claude" {
		return Answer{}, errors.New("only a record of ChatGPT's or Claude's form fits in one file")
	}
	var list []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && json.Unmarshal(body, &list) == nil && len(list) == 1 {
		body = list[0]
	}
	var tips struct {
		Node     string `json:"current_node"`
		Leaf     string `json:"current_leaf_message_uuid"`
		Messages []struct {
			UUID string `json:"uuid"`
		} `json:"chat_messages"`
	}
	if err := json.Unmarshal(body, &tips); err != nil {
		return Answer{}, fmt.Errorf("it is not the record of one conversation: %w", err)
	}
	last := cmp.Or(tips.Node, tips.Leaf)
	if last == "" && len(tips.Messages) > 0 {
		last = tips.Messages[len(tips.Messages)-1].UUID
	}
	answer, err := Parse(format, [][]byte{body}, Query{AnswerID: last}, working...)
	if err == nil && answer.Status == NotFound {
		err = errors.New("it does not end with an answer")
	}
	return answer, err
}
