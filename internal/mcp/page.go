package mcp

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

const (
	// pageSize is in bytes. Hosts cut a result at about 25,000 tokens, and dense text has a token in under two bytes.
	pageSize = 32_000
	// copies is how often an answer that is not paged may stand in a result: as text, as answerText and as extracted.
	copies = 3
)

// page says which bytes of a long answer a result holds.
type page struct {
	Offset int    `json:"offset"`
	End    int    `json:"end"`
	Total  int    `json:"total"`
	Text   string `json:"text,omitempty"` // only if the call asked for it here
	Note   string `json:"note,omitempty"`
}

// pageOf cuts at most size bytes from the text, at the end of a line if one is near, and never inside a character.
func pageOf(text string, offset, size int) (page, error) {
	if offset < 0 || offset >= len(text) || !utf8.RuneStart(text[offset]) {
		return page{}, ledger.Fail(ledger.Invalid, "no page of this answer of %d bytes begins at %d", len(text), offset).Hint("Take the offset from next, or leave it out.")
	}
	end := min(offset+size, len(text))
	if end < len(text) {
		if line := strings.LastIndexByte(text[offset:end], '\n'); line > size/2 {
			end = offset + line + 1
		}
		for end > offset+1 && !utf8.RuneStart(text[end]) {
			end--
		}
	}
	return page{Offset: offset, End: end, Total: len(text), Text: text[offset:end]}, nil
}

func (p page) String() string {
	if p.Offset == 0 && p.End == p.Total {
		return fmt.Sprintf("This is the whole answer, of %d bytes.", p.Total)
	}
	return fmt.Sprintf("This is a part of the answer: bytes %d to %d of %d.", p.Offset, p.End, p.Total)
}

// fit makes a result small enough for its share of a reply. A long answer is taken out of it, and one page of that returned.
func fit(result contract.Result, offset, share int) (contract.Result, *page) {
	result.Prompt = "" // The caller wrote it.
	result.PartialText = tail(result.PartialText, share/8)
	output := result.Output()
	if len(result.Answer())*copies > share {
		result.AnswerText = nil
	}
	if output == "" || (offset == 0 && len(output)*copies <= share) {
		return result, nil
	}
	result.AnswerText, result.Extracted = nil, nil
	cut, err := pageOf(output, offset, share)
	if err != nil {
		return result.Failed(err), nil
	}
	return result, &cut
}

// tail is the end of a text, in at most about size bytes.
func tail(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-size:], "")
}
