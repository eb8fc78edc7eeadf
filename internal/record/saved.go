package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// savedRecord is what the forms of a saved record say of their last message.
type savedRecord struct {
	Node     string `json:"current_node"`
	Leaf     string `json:"current_leaf_message_uuid"`
	Messages []struct {
		UUID string `json:"uuid"`
	} `json:"chat_messages"`
	Responses []struct {
		ID string `json:"responseId"`
	} `json:"responses"`
	Shortened bool `json:"webai_shortened"`
}

// ParseSaved reads the last answer of a record that was saved to a file, such as an Answer's Raw.
// Of an account's export it reads the conversation that was changed last.
func ParseSaved(format string, body []byte, working ...string) (Answer, error) {
	if format == "gemini" {
		return parseSavedGemini(body, working)
	}
	if format == "" {
		return Answer{}, errors.New("the profile names no record")
	}
	body = newestConversation(body)
	var saved savedRecord
	if err := json.Unmarshal(body, &saved); err != nil {
		return Answer{}, fmt.Errorf("it is not the record of a conversation: %w", err)
	}
	bodies := [][]byte{body}
	if format == "grok" {
		bodies = append(bodies, body) // It has the replies of both routes in one object.
	}
	answer, err := Parse(format, bodies, Query{AnswerID: saved.last(), saved: true}, working...)
	if err == nil && answer.Status == NotFound {
		err = errors.New("it does not end with an answer")
	}
	if saved.Shortened {
		answer.tell(fmt.Sprintf("the ends of long texts, which were cut to store the record in %d MiB", MaxRaw>>20))
	}
	return answer, err
}

func (s savedRecord) last() string {
	switch {
	case s.Node != "" || s.Leaf != "":
		return cmp.Or(s.Node, s.Leaf)
	case len(s.Messages) > 0:
		return s.Messages[len(s.Messages)-1].UUID
	case len(s.Responses) > 0:
		return s.Responses[len(s.Responses)-1].ID
	}
	return ""
}

// newestConversation picks from an export, which is a list. Anything else it returns as it is.
func newestConversation(body []byte) []byte {
	var list []json.RawMessage
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) || json.Unmarshal(body, &list) != nil || len(list) == 0 {
		return body
	}
	type changed struct {
		Seconds float64 `json:"update_time"`
		Stamp   string  `json:"updated_at"` // in UTC, so its order is that of its text
	}
	var newest changed
	for at, conversation := range list {
		var c changed
		_ = json.Unmarshal(conversation, &c) // One without a time counts as oldest.
		if at == 0 || cmp.Or(cmp.Compare(c.Seconds, newest.Seconds), strings.Compare(c.Stamp, newest.Stamp)) > 0 {
			body, newest = conversation, c
		}
	}
	return body
}
