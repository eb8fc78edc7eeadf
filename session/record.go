package session

import (
	"cmp"
	"strconv"
	"time"

	"github.com/webai-cli/webai/ledger"
)

// Record is a session. Its JSON form is the stored format, so fields may be
// added but never renamed. The prompt and the answer are stored beside it.
type Record struct {
	ID        string    `json:"id"`
	Vendor    string    `json:"vendor"`
	State     State     `json:"state"`
	CreatedAt time.Time `json:"createdAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`

	Title   string  `json:"title,omitempty"`  // the start of the prompt
	Key     string  `json:"key,omitempty"`    // the idempotency key
	Digest  string  `json:"digest,omitempty"` // of the request, to tell a repeat from a conflict
	Options Options `json:"options"`

	Parent      string `json:"parent,omitempty"`      // the session that this one follows up
	Predecessor string `json:"predecessor,omitempty"` // the session that this one resumes
	Successor   string `json:"successor,omitempty"`

	Browser  Browser `json:"browser"`
	TargetID string  `json:"targetId,omitempty"`
	Strategy string  `json:"strategy,omitempty"`
	TabGone  bool    `json:"tabGone,omitempty"`
	URL      string  `json:"url,omitempty"` // the conversation's lasting URL
	Anchor   Anchor  `json:"anchor,omitzero"`
	Chosen   Choice  `json:"chosen,omitzero"`   // as verified on the page
	Refused  bool    `json:"refused,omitempty"` // the site plainly did not take the prompt

	// Nameless says that the conversation has no URL, so that its identity is the tab and
	// the document of Anchor.Entry. It is set before the session is stored, and never changes.
	Nameless bool `json:"nameless,omitempty"`
	// Unlisted is the URL that the site's reply gave a nameless conversation. Its routes answer for it, but no page opens it.
	Unlisted string `json:"unlisted,omitempty"`

	Claim       Claim         `json:"claim,omitzero"`
	Clock       Clock         `json:"clock"`
	Supervision Supervision   `json:"supervision,omitzero"`
	LastRead    RecordRead    `json:"lastRead,omitzero"`
	SilentRead  RecordRead    `json:"silentRead,omitzero"`  // the last one made for a page that had fallen silent
	StoodStill  string        `json:"stoodStill,omitempty"` // the page's fingerprint while the site wrote on without it
	Ledger      ledger.Ledger `json:"ledger,omitempty"`

	Continued []string      `json:"continued,omitempty"` // the parts after which Continue was pressed
	CutSize   int           `json:"cutSize,omitempty"`   // the size of the text when it was last pressed
	Answer    *Answer       `json:"answer,omitempty"`    // set once the answer is whole and stored
	Artifacts []Artifact    `json:"artifacts,omitempty"`
	Failure   *ledger.Error `json:"failure,omitempty"`

	events []Event
	texts  map[Text]string
}

// Address is where the conversation can be reopened, or empty if that is not known.
func (r *Record) Address() string { return cmp.Or(r.URL, r.Anchor.Promised) }

// KnownAs is the URL by which the site's routes know the conversation, or empty.
func (r *Record) KnownAs() string { return cmp.Or(r.URL, r.Unlisted) }

// Options are what the sender asked for. They stay with the session.
type Options struct {
	Want         Choice       `json:"want,omitzero"`
	StartURL     string       `json:"startUrl,omitempty"`
	Attachments  []Attachment `json:"attachments,omitempty"`
	Label        string       `json:"label,omitempty"`
	NoRecord     bool         `json:"noRecord,omitempty"`
	RequireFiles bool         `json:"requireFiles,omitempty"`
	RequireImage bool         `json:"requireImage,omitempty"`
	OutputImage  string       `json:"outputImage,omitempty"`
	Out          string       `json:"out,omitempty"`
	MaxFileSize  int64        `json:"maxFileSize,omitempty"`
	Archive      bool         `json:"archive,omitempty"`
	Unsupervised bool         `json:"unsupervised,omitempty"` // the watchdog leaves it alone
	Job          bool         `json:"job,omitempty"`          // the service's queue sends it

	StallAfter time.Duration `json:"stallAfter,omitempty"`
}

// Choice is a model, an effort and a tool.
type Choice struct {
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	Tool   string `json:"tool,omitempty"`
}

// Attachment is a file to upload. Without a Path, its bytes are stored with the session until it is sent.
type Attachment struct {
	Name   string `json:"name"`
	Path   string `json:"path,omitempty"`
	SHA256 string `json:"sha256,omitempty"` // of the file at Path, when the command began
}

// Browser is where a session's tab is.
type Browser struct {
	Node     string `json:"node,omitempty"` // empty outside a fleet
	Endpoint string `json:"endpoint,omitempty"`
	Account  string `json:"account,omitempty"`
}

// Key names the browser among all that share a store.
func (b Browser) Key() string {
	if b.Node == "" {
		return b.Endpoint
	}
	return b.Node + "@" + b.Endpoint
}

