package record

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const grokAssets = "https://assets.grok.com/"

// grokTags matches a whole private element, and never the prose between two.
var grokTags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<grok:render\s[^<>]*(?:/>|>(?:[^<]|</?argument\b[^<>]*>)*</grok:render>)`)
})

type grokTree struct {
	Nodes    []grokResponse `json:"responseNodes"`
	Inflight []grokResponse `json:"inflightResponses"`
}

type grokResponse struct {
	ID      string   `json:"responseId"`
	Parent  string   `json:"parentResponseId"`
	Sender  string   `json:"sender"`
	Message string   `json:"message"`
	Model   string   `json:"model"`
	Partial bool     `json:"partial"`
	Errors  []any    `json:"streamErrors"`
	Images  []string `json:"generatedImageUrls"`
	Cards   []string `json:"cardAttachmentsJson"`
}

func parseGrok(treeBody, responsesBody []byte, q Query) (Answer, error) {
	var tree grokTree
	var loaded struct {
		Responses []grokResponse `json:"responses"`
	}
	if err := errors.Join(json.Unmarshal(treeBody, &tree), json.Unmarshal(responsesBody, &loaded)); err != nil {
		return Answer{}, err
	}
	if tree.Nodes == nil || loaded.Responses == nil {
		return Answer{}, errors.New("it has no responseNodes, or no responses")
	}
	responses := map[string]grokResponse{}
	for _, response := range loaded.Responses {
		responses[response.ID] = response
	}
	prompts, parents := map[string]string{}, map[string]string{}
	for _, node := range slices.Concat(tree.Nodes, tree.Inflight) {
		if strings.EqualFold(node.Sender, "human") {
			prompts[node.ID] = responses[node.ID].Message
		} else if node.Parent != "" {
			parents[node.ID] = node.Parent
		}
	}
	prompt := q.prompt(prompts, func(id string) string { return parents[id] })
	if prompt == "" {
		return Answer{}, nil
	}
	answers := func(node grokResponse) bool {
		return parents[node.ID] == prompt && (!q.byAnswer() || node.ID == q.AnswerID)
	}
	if i := slices.IndexFunc(tree.Inflight, answers); i >= 0 {
		return Answer{Status: Unfinished, MessageID: tree.Inflight[i].ID}, nil
	}
	// Of several tries, the page shows the newest.
	for _, node := range slices.Backward(tree.Nodes) {
		if !answers(node) || !strings.EqualFold(node.Sender, "assistant") {
			continue
		}
		if response, ok := responses[node.ID]; ok {
			return response.answer(), nil
		}
		return Answer{Status: Unfinished, MessageID: node.ID}, nil
	}
	return Answer{Status: Unfinished}, nil
}

func (r grokResponse) answer() Answer {
	a := Answer{Status: Finished, MessageID: r.ID, Model: r.Model, Text: grokTags().ReplaceAllString(r.Message, ""), Images: r.images()}
	empty := blank(a.Text) && len(a.Images) == 0
	switch {
	case len(r.Errors) > 0 && !empty:
		a.Status = Unfinished
	case r.Partial: // It is not in flight, so no more of it will come.
		a.Status = Interrupted
	case empty && blank(r.Message):
		a.refuse(Limited, emptyAnswer+", as it does when the quota is spent")
	case empty: // it is all cards, which only the page can show
		a.Text, a.PageText = "", true
	}
	return a
}

// images lists the generated images, which newer records hold only in cards.
func (r grokResponse) images() []Image {
	addresses := slices.Clone(r.Images)
	for _, text := range r.Cards {
		var card struct {
			Chunk struct {
				URL       string  `json:"imageUrl"`
				Progress  float64 `json:"progress"`
				Moderated bool    `json:"moderated"`
			} `json:"image_chunk"`
		}
		if json.Unmarshal([]byte(text), &card) == nil && card.Chunk.Progress >= 100 && !card.Chunk.Moderated {
			addresses = append(addresses, card.Chunk.URL)
		}
	}
	var images []Image
	seen := map[string]bool{grokAssets: true}
	for _, address := range addresses {
		// Whatever the record says, the address stays on the site's own host.
		address = grokAssets + strings.TrimLeft(strings.TrimPrefix(address, grokAssets), "/")
		if !seen[address] {
			seen[address] = true
			images = append(images, Image{URL: address})
		}
	}
	return images
}
