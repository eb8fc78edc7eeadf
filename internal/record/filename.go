package record

import (
	"cmp"
	"strings"
)

// named gives a document's title the ending of its type or language, unless it has that already.
func named(title, mediaType, language string) string {
	ending := cmp.Or(map[string]string{
		"text/markdown": ".md", "text/html": ".html", "image/svg+xml": ".svg",
		"application/vnd.ant.react": ".jsx", "application/vnd.ant.mermaid": ".mmd",
	}[mediaType], map[string]string{
		"bash": ".sh", "c": ".c", "cpp": ".cpp", "csharp": ".cs", "css": ".css", "csv": ".csv", "document": ".md", "go": ".go",
		"html": ".html", "java": ".java", "javascript": ".js", "json": ".json", "kotlin": ".kt", "latex": ".tex", "markdown": ".md",
		"php": ".php", "powershell": ".ps1", "python": ".py", "react": ".jsx", "ruby": ".rb", "rust": ".rs", "shell": ".sh",
		"sql": ".sql", "swift": ".swift", "toml": ".toml", "typescript": ".ts", "xml": ".xml", "yaml": ".yaml",
	}[strings.ToLower(language)], ".txt")
	return strings.TrimSuffix(title, ending) + ending
}

// held is a file's content. It is never nil, which would mean that the content is not known.
func held(content string) []byte { return append([]byte{}, content...) }
