package provider

import (
	"errors"
	"time"

	"github.com/webai-cli/webai/internal/markdown"
)

const (
	// defaultQuiet is the quiet window of a layout that names none.
	defaultQuiet = 2500 * time.Millisecond
	// defaultSettle is how long a cold page must be still if its layout does not say.
	defaultSettle = time.Second
	maxSettle     = 20 * time.Second
)

// Layout is one look of a site, as CSS selectors. A field checked as "source"
// is an attribute of the nearest element that has it, or "selector@attribute".
type Layout struct {
	Name string `toml:"-" json:"name"`
	// Since orders layouts, newest first. One without it comes before all.
	Since  string `toml:"since,omitempty" json:"since,omitempty" check:"month"`
	Hidden string `toml:"hidden,omitempty" json:"hidden" check:"css"`

	Composer       string `toml:"composer" json:"composer" check:"required,css"`
	ComposerExtras string `toml:"composer_extras,omitempty" json:"composer_extras" check:"css"`
	Form           string `toml:"form,omitempty" json:"form" check:"css"`
	// Send is the button that sends. Without one, Enter is pressed in the composer.
	Send string `toml:"send,omitempty" json:"send" check:"css"`
	Stop string `toml:"stop,omitempty" json:"stop" check:"css"`
	// Busy shows, anywhere on the page, while an answer is being written. Unlike Stop, it is never pressed.
	Busy string `toml:"busy,omitempty" json:"busy" check:"css"`
	// SettleMS is how long a page must be still, on a tab's first visit, before a prompt is entered.
	SettleMS int `toml:"settle_ms,omitempty" json:"settle_ms"`

	Prompt     string `toml:"prompt" json:"prompt" check:"required,css"`
	PromptText string `toml:"prompt_text,omitempty" json:"prompt_text" check:"css"`
	PromptID   string `toml:"prompt_id,omitempty" json:"prompt_id" check:"source"`
	Answer     string `toml:"answer" json:"answer" check:"required,css"`
	AnswerID   string `toml:"answer_id,omitempty" json:"answer_id" check:"source"`
	// StrictIDs says that ids never change, so a turn is not looked for by its text once its id is known.
	StrictIDs  bool   `toml:"strict_ids,omitempty" json:"strict_ids"`
	Index      string `toml:"index,omitempty" json:"index" check:"source"`
	FirstIndex int    `toml:"first_index,omitempty" json:"first_index"`

	Body    string `toml:"body" json:"body" check:"required,css"`
	NotBody string `toml:"not_body,omitempty" json:"not_body" check:"css"`
	// Furniture is what an answer's element draws beside its bodies that is the site's own. Anything else there is told as unread.
	Furniture string `toml:"furniture,omitempty" json:"furniture" check:"css"`
	// NotesFirst says that only a turn's last body is the answer, and those before it are progress notes.
	NotesFirst bool   `toml:"notes_first,omitempty" json:"notes_first"`
	MessageID  string `toml:"message_id,omitempty" json:"message_id" check:"source"`
	ModelName  string `toml:"model_name,omitempty" json:"model_name" check:"source"`

	Finished string `toml:"finished,omitempty" json:"finished" check:"css"`
	// FinishedWhenIdle says that an answer has ended once Stop or Busy has shown for it and gone again.
	FinishedWhenIdle bool `toml:"finished_when_idle,omitempty" json:"finished_when_idle"`

	Unfinished string `toml:"unfinished,omitempty" json:"unfinished" check:"css"`
	Cancelled  string `toml:"cancelled,omitempty" json:"cancelled" check:"css"`
	Failed     string `toml:"failed,omitempty" json:"failed" check:"css"`
	Candidates string `toml:"candidates,omitempty" json:"candidates" check:"css"`
	QuietMS    int    `toml:"quiet_ms,omitempty" json:"quiet_ms"`

	File      string `toml:"file,omitempty" json:"file" check:"css"`
	FileName  string `toml:"file_name,omitempty" json:"file_name" check:"css-or-attribute"`
	FileDir   string `toml:"file_dir,omitempty" json:"file_dir"`
	FilePanel string `toml:"file_panel,omitempty" json:"file_panel" check:"css"`
	Image     string `toml:"image,omitempty" json:"image" check:"css"`
	// ImageSize matches the part of an image's URL that reduces it, and ImageFull replaces that.
	ImageSize string `toml:"image_size,omitempty" json:"image_size" check:"regexp"`
	ImageFull string `toml:"image_full,omitempty" json:"image_full"`

	Upload   Upload          `toml:"upload,omitempty" json:"upload"`
	Model    Menu            `toml:"model,omitempty" json:"model"`
	Effort   Menu            `toml:"effort,omitempty" json:"effort"`
	ToolMenu Menu            `toml:"tool_menu,omitempty" json:"tool_menu"`
	Tools    map[string]Tool `toml:"tools,omitempty" json:"tools"`
	Research Research        `toml:"research,omitempty" json:"research"`
	Document Document        `toml:"document,omitempty" json:"document"`
	Markdown markdown.Rules  `toml:"markdown,omitempty" json:"markdown"`
}

