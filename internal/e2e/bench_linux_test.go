package e2e_test

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
)

// peakMegabytes samples a process's private memory until it has gone. The program's own pages are shared, and do not count.
func peakMegabytes(pid int) (peak float64) {
	mark := regexp.MustCompile(`RssAnon:\s+(\d+)`)
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		match := mark.FindSubmatch(status)
		if match == nil {
			return peak
		}
		kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
		peak = max(peak, kilobytes*1024/1e6)
		time.Sleep(10 * time.Millisecond)
	}
}

func BenchmarkSaveGigabyte(b *testing.B) {
	const size = 1 << 30
	w := testworld.New(b)
	client := w.Client(func(c *webai.Config) { c.CDP = webai.Endpoint(w.Browser.Addr()) })
	testworld.Binary(b)
	b.SetBytes(size)
	for round := 0; b.Loop(); round++ {
		sent, reply := w.Send(client, webai.Request{Prompt: fmt.Sprint("large ", round)}, webai.Options{})
		reply.Finish(reply.LargeFile("large.bin", size, func() io.Reader { return fixtures.Noise(size) }))
		poll := w.Start("poll", "--session", sent.SessionID, "--cdp", w.Browser.Addr(), "--json")
		peak := peakMegabytes(poll.Process.Pid)
		if result, _ := poll.Result(); len(result.Artifacts) != 2 || result.Artifacts[1].SizeBytes != size || peak >= 64 {
			b.Fatalf("got %v and %v, with a peak of %.0f MB", result.Artifacts, result.Warnings, peak)
		}
		b.ReportMetric(peak, "peak-private-MB")
	}
}

// BenchmarkFinalize times a poll of a finished answer, by its size, its source and the turns before it.
func BenchmarkFinalize(b *testing.B) {
	const paragraph = "Some **bold** words, a [link](https://example.test/) and `code`, to make a line of an answer.\n\n"
	for _, c := range []struct{ bytes, turns int }{{1e3, 1}, {1e5, 1}, {1e6, 1}, {1e3, 50}, {1e3, 500}} {
		for source, options := range map[string]webai.Options{"record": {}, "page": {NoRecord: true}} {
			b.Run(fmt.Sprintf("%s/%dB/turn%d", source, c.bytes, c.turns), func(b *testing.B) {
				w := testworld.New(b)
				w.Site.Set(func(o *fixtures.Options) { o.ShownTurns = 5 })
				client := w.Client(func(c *webai.Config) { c.CDP = webai.Endpoint(w.Browser.Addr()) })
				answer := strings.TrimSpace(strings.Repeat(paragraph, c.bytes/len(paragraph)))
				var earlier []fixtures.Exchange
				for turn := range c.turns - 1 {
					earlier = append(earlier, fixtures.Exchange{Prompt: fmt.Sprint("turn ", turn), Answer: answer})
				}
				for round := range b.N {
					b.StopTimer()
					request := webai.Request{Prompt: fmt.Sprint("round ", round)}
					if len(earlier) > 0 {
						request.URL = w.Site.Earlier(fixtures.ChatGPT, earlier...).URL()
					}
					sent, reply := w.Send(client, request, options)
					reply.Finish(answer)
					// The stand-in's own rendering is not webai's cost.
					w.Must(w.Browser.Evaluate(w.Ctx, sent.TargetID, `new Promise((done) => setInterval(() => !document.querySelector('[data-talvt-turn-state=in_progress]') && done(document.body.offsetHeight), 5))`, nil))
					b.StartTimer()
					requireAnswer(b, client.Poll(w.Ctx, sent.SessionID, options), answer)
				}
			})
		}
	}
}
