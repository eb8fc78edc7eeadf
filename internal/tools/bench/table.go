package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/webai-cli/webai/fixtures"
)

// figure is a row of the table.
type figure struct {
	name    string
	format  string
	samples func(*samples) []float64
	summary func([]float64) float64
	target  string
	isMet   func(ours, least float64) bool
}

var figures = []figure{
	{
		name: "Finish lag, ChatGPT", format: "%.0f ms", summary: median,
		samples: func(s *samples) []float64 { return s.lag[fixtures.ChatGPT] },
		target:  "within 20 ms of the floor",
		isMet:   func(ours, least float64) bool { return ours <= least+20 },
	},
	{
		name: "Finish lag, Gemini", format: "%.0f ms", summary: median,
		samples: func(s *samples) []float64 { return s.lag[fixtures.Gemini] },
		target:  "within 50 ms of the floor",
		isMet:   func(ours, least float64) bool { return ours <= least+50 },
	},
	{
		name: "A whole short query", format: "%.0f ms", summary: median,
		samples: func(s *samples) []float64 { return s.query },
		target:  "half the floor",
		isMet:   func(ours, least float64) bool { return ours <= least/2 },
	},
	{
		name: "poll of a finished answer", format: "%.0f ms", summary: median,
		samples: func(s *samples) []float64 { return s.poll },
		target:  "under half the floor",
		isMet:   func(ours, least float64) bool { return ours < least/2 },
	},
	{
		name: "Private memory while waiting", format: "%.1f MB", summary: slices.Max[[]float64],
		samples: func(s *samples) []float64 { return s.megabytes },
		target:  "under 15 MB",
		isMet:   func(ours, _ float64) bool { return ours < 15 },
	},
	{
		name: "CPU while waiting", format: "%.2f%%", summary: slices.Max[[]float64],
		samples: func(s *samples) []float64 { return s.cpu },
		target:  "under 0.3% of a core",
		isMet:   func(ours, _ float64) bool { return ours < 0.3 },
	},
	{
		name: "Own requests to the site, at most", format: "%.0f", summary: slices.Max[[]float64],
		samples: func(s *samples) []float64 { return s.requests },
		target:  "at most 3",
		isMet:   func(ours, _ float64) bool { return ours <= 3 },
	},
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func printTable(out io.Writer, ours, least *samples) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "FIGURE\tWEBAI\tFLOOR\tTARGET\tMET")
	for _, f := range figures {
		if len(f.samples(ours)) == 0 {
			fmt.Fprintf(table, "%s\t-\t-\t%s\tmeasured on Linux only\n", f.name, f.target)
			continue
		}
		ourValue := f.summary(f.samples(ours))
		leastValue := f.summary(f.samples(least))
		verdict := "NO"
		if f.isMet(ourValue, leastValue) {
			verdict = "yes"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", f.name, fmt.Sprintf(f.format, ourValue), fmt.Sprintf(f.format, leastValue), f.target, verdict)
	}
	return table.Flush()
}
