package record

import (
	"cmp"
	"encoding/json"
	"html"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const grokAssets = "https://assets.grok.com/"

// grokTags matches a whole private element, and never the prose between two.
var grokTags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<grok:render\s[^<>]*(?:/>|>(?:[^<]|</?argument\b[^<>]*>)*</grok:render>)` +
		`|(?s:<xai:tool_usage_card>.*?</xai:tool_usage_card>)` +
		`|(?s:<grok:richcontent\b[^<>]*(?:/>|>.*?</grok:richcontent>))` +
		`|(?s:<xaiArtifact\s[^<>]*>.*?</xaiArtifact>)`)
})

var grokTagName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<((?:grok|xai):[\w-]+)[\s/>]`) })

type grokCardData struct {
	ID    string `json:"id"`
	Kind  string `json:"cardType"`
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`
	Name  string `json:"file_name"`
	// CamelName is another spelling of Name.
	CamelName string `json:"fileName"`
	Found     struct {
		Title, Original, Thumbnail string
	} `json:"image"`
	Drawn      *grokDrawing `json:"image_chunk"`
	CamelDrawn *grokDrawing `json:"imageChunk"`
}

type grokDrawing struct {
	URL       string  `json:"imageUrl"`
	Progress  float64 `json:"progress"`
	Moderated bool    `json:"moderated"`
}

// grokAsset keeps an address on the site's own host, whatever the record says.
func grokAsset(address string) string {
	return grokAssets + strings.TrimLeft(strings.TrimPrefix(address, grokAssets), "/")
}

func (a *Answer) addGrokImage(address string) {
	if image := (Image{URL: grokAsset(address)}); image.URL != grokAssets && !slices.Contains(a.Images, image) {
		a.Images = append(a.Images, image)
	}
}

// readCards keeps the cards' images and files, and puts their links in place of their tags in the text.
func (a *Answer) readCards(text string, encoded []string) {
	words := map[string]string{} // of the cards that are kept, by id
	var order []string
	var unread []grokCardData
	for _, each := range encoded {
		var card grokCardData
		_ = json.Unmarshal([]byte(each), &card) // One of another shape is named below.
		if shown, kept := a.readCard(card); !kept {
			unread = append(unread, card)
		} else if words[card.ID] += shown; shown != "" && !slices.Contains(order, card.ID) {
			order = append(order, card.ID)
		}
	}
	told := map[string]bool{}
	for _, card := range unread {
		// The drafts of an image are cards too.
		_, keptLater := words[card.ID]
		if drawing := cmp.Or(card.Drawn, card.CamelDrawn); drawing == nil || drawing.Moderated || !keptLater {
			a.tell(cmp.Or(card.Kind, card.Type, "card"))
			told[card.ID] = true
		}
	}

	tagged := map[string]bool{}
	text = grokTags().ReplaceAllStringFunc(text, func(tag string) string {
		head, content, _ := strings.Cut(tag, ">")
		id := attribute(head, "card_id")
		shown, kept := words[id]
		switch {
		case strings.HasPrefix(tag, "<xaiArtifact"):
			a.addGrokArtifact(head, strings.TrimSuffix(content, "</xaiArtifact>"))
		case !strings.HasPrefix(tag, "<grok:render"):
			a.tell(strings.TrimSuffix(strings.Fields(head)[0][1:], "/"))
		case kept && id != "":
			tagged[id] = true
			return shown
		case !told[id] || id == "":
			a.tell(cmp.Or(attribute(head, "card_type"), attribute(head, "type"), "grok:render"))
		}
		return ""
	})
	// A tag that is not known stays in the text, where it is not what the page shows.
	walkProse(text, "<", func(at int) int {
		if match := grokTagName().FindStringSubmatch(text[at:]); match != nil {
			a.tell(match[1])
		}
		return 0
	})
	for _, id := range order {
		if !tagged[id] {
			text = strings.TrimLeft(text+"\n\n"+strings.TrimSpace(words[id]), "\n")
		}
	}
	a.Text = text
}

// readCard returns what stands for a card in the text, and whether the card is kept.
func (a *Answer) readCard(card grokCardData) (shown string, kept bool) {
	drawing, found := cmp.Or(card.Drawn, card.CamelDrawn), cmp.Or(card.Found.Original, card.Found.Thumbnail)
	switch {
	case drawing != nil:
		if drawing.Progress < 100 || drawing.Moderated || drawing.URL == "" {
			return "", false
		}
		a.addGrokImage(drawing.URL)
	case (card.Kind == "rendered_file_card" || card.Type == "render_file") && card.URL != "":
		file := File{Name: cmp.Or(card.Name, card.CamelName, path.Base(card.URL)), URL: grokAsset(card.URL), MessageID: a.MessageID}
		if !slices.ContainsFunc(a.Files, func(other File) bool { return other.URL == file.URL }) {
			a.Files = append(a.Files, file)
		}
	case (card.Kind == "citation_card" || card.Type == "render_inline_citation") && isWeb(card.URL):
		return " " + citation(Source{Title: card.Title, URL: card.URL}), true
	case (card.Kind == "image_card" || card.Type == "render_searched_image") && isWeb(found):
		return "!" + Source{Title: cmp.Or(card.Found.Title, "image"), URL: found}.link(), true
	default:
		return "", false
	}
	return "", true
}

// addGrokArtifact keeps a document that older records hold in the text.
func (a *Answer) addGrokArtifact(head, content string) {
	name, mediaType := cmp.Or(attribute(head, "title"), "artifact"), attribute(head, "contentType")
	if path.Ext(name) == "" {
		name = named(name, mediaType, path.Base(mediaType))
	}
	a.Files = append(a.Files, File{Name: name, MessageID: a.MessageID, Content: held(strings.TrimPrefix(content, "\n"))})
}

// attribute reads an attribute in double quotes from the start tag of an element.
func attribute(head, name string) string {
	_, rest, _ := strings.Cut(head, " "+name+`="`)
	rest, _, _ = strings.Cut(rest, `"`)
	return html.UnescapeString(rest)
}
