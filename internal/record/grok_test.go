package record

import "testing"

const (
	grokNodes = `"responseNodes":[{"responseId":"p","sender":"human"},{"responseId":"a","sender":"ASSISTANT","parentResponseId":"p"}]`
	grokCard  = "<grok:render card_id=\"1\">\n<argument name=\"id\">0</argument>\n</grok:render>"
)

func grokLoaded(reply object) []byte {
	reply["responseId"] = "a"
	return encode(object{"responses": []object{{"responseId": "p", "message": "P"}, reply}})
}

func TestGrok(t *testing.T) {
	images := []Image{{URL: grokAssets + "u/1.jpg"}, {URL: grokAssets + "u/2.jpg"}}
	cards := []string{`{"image_chunk":{"imageUrl":"u/part.jpg","progress":50}}`, `{"image_chunk":{"imageUrl":"u/2.jpg","progress":100}}`}
	for name, c := range map[string]struct {
		inflight string
		reply    object
		want     Answer
	}{
		"finished":          {"", object{"message": "A"}, answer(Finished, "a", "A")},
		"in flight":         {`{"responseId":"a"}`, object{"message": "A"}, answer(Unfinished, "a", "")},
		"another in flight": {`{"responseId":"b","parentResponseId":"q"}`, object{"message": "A"}, answer(Finished, "a", "A")},
		"partial":           {"", object{"message": "A", "partial": true}, answer(Interrupted, "a", "A")},
		"empty":             {"", object{"message": ""}, answer(Refused, "a", "")},
		"tags":              {"", object{"message": "<grok:render x> A" + grokCard + "."}, Answer{Status: Finished, MessageID: "a", Text: "<grok:render x> A.", Unread: []string{"grok:render"}}},
		"only a card":       {"", object{"message": grokCard}, Answer{Status: Finished, MessageID: "a", PageText: true, Unread: []string{"grok:render"}}},
		"only images":       {"", object{"generatedImageUrls": []string{"u/1.jpg", grokAssets + "u/1.jpg"}, "cardAttachmentsJson": cards}, Answer{Status: Finished, MessageID: "a", Images: images}},
	} {
		t.Run(name, func(t *testing.T) {
			nodes := []byte(`{` + grokNodes + `,"inflightResponses":[` + c.inflight + `]}`)
			for _, q := range []Query{{PromptID: "p"}, {AnswerID: "a"}, {Prompt: "P"}} {
				expect(t, "grok", q, c.want, nodes, grokLoaded(c.reply))
			}
		})
	}
	expect(t, "grok", Query{PromptID: "p"}, answer(Unfinished, "a", ""), []byte(`{`+grokNodes+`}`), []byte(`{"responses":[]}`))
}
