package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/internal/testworld"
)

// BenchmarkStream times a query with --stream, from an answer's first words to the command's end.
// The site writes half of the answer, and the rest once that has been shown.
func BenchmarkStream(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			w := testworld.New(b)
			answer := numberedParagraphs(megabytes * 1e6)
			var cpu time.Duration
			var peak float64
			for round := range b.N {
				query := streamOnce(b, w, fmt.Sprint("round ", round), answer)
				cpu += query.cpu
				peak = max(peak, query.peak)
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "webai-CPU-s/op")
			b.ReportMetric(peak, "peak-private-MB")
		})
	}
}

func numberedParagraphs(size int) string {
	const sentence = "It has some plain words, as most of a long answer does, and they go on for a while. "
	var text strings.Builder
	for n := 0; text.Len() < size; n++ {
		fmt.Fprintf(&text, "Paragraph **%d** has a [link](https://example.test/%[1]d). %sIt ends in `code` and a stop.\n\n", n, strings.Repeat(sentence, 4))
	}
	return strings.TrimSpace(text.String())
}

type streamCost struct {
	cpu  time.Duration
	peak float64 // megabytes
}

func streamOnce(b *testing.B, w *testworld.World, prompt, answer string) streamCost {
	b.StopTimer()
	var stdout bytes.Buffer
	query := w.Command("query", "--prompt", prompt, "--stream", "--json", "--cdp", w.Browser.Addr())
	query.Stdout = &stdout
	stderr, err := query.StderrPipe()
	w.Must(err)
	w.Must(query.Start())
	peak := make(chan float64, 1)
	go func() { peak <- peakMegabytes(query.Process.Pid) }()
	reply := w.Reply()
	half := len(answer)/2 + strings.Index(answer[len(answer)/2:], "\n\n")

	b.StartTimer()
	reply.Say(answer[:half])
	early := make([]byte, half)
	_, err = io.ReadFull(stderr, early)
	w.Must(err)
	reply.Finish(answer[half:])
	late, err := io.ReadAll(stderr)
	w.Must(err)
	w.Must(query.Wait())
	b.StopTimer()

	var result webai.Result
	w.Must(json.Unmarshal(stdout.Bytes(), &result))
	if streamed := string(early) + string(late); result.Answer() != answer || streamed != answer+"\n" || len(result.Warnings) > 0 {
		b.Fatalf("of %d bytes, %d were streamed and %d returned, with the warnings %q", len(answer), len(streamed), len(result.Answer()), result.Warnings)
	}
	return streamCost{cpu: query.ProcessState.UserTime() + query.ProcessState.SystemTime(), peak: <-peak}
}
