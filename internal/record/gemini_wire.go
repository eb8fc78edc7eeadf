package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// slot is a value of Gemini's wire format, in which a message is an array and a field is a position.
type slot struct{ value any }

// at follows positions; what is not there is an empty slot. Fields far
// down a message may stand in an object at its end, numbered from 1.
func (s slot) at(path ...int) slot {
	for _, position := range path {
		s = s.fields()[position]
	}
	return s
}

// fields returns the fields that are set, by position.
func (s slot) fields() map[int]slot {
	list, _ := s.value.([]any)
	fields := map[int]slot{}
	for position, value := range list {
		sparse, isSparse := value.(map[string]any)
		if value != nil && !isSparse {
			fields[position] = slot{value}
		}
		for key, inner := range sparse {
			if number, err := strconv.Atoi(key); err == nil && inner != nil {
				fields[number-1] = slot{inner}
			}
		}
	}
	return fields
}

func (s slot) items() []slot {
	list, _ := s.value.([]any)
	items := make([]slot, len(list))
	for at, value := range list {
		items[at] = slot{value}
	}
	return items
}

func (s slot) text() string {
	text, _ := s.value.(string)
	return text
}

func (s slot) number() float64 {
	number, _ := s.value.(float64)
	return number
}

// time reads seconds and nanoseconds.
func (s slot) time() time.Time {
	if s.at(0).number() <= 0 {
		return time.Time{}
	}
	return time.Unix(int64(s.at(0).number()), int64(s.at(1).number())).UTC()
}

// holdsText tells content from bookkeeping, which is all numbers and flags.
func (s slot) holdsText() bool {
	for _, field := range s.fields() {
		if field.holdsText() {
			return true
		}
	}
	return s.text() != ""
}

// geminiResult finds a call's result among the frames of a reply. A frame is a line; the lengths between them are not needed.
func geminiResult(body []byte) (slot, error) {
	for line := range bytes.Lines(body) {
		var frame slot
		if json.Unmarshal(line, &frame.value) != nil {
			continue
		}
		entries := frame.items()
		at := slices.IndexFunc(entries, func(entry slot) bool { return entry.at(0).text() == "wrb.fr" })
		if at < 0 {
			continue
		}
		encoded := entries[at].at(2).text()
		if encoded == "" {
			return slot{}, fmt.Errorf("the call was refused with the code %v", entries[at].at(5, 0).number())
		}
		var result slot
		if err := json.Unmarshal([]byte(encoded), &result.value); err != nil {
			return slot{}, err
		}
		if _, isMessage := result.value.([]any); !isMessage {
			break
		}
		return result, nil
	}
	return slot{}, errors.New("the reply holds no result")
}

// GeminiCursor returns where the next page of a record or a list starts, or "" after the last.
func GeminiCursor(body []byte) string {
	result, _ := geminiResult(body)
	return result.at(1).text()
}

// GeminiImageURL returns the address in the reply to the call for an image's original, or "".
func GeminiImageURL(body []byte) string {
	result, _ := geminiResult(body)
	return result.at(0).text()
}

// GeminiSubmitted returns the prompt in the form that Gemini's page submits, if it has one.
func GeminiSubmitted(body []byte) []string {
	form, _ := url.ParseQuery(string(body))
	var outer, inner slot
	if json.Unmarshal([]byte(form.Get("f.req")), &outer.value) != nil || json.Unmarshal([]byte(outer.at(1).text()), &inner.value) != nil {
		return nil
	}
	if prompt := inner.at(0, 0).text(); prompt != "" {
		return []string{prompt}
	}
	return nil
}

// GeminiNamed returns the conversation's id in a frame of the reply to that, or "".
func GeminiNamed(frame []byte) string {
	result, _ := geminiResult(frame)
	if id, isChat := strings.CutPrefix(result.at(1, 0).text(), "c_"); isChat {
		return id
	}
	return ""
}
