package record

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	// claudeOutputs is the sandbox folder whose files the page offers.
	claudeOutputs = "/mnt/user-data/outputs/"
	// claudeWithheld stands in the text for a block that the record does not render.
	claudeWithheld = "```\nThis block is not supported on your current device yet.\n```"
)

// shelf holds a conversation's artifacts and sandbox files, by id or path.
type shelf struct {
	files map[string]*File

	// The rest is of the reply that is being read.
	offered       []string // perhaps more than once
	unread        []string
	earlier       map[string]bool // the files that were there before it
	editedEarlier bool
}

// claudeInput is the input of any tool that writes or offers a file.
type claudeInput struct {
	Command   string          `json:"command"`
	ID        string          `json:"id"`
	Type      string          `json:"type"`
	Title     string          `json:"title"`
	Language  string          `json:"language"`
	Content   *string         `json:"content"`
	Citations json.RawMessage `json:"md_citations"`

	Path       string            `json:"path"`
	FilePath   string            `json:"file_path"`
	FileText   *string           `json:"file_text"`
	Old        string            `json:"old_str"`
	New        string            `json:"new_str"`
	OldString  string            `json:"old_string"`
	NewString  string            `json:"new_string"`
	ReplaceAll bool              `json:"replace_all"`
	Paths      []json.RawMessage `json:"filepaths"`
	Files      []json.RawMessage `json:"files"`

	Widget   string `json:"widget_code"`
	Summary  string `json:"summary_title"`
	Variants []struct {
		Label, Subject, Body string
	} `json:"variants"`
}

func newShelf() *shelf { return &shelf{files: map[string]*File{}} }

// begin says that the earlier turns are replayed, and that the reply comes next.
func (s *shelf) begin() {
	s.offered, s.unread, s.earlier = nil, nil, map[string]bool{}
	for key, file := range s.files {
		s.earlier[key], file.Link = true, ""
	}
}

// read applies a message's changes, and returns its text.
func (s *shelf) read(m *claudeMessage) string {
	text := s.takeTags(m.join(func(block claudeBlock) string { return s.cite(block.Text, block.Citations) }))
	if strings.Contains(text, claudeWithheld) {
		s.unread = append(s.unread, "a block that the record withholds")
	}
	failed := map[string]bool{}
	for _, block := range m.Content {
		if block.Type == "tool_result" && block.Failed && block.CallID != "" {
			failed[block.CallID] = true
		}
	}
	called := map[string]bool{} // by name and by id
	for _, block := range m.Content {
		switch {
		case block.Type == "tool_use":
			called[block.Name], called[block.ID] = true, true
			if !s.use(block, failed[block.ID]) {
				s.unread = append(s.unread, cmp.Or(block.Name, block.Type))
			}
		case block.Type == "tool_result": // It shares the lot of its call.
			if !called[cmp.Or(block.CallID, block.Name)] && !called[block.Name] {
				s.unread = append(s.unread, cmp.Or(block.Name, block.Type))
			}
		case block.Type != "text" || block.misfit:
			s.unread = append(s.unread, cmp.Or(block.Type, unnamed))
		}
	}
	for _, l := range fileLinks(text) {
		if link := text[l.start:l.end]; strings.HasPrefix(link, computerScheme) {
			s.sandboxFile(sandboxPath(link), true).Link = link
		}
	}
	return text
}

// cite writes a text's citations into it.
func (s *shelf) cite(text string, citations json.RawMessage) string {
	var sources []placed
	misfit := len(citations) > 0 && json.Unmarshal(citations, &sources) != nil
	linked := slices.DeleteFunc(slices.Clone(sources), func(source placed) bool { return !isWeb(source.URL) })
	if misfit || len(linked) < len(sources) {
		s.unread = append(s.unread, "citation")
	}
	return withCitations(text, linked)
}

// offers returns the files that the reply offers, once each.
func (s *shelf) offers(messageID string) []File {
	var files []File
	seen := map[string]bool{}
	for _, key := range s.offered {
		if !seen[key] {
			seen[key] = true
			file := *s.files[key]
			file.MessageID = messageID
			files = append(files, file)
			s.editedEarlier = s.editedEarlier || s.earlier[key]
		}
	}
	return files
}

// use applies a tool's call, and reports whether all that it holds for the user is kept.
func (s *shelf) use(call claudeBlock, failed bool) bool {
	var in claudeInput
	if json.Unmarshal(call.Input, &in) != nil {
		in = claudeInput{}
	}
	var apply func(claudeInput) bool
	switch call.Name {
	case "artifacts":
		apply = s.artifact
	case "create_file", "Write":
		apply = s.create
	case "str_replace", "Edit":
		apply = s.replace
	case "present_files", "SendUserFile":
		apply = s.present
	case "visualize:show_widget":
		apply = s.widget
	case "message_compose_v1":
		apply = s.draft
	default:
		// A command may have changed any file in the sandbox, and so may a tool that is given one. The file route has them as they are.
		takesFile := cmp.Or(in.Path, in.FilePath) != "" && call.Name != "view" && call.Name != "Read"
		if call.Name == "bash_tool" || call.Name == "Bash" || in.Command != "" || takesFile {
			s.forgetSandbox()
		}
		return false
	}
	return failed || apply(in)
}

