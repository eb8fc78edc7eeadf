package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// grokAnswerChannel carries the chunks of the answer's own text.
const grokAnswerChannel = "CHANNEL_ASSISTANT_RESPONSE"

type grokTree struct {
	Nodes    []grokResponse `json:"responseNodes"`
	Inflight []grokResponse `json:"inflightResponses"`
}

type grokResponse struct {
	ID      string            `json:"responseId"`
	Parent  string            `json:"parentResponseId"`
	Sender  string            `json:"sender"`
	Message string            `json:"message"`
	Model   string            `json:"model"`
	Created any               `json:"createTime"`
	Partial bool              `json:"partial"`
	Thread  string            `json:"threadParentId"`
	Errors  []json.RawMessage `json:"streamErrors"`
	Images  []string          `json:"generatedImageUrls"`
	Cards   []string          `json:"cardAttachmentsJson"`
	Input   []grokChunk       `json:"inputChunks"`
	Output  []grokChunk       `json:"outputChunks"`
	// These name files by ids alone.
	FileIDs  []any `json:"fileAttachments"`
	ImageIDs []any `json:"imageAttachments"`

	raw json.RawMessage
}

// grokChunk has a field for its kind, which holds its content.
type grokChunk map[string]json.RawMessage

type grokText struct{ Text, Channel string }

func (r *grokResponse) UnmarshalJSON(data []byte) error {
	type fields grokResponse
	r.raw = slices.Clone(data)
	return json.Unmarshal(data, (*fields)(r))
}

// promptText is what the user wrote.
func (r *grokResponse) promptText() string {
	var b strings.Builder
	for _, chunk := range r.Input {
		var piece grokText
		_ = json.Unmarshal(chunk["text"], &piece) // An attachment has none.
		b.WriteString(piece.Text)
	}
	return cmp.Or(r.Message, b.String())
}

// decodeGrok returns the tree of a conversation, and its loaded messages by id.
func decodeGrok(treeBody, responsesBody []byte) (tree grokTree, responses map[string]*grokResponse, err error) {
	var loaded struct {
		Responses []grokResponse `json:"responses"`
	}
	if err := errors.Join(json.Unmarshal(treeBody, &tree), json.Unmarshal(responsesBody, &loaded)); err != nil {
		return tree, nil, err
	}
	if tree.Nodes == nil || loaded.Responses == nil {
		return tree, nil, errors.New("it has no responseNodes, or no responses")
	}
	responses = map[string]*grokResponse{}
	for i, response := range loaded.Responses {
		responses[response.ID] = &loaded.Responses[i]
	}
	return tree, responses, nil
}

func parseGrok(treeBody, responsesBody []byte, q Query, working []string) (Answer, error) {
	tree, responses, err := decodeGrok(treeBody, responsesBody)
	if err != nil {
		return Answer{}, err
	}
	prompts, parents, threads := map[string]string{}, map[string]string{}, map[string]string{}
	for _, node := range slices.Concat(tree.Nodes, tree.Inflight) {
		if strings.EqualFold(node.Sender, "human") {
			threads[node.ID], prompts[node.ID] = node.Thread, ""
			// A side thread's prompt is not one that was typed in the composer.
			if response := responses[node.ID]; response != nil && node.Thread == "" {
				prompts[node.ID] = response.promptText()
			}
		} else if node.Parent != "" {
			parents[node.ID] = node.Parent
		}
	}
	prompt := q.prompt(prompts, func(id string) string { return parents[id] })
	if prompt == "" {
		return Answer{}, nil
	}
	answers := func(node grokResponse) bool {
		if q.byAnswer() {
			return node.ID == q.AnswerID
		}
		return parents[node.ID] == prompt && (node.Thread == "" || threads[prompt] != "")
	}
	if i := slices.IndexFunc(tree.Inflight, answers); i >= 0 {
		return Answer{Status: Unfinished, MessageID: tree.Inflight[i].ID, Prompt: prompts[prompt]}, nil
	}
	// Of several tries, the page shows the newest.
	for _, node := range slices.Backward(tree.Nodes) {
		if !answers(node) || !strings.EqualFold(node.Sender, "assistant") {
			continue
		}
		if response, ok := responses[node.ID]; ok {
			a := response.answer(working)
			a.Prompt = prompts[prompt]
			nodes := []any{map[string]string{"responseId": prompt, "sender": "human"}, node.raw}
			a.Raw = rawJSON(map[string]any{"responseNodes": nodes, "responses": []any{response.raw}})
			return a, nil
		}
		return Answer{Status: Unfinished, MessageID: node.ID, Prompt: prompts[prompt]}, nil
	}
	return Answer{Status: Unfinished, Prompt: prompts[prompt]}, nil
}

