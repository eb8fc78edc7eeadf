package record

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	geminiPlaceholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^https?://googleusercontent\.com/(?:([a-z_]+)/\d+(?:_\d+)*|(image_agent_tag)_\w+)\n?`)
	})
	// geminiTag matches the suggested follow-ups and the frame of a row of images, which are furniture, and an image.
	geminiTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:</?(?:FollowUp|ElicitationsGroup|Elicitation|Carousel)(?:\s+\w+="[^"]*")*\s*/?>\n?|<Image(?:\s+\w+="[^"]*")*?\s+src="(image_agent_tag_\w+)"(?:\s+\w+="[^"]*")*\s*/>)`)
	})
	geminiCite = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[cite(?:_start|: ?[\d, -]+)\]`) })
)

// geminiMarkdown returns a candidate's text without Gemini's private marks, and names those that stand
// for something unread. So many of its images and canvases are saved as files.
func geminiMarkdown(candidate slot, images, canvases int) (text string, unread []string) {
	raw, rich := candidate.at(geminiText, 0).text(), candidate.at(geminiRich)
	if match := geminiPlaceholder().FindStringSubmatch(raw); match != nil && match[1] == "card_content" {
		raw = cmp.Or(candidate.at(geminiCardText, 0).text(), raw)
	}
	text, unread = withoutToolBlocks(raw)
	text, unplaced := linkClaims(text, candidate.at(geminiGrounding, 1), rich.at(richCitations))
	text = linkCitations(text, rich.at(richCitations))

	saved := map[string]int{"image_generation_content": images, "immersive_entry_chip": canvases}
	webImages := rich.at(richWebImages).items()
	shownImages := map[int]bool{}
	webImage := func(tag string) string {
		at := slices.IndexFunc(webImages, func(image slot) bool { return strings.HasSuffix(image.at(7, 0).text(), "/"+tag) })
		if at < 0 {
			unread = append(unread, "image")
			return ""
		}
		shownImages[at] = true
		return geminiWebImage(webImages[at])
	}
	text = rewriteProse(text, "h<", func(rest string) (int, string) {
		if match := geminiTag().FindStringSubmatch(rest); match != nil && match[1] != "" {
			return len(match[0]), webImage(match[1])
		} else if match != nil {
			return len(match[0]), ""
		}
		match := geminiPlaceholder().FindStringSubmatch(rest)
		switch {
		case match == nil:
			return 0, ""
		case match[2] != "":
			address := strings.TrimSpace(match[0])
			return len(address), webImage(address[strings.LastIndexByte(address, '/')+1:])
		case saved[match[1]] > 0:
			saved[match[1]]--
		case match[1] != "image_collection" || len(webImages) == 0:
			unread = append(unread, match[1])
		}
		return len(match[0]), ""
	})
	for at, image := range webImages {
		if image.at(0, 0, 0).text() == "" {
			unread = append(unread, "image")
		} else if !shownImages[at] {
			text = strings.TrimRight(text, "\n") + "\n\n" + geminiWebImage(image)
		}
	}
	if text != raw {
		text = strings.Trim(text, "\n") // What a mark leaves at either end is not the model's.
	}
	return WithSources(text, unplaced), unread
}

func geminiWebImage(image slot) string {
	return "!" + geminiLink(Source{Title: cmp.Or(html.UnescapeString(image.at(0, 4).text()), "Image"), URL: image.at(0, 0, 0).text()})
}

// geminiLink writes a source as a Markdown link.
func geminiLink(source Source) string {
	listed := WithSources("", []Source{source})
	return listed[strings.IndexByte(listed, '['):]
}

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// rewriteProse replaces, outside code, as many bytes as replace says it has recognized at the start of rest.
func rewriteProse(text, triggers string, replace func(rest string) (length int, with string)) string {
	var b strings.Builder
	done := 0
	walkProse(text, triggers, func(at int) int {
		length, with := replace(text[at:])
		if length == 0 {
			return 0
		}
		b.WriteString(text[done:at] + with)
		done = at + length
		// The walk must meet the end of the line, to know what the next one is.
		return at + len(strings.TrimSuffix(text[at:done], "\n"))
	})
	return b.String() + text[done:]
}

// fencedBlock is a closed block of code, from the start of its first line to the end of its last.
type fencedBlock struct {
	start, end int
	info, code string
}

func fencedBlocks(text string) (blocks []fencedBlock) {
	var state blockState
	var open fencedBlock
	at, codeStart := 0, 0
	for line := range strings.Lines(text) {
		wasOpen := state.fence != ""
		state.isCode(strings.TrimSuffix(line, "\n"))
		switch isOpen := state.fence != ""; {
		case isOpen && !wasOpen:
			open = fencedBlock{start: at, info: strings.Trim(line, "`~ \t\r\n")}
			codeStart = at + len(line)
		case wasOpen && !isOpen:
			open.end, open.code = at+len(line), text[codeStart:at]
			blocks = append(blocks, open)
		}
		at += len(line)
	}
	return blocks
}