func (s *shelf) forgetSandbox() {
	for _, file := range s.files {
		if file.Path != "" {
			file.Content = nil
		}
	}
}

func (s *shelf) sandboxFile(name string, presented bool) *File {
	name = path.Clean(name)
	key := "path:" + name
	if s.files[key] == nil {
		s.files[key] = &File{Name: path.Base(name), Path: name}
	}
	if presented || strings.HasPrefix(name, claudeOutputs) {
		s.offered = append(s.offered, key)
	}
	return s.files[key]
}

func (s *shelf) create(in claudeInput) bool {
	name := cmp.Or(in.Path, in.FilePath)
	if name == "" {
		return false
	}
	s.sandboxFile(name, false).Content = heldIfAny(cmp.Or(in.FileText, in.Content))
	return true
}

func (s *shelf) replace(in claudeInput) bool {
	name := cmp.Or(in.Path, in.FilePath)
	if name != "" {
		edit(s.sandboxFile(name, false), in)
	}
	return name != ""
}

// present offers files by their paths, each a string or in an object.
func (s *shelf) present(in claudeInput) bool {
	entries := slices.Concat(in.Paths, in.Files)
	all := len(entries) > 0
	for _, entry := range entries {
		var file struct {
			Path     string `json:"path"`
			FilePath string `json:"file_path"`
			Sandbox  string `json:"sandbox_path"`
		}
		if json.Unmarshal(entry, &file.Path) != nil {
			_ = json.Unmarshal(entry, &file) // Without a path it is told below.
		}
		if name := cmp.Or(file.Sandbox, file.Path, file.FilePath); name != "" {
			s.sandboxFile(name, true)
		} else {
			all = false
		}
	}
	return all
}

func (s *shelf) artifact(in claudeInput) bool {
	key := "id:" + in.ID
	if s.files[key] == nil || in.Type != "" {
		if s.files[key] == nil {
			s.files[key] = &File{}
		}
		s.files[key].Name = named(cmp.Or(in.Title, in.ID, "artifact"), in.Type, in.Language)
	}
	s.offered = append(s.offered, key)
	if in.Command == "update" || in.Content == nil {
		edit(s.files[key], in)
	} else {
		s.files[key].Content = held(s.cite(*in.Content, in.Citations))
	}
	return true
}

func (s *shelf) widget(in claudeInput) bool {
	mediaType := "text/html"
	if code := strings.TrimSpace(in.Widget); strings.HasPrefix(code, "<svg") && strings.HasSuffix(code, "</svg>") {
		mediaType = "image/svg+xml"
	}
	return s.document(named(cmp.Or(in.Title, "widget"), mediaType, ""), in.Widget)
}

// draft keeps all variants of a drafted message in one file.
func (s *shelf) draft(in claudeInput) bool {
	var paragraphs []string
	for at, variant := range in.Variants {
		if variant.Body == "" {
			return false
		}
		if len(in.Variants) > 1 {
			paragraphs = append(paragraphs, "## "+cmp.Or(variant.Label, "Variant "+strconv.Itoa(at+1)))
		}
		if variant.Subject != "" {
			paragraphs = append(paragraphs, "Subject: "+variant.Subject)
		}
		paragraphs = append(paragraphs, variant.Body)
	}
	return s.document(named(cmp.Or(in.Summary, "draft"), "text/markdown", ""), strings.Join(paragraphs, "\n\n")+"\n")
}

// document offers a file that nothing can edit later. It reports whether there is any content.
func (s *shelf) document(name, content string) bool {
	if blank(content) {
		return false
	}
	key := "document:" + strconv.Itoa(len(s.files))
	s.files[key] = &File{Name: name, Content: held(content)}
	s.offered = append(s.offered, key)
	return true
}

// edit leaves no content when it cannot be sure of the result: a file that is
// visibly missing is better than one that is wrong.
func edit(file *File, in claudeInput) {
	content, old := string(file.Content), cmp.Or(in.Old, in.OldString)
	if count := strings.Count(content, old); old != "" && (count == 1 || (count > 1 && in.ReplaceAll)) {
		file.Content = held(strings.ReplaceAll(content, old, cmp.Or(in.New, in.NewString)))
	} else {
		file.Content = nil
	}
}

func heldIfAny(content *string) []byte {
	if content == nil {
		return nil
	}
	return held(*content)
}
