package record

import (
	"fmt"
	"strings"
)

// Research is what a record says of a turn's research.
type Research struct {
	// Activity changes whenever the research has moved on.
	Activity string
	Failed   bool
}

// Source is a page that a report rests on.
type Source struct{ Title, URL string }

// WithSources returns a report followed by its sources. They keep their order,
// and their repeats, since a report may cite them by number.
func WithSources(report string, sources []Source) string {
	if len(sources) == 0 {
		return report
	}
	var b strings.Builder
	b.WriteString(strings.TrimRight(report, "\n") + "\n\n## Sources\n")
	for at, source := range sources {
		fmt.Fprintf(&b, "\n%d. %s", at+1, source.link())
	}
	return b.String()
}
