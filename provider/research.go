package provider

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/markdown"
	"github.com/webai-cli/webai/internal/record"
)

const (
	// framePace is how often a frame is read, since its changes do not wake the page's observer.
	framePace = time.Second
	frameTime = 5 * time.Second
	// frameDepth is how many frames may lie around a report.
	frameDepth = 3
	// frameJoint parts the page's fingerprint from that of its frame.
	frameJoint = "/"
)

// Research is how a layout shows Deep Research: in a frame of the turn, or on a card with a side panel.
type Research struct {
	Asked   string `toml:"asked,omitempty" json:"asked" check:"css"`     // in a prompt that asks for one
	Confirm string `toml:"confirm,omitempty" json:"confirm" check:"css"` // a plan's button, which makes a second turn
	Frame   string `toml:"frame,omitempty" json:"frame" check:"css"`

	Card     string `toml:"card,omitempty" json:"card" check:"css"`
	Own      string `toml:"own,omitempty" json:"own" check:"css"` // tells a research's card from others, with no plan in view
	Done     string `toml:"done,omitempty" json:"done" check:"css"`
	Selected string `toml:"selected,omitempty" json:"selected" check:"css"` // the panel shows this card
	Panel    string `toml:"panel,omitempty" json:"panel" check:"css"`

	// These are looked for in the frame or the panel.
	Running        string `toml:"running,omitempty" json:"running" check:"css"`
	Report         string `toml:"report,omitempty" json:"report" check:"css"`
	Source         string `toml:"source,omitempty" json:"source" check:"css"`
	SourceTitle    string `toml:"source_title,omitempty" json:"source_title" check:"css"`
	Citation       string `toml:"citation,omitempty" json:"citation" check:"css"`
	CitationNumber string `toml:"citation_number,omitempty" json:"citation_number" check:"source"`
}

// Stage is how far the page shows a turn's research to be.
type Stage string

// The stages of a research. In all but Reported, the turn's text is a plan or a note.
const (
	NoResearch Stage = ""
	Asked      Stage = "asked"    // the prompt asks for one, and nothing shows that it has begun
	Planned    Stage = "planned"  // its plan waits to be confirmed
	Running    Stage = "running"  // it is under way
	Opaque     Stage = "opaque"   // its frame does not tell
	Closed     Stage = "closed"   // it has ended, and its panel is not open
	Reported   Stage = "reported" // its report shows
)

// Report is a research's report as the page shows it. It is there only if the look asked for text.
type Report struct {
	Pages   []string // HTML
	Sources []record.Source
}

// ReportText turns a report into Markdown, with its sources.
func (l Layout) ReportText(report Report) (string, error) {
	texts := make([]string, len(report.Pages))
	for at, page := range report.Pages {
		var err error
		if texts[at], err = markdown.FromHTML(page, l.Markdown); err != nil {
			return "", err
		}
	}
	text := strings.Join(texts, "\n\n")
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the report holds no text")
	}
	return record.WithSources(text, report.Sources), nil
}

type frameReading struct {
	Stage    Stage
	Activity string
	Report   Report
}

// addFrame completes a look with what the turn's frame shows. One that cannot be read leaves the turn Opaque.
func (p *Page) addFrame(ctx context.Context, look Look, watch Watch) {
	ctx, cancel := context.WithTimeout(ctx, frameTime)
	defer cancel()
	turn, request := look.Turn, args{"research": p.Profile.Layouts[look.Layout].Research, "withText": watch.WithText}
	var seen frameReading
	err := p.world.InFrame(ctx, "researchFrame", args{"site": p.Profile.site, "anchor": watch.Anchor, "url": look.URL}, func(frame *cdp.World) error {
		return seen.read(ctx, frame, request, frameDepth)
	})
	if err != nil {
		return
	}
	turn.Research, turn.Report = seen.Stage, seen.Report
	turn.Fingerprint += frameJoint + string(seen.Stage) + seen.Activity
	if seen.Stage == Running && turn.Marker == Finished {
		turn.Marker = Writing
	}
}

// read goes inwards until a document tells the stage.
func (r *frameReading) read(ctx context.Context, frame *cdp.World, request args, depth int) error {
	if err := frame.Call(ctx, "readFrame", request, r); err != nil || r.Stage != Opaque || depth == 1 {
		return err
	}
	err := frame.InFrame(ctx, "innerFrame", args{}, func(inner *cdp.World) error { return r.read(ctx, inner, request, depth-1) })
	if errors.Is(err, cdp.ErrNoFrame) {
		return nil
	}
	return err
}