// Anchor tells the session's prompt from every other in its conversation.
type Anchor struct {
	// PromptID is the prompt's message id, and AnswerID stands in for it on a site that names answers only.
	PromptID string `json:"promptId,omitempty"`
	AnswerID string `json:"answerId,omitempty"`
	// Shown is a hash of the prompt as the page shows it, known once it was seen there.
	Shown string `json:"shown,omitempty"`
	// Partly says that the page showed only a part of the prompt.
	Partly bool `json:"partly,omitempty"`
	// Opening is a hash of the answer's first words, while the page shows it as finished.
	Opening string `json:"opening,omitempty"`
	// Before has the fingerprints of the turns that preceded it, oldest first.
	Before []string `json:"before,omitempty"`
	// Entry names the tab's document and history entry at the submit. Only a nameless session keeps it once it is sent.
	Entry string `json:"entry,omitempty"`
	// Promised is the URL that the site's reply to the submit named, until the page shows its own.
	Promised string `json:"promised,omitempty"`
	// Latest stands for the conversation's last prompt, until a look has pinned that down.
	Latest bool `json:"latest,omitempty"`
}

// Answer says where a whole answer came from, and what it offers.
type Answer struct {
	Source    string  `json:"source"`          // "record" or "page"
	Proof     string  `json:"proof,omitempty"` // the strongest witness of its end
	MessageID string  `json:"messageId,omitempty"`
	Model     string  `json:"model,omitempty"`
	Offers    []Offer `json:"offers,omitempty"`
}

// Kind is the kind of an artifact.
type Kind string

// The kinds of artifact.
const (
	Transcript Kind = "transcript"
	File       Kind = "file"
	Image      Kind = "image"
)

// Offer is a file or an image of the answer, and the way to it.
type Offer struct {
	Kind      Kind   `json:"kind"`
	Name      string `json:"name,omitempty"`
	Link      string `json:"link,omitempty"` // as written in the answer
	URL       string `json:"url,omitempty"`
	Path      string `json:"path,omitempty"`   // in the site's sandbox
	FileID    string `json:"fileId,omitempty"` // in the site's file store
	MessageID string `json:"messageId,omitempty"`
	Text      Text   `json:"text,omitempty"`     // where its content is stored, if the answer came with it
	Card      int    `json:"card,omitempty"`     // which of the page's cards opens it, from 1
	Document  bool   `json:"document,omitempty"` // Card counts the cards of documents, not those of files
	Guessed   bool   `json:"guessed,omitempty"`  // Path was made from its name, since the site gave none
}

// Key is the same for the same offer when its answer is read again.
func (o Offer) Key() string {
	return string(o.Kind) + " " + o.Name + " " + o.Path + o.FileID + o.URL + string(o.Text) + " " + strconv.Itoa(o.Card)
}

// Artifact is a saved file.
type Artifact struct {
	Kind      Kind   `json:"kind"`
	Label     string `json:"label"`
	Path      string `json:"path"` // stored relative to the home folder; absolute in a result
	MimeType  string `json:"mimeType"`
	SizeBytes int64  `json:"sizeBytes"`
	SHA256    string `json:"sha256"`
	Offer     string `json:"offer,omitempty"` // the Key of the offer that it settles
}

// RecordRead is the last read of the site's record that found the answer unfinished. It carries the back-off from one process to the next.
type RecordRead struct {
	At       time.Time     `json:"at"`
	Gap      time.Duration `json:"gap"`
	Shown    string        `json:"shown,omitempty"`    // the page's fingerprint then
	Activity string        `json:"activity,omitempty"` // of a research
}

// Supervision is what the stall watcher and the watchdog have done so far.
type Supervision struct {
	Blocked      bool      `json:"blocked,omitempty"`
	Nudged       bool      `json:"nudged,omitempty"`
	HandOvers    int       `json:"handOvers,omitempty"`
	HandedOverAt time.Time `json:"handedOverAt,omitzero"`
	StopWanted   bool      `json:"stopWanted,omitempty"` // cancelled from another node, which cannot press Stop
}

// Text names a long text that is stored beside a record, so that a heartbeat does not rewrite it.
type Text string

// The texts that every session may have.
const (
	PromptText  Text = "prompt"
	AnswerText  Text = "answer"
	PartialText Text = "partial"
	// TurnText and RecordText are the site's own forms of the answer, kept until they are saved beside it.
	TurnText   Text = "site/turn"
	RecordText Text = "site/record"
)

// AttachmentPrefix begins the name of an attachment's bytes, and its index ends it.
const AttachmentPrefix = "attachment/"

// SetText has the text stored in the same transaction as the record.
func (r *Record) SetText(name Text, text string) {
	if r.texts == nil {
		r.texts = map[Text]string{}
	}
	r.texts[name] = text
}

// Drain returns and forgets the events and texts that wait to be stored.
func (r *Record) Drain() ([]Event, map[Text]string) {
	events, texts := r.events, r.texts
	r.events, r.texts = nil, nil
	return events, texts
}