// Upload is how files are attached.
type Upload struct {
	Input  string `toml:"input,omitempty" json:"input" check:"css"`
	Open   string `toml:"open,omitempty" json:"open" check:"css"` // pressed if there is no input yet
	Chip   string `toml:"chip,omitempty" json:"chip" check:"css"`
	Busy   string `toml:"busy,omitempty" json:"busy" check:"css"`
	Remove string `toml:"remove,omitempty" json:"remove" check:"css"`
	// OpenFirst says that the input is there all along, but works only after Open was pressed.
	OpenFirst bool `toml:"open_first,omitempty" json:"open_first"`
}

// Menu is a menu of choices.
type Menu struct {
	Trigger    string `toml:"trigger,omitempty" json:"trigger" check:"css"`
	More       string `toml:"more,omitempty" json:"more" check:"css"` // shows the items, or more of them
	Item       string `toml:"item,omitempty" json:"item" check:"css"`
	Label      string `toml:"label,omitempty" json:"label" check:"css"`
	Slug       string `toml:"slug,omitempty" json:"slug"` // an attribute of the item
	SlugPrefix string `toml:"slug_prefix,omitempty" json:"slug_prefix"`
	Checked    string `toml:"checked,omitempty" json:"checked" check:"css"`
	Locked     string `toml:"locked,omitempty" json:"locked" check:"css"`
	Slider     string `toml:"slider,omitempty" json:"slider" check:"css"` // takes the arrow keys, where there are no items
}

// Quiet is how long the layout's marker must hold when the site cannot be asked.
func (l Layout) Quiet() time.Duration {
	if l.QuietMS <= 0 {
		return defaultQuiet
	}
	return time.Duration(l.QuietMS) * time.Millisecond
}

// settleTime is how long a cold page must be still.
func (l Layout) settleTime() time.Duration {
	if l.SettleMS <= 0 {
		return defaultSettle
	}
	return time.Duration(l.SettleMS) * time.Millisecond
}

// check returns the first field that is out of range or lacks another that it needs, and why.
func (l Layout) check() (string, error) {
	switch {
	case l.QuietMS < 0:
		return "quiet_ms", errors.New("it cannot be negative")
	case l.SettleMS < 0 || l.SettleMS > int(maxSettle.Milliseconds()):
		return "settle_ms", errors.New("it must be between 0 and 20000")
	case l.Finished == "" && !l.FinishedWhenIdle:
		return "finished", errors.New("it is required, unless finished_when_idle is true")
	case l.FinishedWhenIdle && l.Stop == "" && l.Busy == "":
		return "finished_when_idle", errors.New("it needs stop or busy, to tell when the page is not idle")
	case l.Upload.OpenFirst && l.Upload.Open == "":
		return "upload.open_first", errors.New("it needs open, the button to press")
	}
	return "", nil
}
