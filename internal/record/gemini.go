package record

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The fields of a candidate answer.
const (
	geminiText      = 1
	geminiGrounding = 2
	geminiPhase     = 8
	geminiRich      = 12
	geminiCardText  = 22
	geminiDocuments = 30
)

// The fields of a candidate's rich content.
const (
	richWebImages = 1
	richProgress  = 6
	richImages    = 7
	richCitations = 43
	richChips     = 56
	richResearch  = 57
)

const (
	phaseWriting  = 1
	phaseFinished = 2
)

// savedTurn is the key under which Answer.Raw has the turn.
const savedTurn = "gemini_turn"

// geminiTurns returns the turns of a record's pages, newest first.
func geminiTurns(bodies [][]byte) ([]slot, error) {
	var turns []slot
	for _, body := range bodies {
		var saved map[string]any
		if json.Unmarshal(body, &saved) == nil && saved[savedTurn] != nil {
			turns = append(turns, slot{saved[savedTurn]})
			continue
		}
		result, err := geminiResult(body)
		if err != nil {
			return nil, err
		}
		turns = append(turns, result.at(0).items()...)
	}
	if len(turns) == 0 || slices.ContainsFunc(turns, func(turn slot) bool { return geminiPrompt(turn).ID == "" }) {
		return nil, errors.New("it has no turns with ids")
	}
	return turns, nil
}

// geminiPrompt gives a turn the id that it has in the page.
func geminiPrompt(turn slot) Prompt {
	return Prompt{ID: strings.TrimPrefix(turn.at(0, 1).text(), "r_"), Text: turn.at(2, 0, 0).text(), At: turn.at(4).time()}
}

func parseGemini(bodies [][]byte, q Query) (Answer, error) {
	turns, err := geminiTurns(bodies)
	if err != nil {
		return Answer{}, err
	}
	prompts, byID := map[string]string{}, map[string]slot{}
	for _, turn := range turns {
		prompt := geminiPrompt(turn)
		prompts[prompt.ID], byID[prompt.ID] = prompt.Text, turn
	}
	// A prompt and its answer share one id.
	id := q.prompt(prompts, func(id string) string { return id })
	if id == "" {
		return Answer{}, nil
	}
	answer, err := readGeminiTurn(byID[id], id)
	answer.Prompt = prompts[id]
	answer.OmitsFiles = true // Where the record has a generated file is not known.
	return answer, err
}

// parseSavedGemini reads the newest turn.
func parseSavedGemini(body []byte, working []string) (Answer, error) {
	turns, err := geminiTurns([][]byte{body})
	if err != nil {
		return Answer{}, err
	}
	return Parse("gemini", [][]byte{body}, Query{PromptID: geminiPrompt(turns[0]).ID}, working...)
}

// readGeminiTurn takes the candidate that the user chose, or else the first, once none is being written.
func readGeminiTurn(turn slot, id string) (Answer, error) {
	candidates := turn.at(3, 0).items()
	if len(candidates) == 0 && turn.at(3).holdsText() {
		return Answer{}, errors.New("its answer has an unknown shape")
	}
	if len(candidates) == 0 {
		return Answer{Status: Unfinished}, nil
	}
	chosen := max(0, slices.IndexFunc(candidates, func(candidate slot) bool { return candidate.at(0).text() == turn.at(3, 3).text() }))
	answers := make([]Answer, len(candidates))
	for at, candidate := range candidates {
		var err error
		if answers[at], err = readCandidate(turn, candidate); err != nil {
			return Answer{}, err
		}
	}
	answer := answers[chosen]
	answer.MessageID, answer.Raw = id, rawJSON(map[string]any{savedTurn: turn.value})
	for at, other := range answers {
		switch {
		case other.Status == Unfinished:
			answer.Status = Unfinished
		case other.Status == Finished && at != chosen && !blank(other.Text):
			answer.Rivals = append(answer.Rivals, other.Text)
		}
	}
	return answer, nil
}

func readCandidate(turn, candidate slot) (Answer, error) {
	rich := candidate.at(geminiRich)
	answer := Answer{Images: geminiImages(turn, candidate)}
	switch phase := candidate.at(geminiPhase, 0).number(); {
	case phase == phaseFinished:
		answer.Status = Finished
	case phase != phaseWriting:
		return Answer{}, errors.New("it does not say how the answer stands")
	case rich.at(richProgress, 0).value != nil, rich.at(richResearch).value != nil:
		answer.Status = Unfinished
	default:
		answer.Status = Interrupted
	}
	answer.Files, answer.Unread = geminiCanvases(candidate)
	text, unread := geminiMarkdown(candidate, len(answer.Images), len(answer.Files))
	answer.Text = text
	answer.Unread = slices.Concat(answer.Unread, unread, unreadRich(rich))
	if answer.Status == Finished && answer.empty() && len(answer.Unread) == 0 {
		return Answer{}, errors.New("its finished answer has no text where that is expected")
	}
	return answer, nil
}

// unreadRich names the fields of rich content that hold something and are not read.
func unreadRich(rich slot) (unread []string) {
	fields := rich.fields()
	for _, position := range slices.Sorted(maps.Keys(fields)) {
		known := slices.Contains([]int{richWebImages, richProgress, richImages, richCitations, richChips, richResearch}, position)
		if !known && fields[position].holdsText() {
			unread = append(unread, "rich content "+strconv.Itoa(position))
		}
	}
	return unread
}

// geminiImages gives each image, as its ID, the arguments of the call for its original.
func geminiImages(turn, candidate slot) (images []Image) {
	for _, item := range candidate.at(geminiRich, richImages, 0).items() {
		address := item.at(0, 3, 3).text()
		if address == "" {
			continue
		}
		token := []any{nil, nil, nil, []any{nil, nil, nil, nil, nil, item.at(0, 3, 5).text()}}
		image := []any{token, []any{item.at(1, 0).text(), 0}, nil, []any{19, ""}, nil, nil, nil, nil, nil, ""}
		place := []any{turn.at(0, 1).text(), candidate.at(0).text(), turn.at(0, 0).text(), nil, ""}
		arguments, _ := json.Marshal([]any{image, place, 1, 0, 1})
		images = append(images, Image{ID: string(arguments), URL: address})
	}
	return images
}

// geminiCanvases makes a file of each Canvas. One of code is a single fenced block, which the file goes without.
func geminiCanvases(candidate slot) (files []File, unread []string) {
	for _, document := range candidate.at(geminiDocuments).items() {
		title, content := strings.TrimSpace(document.at(2).text()), document.at(4).text()
		if blank(content) {
			unread = append(unread, "canvas")
			continue
		}
		if title == "" {
			title = "canvas"
		}
		ending := ".md"
		if blocks := fencedBlocks(content); len(blocks) == 1 && blank(content[:blocks[0].start]+content[blocks[0].end:]) {
			ending, content = geminiEnding(blocks[0].info), blocks[0].code
		} else {
			content = linkCitations(content, document.at(5, richCitations))
		}
		files = append(files, File{Name: strings.TrimSuffix(title, ending) + ending, Content: []byte(content)})
	}
	return files, unread
}

func geminiEnding(language string) string {
	switch language = strings.ToLower(language); language {
	case "html", "css", "json", "sql", "go", "java", "c", "cpp", "xml", "svg", "yaml", "csv", "jsx", "tsx":
		return "." + language
	case "python":
		return ".py"
	case "javascript":
		return ".js"
	case "typescript":
		return ".ts"
	case "react":
		return ".jsx"
	case "latex":
		return ".tex"
	case "markdown":
		return ".md"
	}
	return ".txt"
}
