package record

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// widgetPreface begins a tool's text that repeats the widget's state.
const widgetPreface = "The latest state of the widget is: "

// gptWidget is the state of the Deep Research widget. The turn's own text is only a note that research has begun.
type gptWidget struct {
	Status string `json:"status"`
	Plan   *struct {
		ID string `json:"plan_id"`
	} `json:"plan"`
	Report *gptMessage `json:"report_message"`

	messageID, raw string
}

// widget returns the research state that a message holds, or nil. Other apps have widgets too.
func (m *gptMessage) widget() *gptWidget {
	var sdk struct {
		State json.RawMessage `json:"widget_state"`
	}
	_ = json.Unmarshal(m.Metadata.SDK, &sdk)
	w := &gptWidget{messageID: m.ID, raw: string(sdk.State)}
	_ = json.Unmarshal(sdk.State, &w.raw) // It is usually JSON within a string.
	if state, ok := strings.CutPrefix(m.text(), widgetPreface); ok && m.Author.Role == "tool" {
		w.raw = state
	}
	if json.Unmarshal([]byte(w.raw), w) != nil {
		w.Report = nil // It may have been read in part.
	}
	switch w.Status {
	case "waiting_for_user_response_on_plan", "researching":
	default:
		if w.Report == nil && (w.Plan == nil || w.Plan.ID == "") {
			return nil
		}
	}
	return w
}

func (w *gptWidget) reported() bool {
	return w.Status == "completed" && w.Report != nil && !blank(w.Report.text())
}

// readResearch reads the messages of a turn as a research, and reports whether they are one.
func readResearch(messages []*gptMessage) (Answer, bool) {
	var newest *gptWidget
	for _, m := range messages {
		if w := m.widget(); w != nil && (newest == nil || w.reported() || !newest.reported()) {
			newest = w
		}
	}
	if newest == nil {
		return Answer{}, false
	}
	research := &Research{Activity: fmt.Sprintf("%.8x", sha256.Sum256([]byte(newest.raw))), Failed: newest.Status == "failed"}
	a := Answer{Status: Unfinished, MessageID: newest.messageID, Research: research}
	switch {
	case newest.reported():
		a.Status = Finished
		a.Text = a.reportText(newest.Report)
	case newest.Status == "rate_limited":
		a.refuse(Limited, "has no research left in the quota")
	}
	return a, true
}

// reportText makes links of a report's citations, and lists each cited page once.
func (a *Answer) reportText(report *gptMessage) string {
	var sources []Source
	references := slices.Clone(report.Metadata.References)
	for at, reference := range references {
		var numbers []string
		for _, source := range reference.sources() {
			index := slices.IndexFunc(sources, func(known Source) bool { return known.URL == source.URL })
			if index < 0 {
				index, sources = len(sources), append(sources, source)
			}
			if number := fmt.Sprintf("[%d]", index+1); !slices.Contains(numbers, number) {
				numbers = append(numbers, number)
			}
		}
		if reference.Alt == "" {
			references[at].Alt = strings.Join(numbers, "")
		}
	}
	return WithSources(a.resolveMarks(report.text(), references), sources)
}

// sources is lenient, since these fields have other shapes in other kinds of reference.
func (r gptReference) sources() (sources []Source) {
	var items []Source
	var urls []string
	_, _ = json.Unmarshal(r.Items, &items), json.Unmarshal(r.SafeURLs, &urls)
	var own Source
	_, _ = json.Unmarshal(r.Title, &own.Title), json.Unmarshal(r.URL, &own.URL)
	items = append(items, own)
	for _, url := range urls {
		items = append(items, Source{URL: url})
	}
	for _, item := range items {
		for _, joint := range []string{"?", "&"} {
			item.URL = strings.TrimSuffix(item.URL, joint+"utm_source=chatgpt.com")
		}
		if isWeb(item.URL) {
			sources = append(sources, item)
		}
	}
	return sources
}