// withoutToolBlocks takes out the code that the model ran and its output, which
// are its working, and the data of a widget, which is unread.
func withoutToolBlocks(text string) (rest string, unread []string) {
	var b strings.Builder
	done := 0
	for _, block := range fencedBlocks(text) {
		_, mark, _ := strings.Cut(block.info, "?")
		switch kind, _, _ := strings.Cut(mark, "&"); kind {
		case "code_reference", "code_stdout", "code_stderr":
		case "chameleon":
			unread = append(unread, "widget")
		default:
			continue
		}
		b.WriteString(text[done:block.start])
		done = block.end
	}
	return b.String() + text[done:], unread
}

// citedSources returns the web pages of each mark in a table of citations. A mark for an uploaded file has none.
func citedSources(table slot) map[string][]Source {
	cited := map[string][]Source{"[cite_start]": nil}
	for _, entry := range table.items() {
		var sources []Source
		for _, source := range entry.at(1).items() {
			if page := source.at(3, 0); isWebAddress(page.at(1).text()) {
				sources = append(sources, Source{Title: page.at(2).text(), URL: page.at(1).text()})
			}
		}
		for _, mark := range entry.at(0).items() {
			cited[strings.TrimSpace(mark.text())] = sources
		}
	}
	return cited
}

// linkCitations turns the marks that the table lists into links. Any other stays as it is written.
func linkCitations(text string, table slot) string {
	if !strings.Contains(text, "[cite") {
		return text
	}
	cited := citedSources(table)
	return rewriteProse(text, " [", func(rest string) (int, string) {
		unspaced := strings.TrimPrefix(rest, " ")
		mark := geminiCite().FindString(unspaced)
		sources, listed := cited[mark]
		if !listed || mark == "" || (mark == "[cite_start]" && unspaced != rest) {
			return 0, ""
		}
		return len(rest) - len(unspaced) + len(mark), spacedLinks(sources)
	})
}

func spacedLinks(sources []Source) string {
	var b strings.Builder
	for _, source := range sources {
		b.WriteString(" " + geminiLink(source))
	}
	return b.String()
}

// linkClaims puts links after the claims that rest on a search, unless a mark cites the
// same page. It returns the sources whose claim is not in the text, or ends in code.
func linkClaims(text string, groups, table slot) (linked string, unplaced []Source) {
	marked := map[string]bool{}
	for mark, sources := range citedSources(table) {
		for _, source := range sources {
			marked[source.URL] = marked[source.URL] || strings.Contains(text, mark)
		}
	}
	after := map[int][]Source{}
	for _, group := range groups.items() {
		claim := strings.TrimRight(group.at(0, 0).text(), " |\n")
		start := strings.Index(text, claim)
		end := start + len(claim)
		placed := claim != "" && start >= 0 && isProseAt(text, end-1)
		for _, entry := range group.at(2).items() {
			source := Source{Title: entry.at(1).text(), URL: entry.at(0).text()}
			switch {
			case !isWebAddress(source.URL), marked[source.URL]:
			case placed && !slices.Contains(after[end], source):
				after[end] = append(after[end], source)
			case !placed && !slices.Contains(unplaced, source):
				unplaced = append(unplaced, source)
			}
		}
	}
	for end := len(text); end > 0 && len(after) > 0; end-- {
		if sources, found := after[end]; found {
			text = text[:end] + spacedLinks(sources) + text[end:]
		}
	}
	return text, unplaced
}

func isProseAt(text string, offset int) (prose bool) {
	walkProse(text, text[offset:offset+1], func(at int) int {
		prose = prose || at == offset
		return 0
	})
	return prose
}
