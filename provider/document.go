package provider

// Document is how a layout shows a document that stands beside the answer's text, such as a canvas.
type Document struct {
	Card  string `toml:"card,omitempty" json:"card" check:"css"`
	Title string `toml:"title,omitempty" json:"title" check:"css"` // in the card
	// Text is the document, in the panel if there is one and else in the card.
	Text string `toml:"text,omitempty" json:"text" check:"css"`

	Panel    string `toml:"panel,omitempty" json:"panel" check:"css"`
	Selected string `toml:"selected,omitempty" json:"selected" check:"css"` // in the card whose document the panel shows

	// These are looked for in a panel that holds code.
	Tab      string `toml:"tab,omitempty" json:"tab" check:"css"` // shows the editor in place of a preview
	Editor   string `toml:"editor,omitempty" json:"editor" check:"css"`
	Line     string `toml:"line,omitempty" json:"line" check:"css"`
	Language string `toml:"language,omitempty" json:"language" check:"attribute"` // an attribute in the editor
}

// DocumentMark is a document as its card shows it. It has no HTML if it is in a panel.
type DocumentMark struct{ Title, HTML string }