func (r *grokResponse) answer(working []string) Answer {
	a := Answer{Status: Finished, MessageID: r.ID, Model: r.Model}
	for _, address := range r.Images {
		a.addGrokImage(address)
	}
	text := a.readChunks(r.Output)
	if !blank(r.Message) {
		text = r.Message
	}
	a.readCards(text, r.Cards)
	if len(a.Files)+len(a.Images) == 0 && len(r.FileIDs)+len(r.ImageIDs) > 0 {
		a.tell("fileAttachments")
	}
	nothing := a.empty() && len(unlisted(a.Unread, working)) == 0
	for _, failure := range r.Errors {
		if a.readStreamError(failure, nothing); a.Status == Refused {
			return a
		}
	}
	switch {
	case r.Partial: // It is not in flight, so no more of it will come.
		a.Status = Interrupted
	case nothing && blank(r.Message) && len(r.Output) == 0:
		a.refuse(Limited, emptyAnswer+", as it does when the quota is spent")
	}
	return a
}

// readChunks returns the answer's text, and names the chunks that are no part of it.
func (a *Answer) readChunks(chunks []grokChunk) string {
	var b strings.Builder
	for _, chunk := range chunks {
		for _, kind := range slices.Sorted(maps.Keys(chunk)) {
			var piece grokText
			var cited Source
			switch content := chunk[kind]; {
			case kind == "renderCitation" && json.Unmarshal(content, &cited) == nil && isWeb(cited.URL):
				b.WriteString(" " + citation(cited))
			case kind != "text" || json.Unmarshal(content, &piece) != nil:
				a.tell(kind)
			case piece.Channel == grokAnswerChannel:
				b.WriteString(piece.Text)
			default:
				a.tell(cmp.Or(piece.Channel, "text on no channel"))
			}
		}
	}
	return b.String()
}

// readStreamError ends the answer unless the site says that the error is not fatal. Its kind is the name of one of its fields.
func (a *Answer) readStreamError(encoded json.RawMessage, nothingElse bool) {
	var failure struct{ Message, Severity string }
	var fields map[string]any
	_, _ = json.Unmarshal(encoded, &failure), json.Unmarshal(encoded, &fields) // One of another shape counts as fatal.
	is := func(kinds ...string) bool {
		return slices.ContainsFunc(kinds, func(kind string) bool { return fields[kind] != nil })
	}
	words := cmp.Or(failure.Message, string(encoded))
	fatal := nothingElse || failure.Severity == "" || strings.HasSuffix(strings.ToUpper(failure.Severity), "FATAL")
	switch {
	case is("usageLimitReached", "usagePoolExhausted", "globalRateLimit", "concurrencyLimit"), fatal && is("renderToolRateLimited"):
		a.refuse(Limited, "says that a limit is reached: "+words)
	case is("beyondContextLength", "userPromptTooLong"), fatal && is("attachmentModerated"):
		a.refuse(Declined, "refused the prompt: "+words)
	case fatal, is("modelNotAvailable", "systemKillSwitch"): // Any text is then the site's excuse.
		a.refuse(Broken, "failed to answer: "+words)
	default:
		a.Doubt = "the site reported an error that it does not count as fatal: " + words
	}
}
