package record

import (
	"errors"
	"strings"
	"time"
)

// Listed is a conversation in a site's history. A time that the list does not give is zero.
type Listed struct {
	ID, Title        string
	Created, Updated time.Time
}

// GeminiList reads a page of Gemini's history.
func GeminiList(body []byte) ([]Listed, error) {
	result, err := geminiResult(body)
	if err != nil {
		return nil, err
	}
	var list []Listed
	for _, chat := range result.at(2).items() {
		id, isChat := strings.CutPrefix(chat.at(0).text(), "c_")
		if !isChat {
			return nil, errors.New("a chat in it has no id")
		}
		list = append(list, Listed{ID: id, Title: chat.at(1).text(), Updated: chat.at(5).time()})
	}
	return list, nil
}
