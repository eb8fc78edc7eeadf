package record

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// stranger puts parts that no parser knows among ordinary ones.
type stranger struct {
	*rand.Rand
	names []string
}

func (s *stranger) name() string {
	s.names = append(s.names, fmt.Sprintf("new_%d_%x", len(s.names), s.Uint32()))
	return s.names[len(s.names)-1]
}

// value is JSON of any shape, with the field names that the parsers look for.
func (s *stranger) value(depth int) any {
	switch kind := s.IntN(6); {
	case kind == 0 && depth > 0:
		return []any{s.value(depth - 1), s.value(depth - 1)}
	case kind <= 2 && depth > 0:
		return s.fields(depth)
	default:
		return []any{nil, 7, true, "words", ""}[s.IntN(5)]
	}
}

func (s *stranger) fields(depth int) object {
	keys := []string{"text", "content", "title", "url", "path", "files", "citations", "id", "size_bytes", "asset_pointer"}
	fields := object{}
	for range s.IntN(4) {
		fields[keys[s.IntN(len(keys))]] = s.value(depth - 1)
	}
	return fields
}

func (s *stranger) typed(key string) object {
	fields := s.fields(2)
	fields[key] = s.name()
	return fields
}

// mix puts up to three of the parts anywhere among the ordinary ones.
func (s *stranger) mix(ordinary []object, parts ...func() object) []object {
	for range s.IntN(4) {
		ordinary = slices.Insert(ordinary, s.IntN(len(ordinary)+1), parts[s.IntN(len(parts))]())
	}
	return ordinary
}

func (s *stranger) chatGPT() [][]byte {
	work := s.mix([]object{thoughts("", ""), call("web.run", 1), result("web.run", nil)},
		func() object { return call(s.name(), s.value(2)) },
		func() object { return result(s.name(), nil) },
		func() object { return message("", "", "", "end_turn", false, "content", s.typed("content_type")) },
	)
	parts := []any{"Answer"}
	for range s.IntN(2) {
		parts = append(parts, s.typed("content_type"), mark(s.name(), string(encode(s.value(2)))))
	}
	last := message("", "", "", "content", object{"content_type": "multimodal_text", "parts": parts})
	return [][]byte{chain(slices.Concat([]object{user("p", "", "P")}, work, []object{last})...)}
}

func (s *stranger) claude() [][]byte {
	blocks := s.mix([]object{{"type": "thinking"}, tool("search", nil), {"type": "tool_result", "name": "search"}, said("Answer")},
		func() object { return s.typed("type") },
		func() object { return object{"type": "tool_use", "name": s.name(), "input": s.value(2)} },
		func() object { return object{"type": "tool_result", "name": s.name(), "content": s.value(2)} },
	)
	return [][]byte{claudeBody("a", claudeTurn("a", "p", "assistant", "end_turn", blocks...))}
}

func (s *stranger) grok() [][]byte {
	text, cards := "Answer", []string{}
	for range s.IntN(2) {
		cards = append(cards, string(encode(s.typed("cardType"))))
	}
	for range s.IntN(2) {
		text += fmt.Sprintf(`<grok:render card_id="x" type=%q></grok:render> <grok:%s/>`, s.name(), s.name())
	}
	chunks := s.mix(nil,
		func() object { return object{s.name(): s.value(2)} },
		func() object { return object{"text": object{"text": "words", "channel": s.name()}} },
	)
	return grokBodies(object{"message": text, "cardAttachmentsJson": cards, "outputChunks": chunks})
}

func TestNoUnknownPartGoesUntold(t *testing.T) {
	for format, build := range map[string]func(*stranger) [][]byte{"chatgpt": (*stranger).chatGPT, "claude": (*stranger).claude, "grok": (*stranger).grok} {
		for seed := range uint64(300) {
			s := &stranger{Rand: rand.New(rand.NewPCG(seed, 0))}
			bodies := build(s)
			a := parse(t, format, bodies...)
			if a.Status != Finished || !strings.HasPrefix(a.Text, "Answer") || len(a.Unread) != len(s.names) {
				t.Fatalf("%s, seed %d: %s %q with %q unread, of %q in\n%s", format, seed, a.Status, a.Text, a.Unread, s.names, bodies)
			}
			for _, name := range s.names {
				if !strings.Contains(strings.Join(a.Unread, " "), name) || !strings.Contains(string(a.Raw), name) {
					t.Fatalf("%s, seed %d: %s is not told, or not stored, in\n%s", format, seed, name, bodies)
				}
			}
		}
	}
}

// fuzzFormat holds any record to the rules for a finished answer. For Grok both replies are the one body.
func fuzzFormat(f *testing.F, format string, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		saved, _ := ParseSaved(format, body, working...)
		asked, _ := Parse(format, bodiesFor(format, body, body), Query{PromptID: "p"}, working...)
		for _, a := range []Answer{saved, asked} {
			if a.Status == Finished && (a.empty() || !json.Valid(a.Raw)) {
				t.Fatalf("finished, but empty or without a stored form: %+v", a)
			}
			if a.Status == Refused && a.Refusal.Reason == "" {
				t.Fatal("refused without a reason")
			}
		}
	})
}

func fuzzSeed() *stranger { return &stranger{Rand: rand.New(rand.NewPCG(1, 0))} }

func FuzzChatGPT(f *testing.F) {
	fuzzFormat(f, "chatgpt", fuzzSeed().chatGPT()[0], chain(
		user("p", "", "P"), call(canvasCreate, object{"content": "ab"}),
		call(canvasUpdate, object{"updates": []canvasEdit{{`(?P<n>a)`, `\1`, true}}}),
		final(":::writing{title=T}\nA【1】\n:::", object{"token": "x", "citations": []object{{"start_ix": 1, "end_ix": 2}}}),
	))
}

func FuzzClaude(f *testing.F) {
	cited := object{"type": "text", "text": "A [f](computer:///f)", "citations": []object{{"url": "https://t.test", "end_index": 1}}}
	fuzzFormat(f, "claude", fuzzSeed().claude()[0], claudeBody("a", claudeTurn("a", "p", "assistant", "end_turn", cited, tool("SendUserFile", object{"files": []string{"f"}}))))
}

func FuzzGrok(f *testing.F) {
	reply := grokLoaded(object{"message": "A" + grokCard, "cardAttachmentsJson": []string{`{"id":"1","cardType":"citation_card","url":"https://s.test"}`}})
	fuzzFormat(f, "grok", append([]byte(`{`+grokNodes+`,`), reply[1:]...))
}

func FuzzMaskSecrets(f *testing.F) {
	f.Add(`{"token": "a\/b\u0026"} https://f.test/?a=1&sig=b\"`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, body := range [][]byte{encode(object{"token": text, "text": text}), []byte(text)} {
			if json.Valid(body) && !json.Valid(maskSecrets(body)) {
				t.Fatalf("it is JSON no longer: %s", body)
			}
		}
	})
}
