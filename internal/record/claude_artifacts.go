package record

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"
)

// claudeOutputs is the sandbox folder whose files the page offers.
const claudeOutputs = "/mnt/user-data/outputs/"

// shelf holds a conversation's artifacts and sandbox files, by id or path.
type shelf struct {
	files   map[string]*File
	offered []string // by the message being read, perhaps more than once
}

// claudeInput is the input of any tool that writes or offers a file.
type claudeInput struct {
	Command  string   `json:"command"`
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Title    string   `json:"title"`
	Language string   `json:"language"`
	Content  string   `json:"content"`
	Old      string   `json:"old_str"`
	New      string   `json:"new_str"`
	Path     string   `json:"path"`
	FileText string   `json:"file_text"`
	Paths    []string `json:"filepaths"`
}

func newShelf() *shelf { return &shelf{files: map[string]*File{}} }

// read applies a message's changes, and returns its text and the files that it offers.
func (s *shelf) read(m *claudeMessage) (string, []File) {
	s.offered = nil
	text := s.takeTags(m.text())
	for _, block := range m.Content {
		var in claudeInput
		if block.Type == "tool_use" && json.Unmarshal(block.Input, &in) == nil {
			s.use(block.Name, in)
		}
	}
	var files []File
	seen := map[string]bool{}
	for _, key := range s.offered {
		if !seen[key] {
			seen[key] = true
			file := *s.files[key]
			file.MessageID = m.ID
			files = append(files, file)
		}
	}
	return text, files
}

func (s *shelf) use(tool string, in claudeInput) {
	switch tool {
	case "artifacts":
		s.artifact(in)
	case "create_file":
		s.sandboxFile(in.Path, false).Content = append([]byte{}, in.FileText...)
	case "str_replace":
		edit(s.sandboxFile(in.Path, false), in)
	case "present_files":
		for _, each := range in.Paths {
			s.sandboxFile(each, true)
		}
	case "bash_tool": // a command may have changed any file in the sandbox
		for _, file := range s.files {
			if file.Path != "" {
				file.Content = nil
			}
		}
	}
}

func (s *shelf) sandboxFile(name string, presented bool) *File {
	key := "path:" + name
	if s.files[key] == nil {
		s.files[key] = &File{Name: path.Base(name), Path: name}
	}
	if presented || strings.HasPrefix(name, claudeOutputs) {
		s.offered = append(s.offered, key)
	}
	return s.files[key]
}

func (s *shelf) artifact(in claudeInput) {
	key := "id:" + in.ID
	if s.files[key] == nil || in.Type != "" {
		name, suffix := cmp.Or(in.Title, in.ID, "artifact"), extension(in.Type, in.Language)
		if s.files[key] == nil {
			s.files[key] = &File{}
		}
		s.files[key].Name = strings.TrimSuffix(name, suffix) + suffix
	}
	s.offered = append(s.offered, key)
	if in.Command == "update" {
		edit(s.files[key], in)
	} else {
		s.files[key].Content = append([]byte{}, in.Content...)
	}
}

// edit leaves no content when it cannot be sure of the result: a file that is
// visibly missing is better than one that is wrong.
func edit(file *File, in claudeInput) {
	if content := string(file.Content); in.Old != "" && strings.Count(content, in.Old) == 1 {
		file.Content = append([]byte{}, strings.Replace(content, in.Old, in.New, 1)...)
	} else {
		file.Content = nil
	}
}

func extension(mediaType, language string) string {
	return cmp.Or(map[string]string{
		"text/markdown": ".md", "text/html": ".html", "image/svg+xml": ".svg",
		"application/vnd.ant.react": ".jsx", "application/vnd.ant.mermaid": ".mmd",
	}[mediaType], map[string]string{
		"bash": ".sh", "c": ".c", "cpp": ".cpp", "csharp": ".cs", "css": ".css", "csv": ".csv", "go": ".go",
		"html": ".html", "java": ".java", "javascript": ".js", "json": ".json", "kotlin": ".kt", "markdown": ".md",
		"php": ".php", "python": ".py", "ruby": ".rb", "rust": ".rs", "sql": ".sql", "swift": ".swift",
		"toml": ".toml", "typescript": ".ts", "xml": ".xml", "yaml": ".yaml",
	}[strings.ToLower(language)], ".txt")
}
