package main

import (
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/sofar"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/session"
)

// stream shows a person the text of one or more answers as it comes. It can only add to what it has shown.
type stream struct {
	out     io.Writer
	shown   map[string]string // by session
	current string            // the session that wrote last
	midLine bool
}

func (s *stream) show(id, text string) {
	// Markdown made from a page closes a code block or an emphasis wherever the text stands, and then moves that mark.
	s.write(id, strings.TrimRight(text, "`*_ \n"))
}

// write adds what is new. Where the site has rewritten a line, it starts again from that line.
func (s *stream) write(id, text string) {
	before := s.shown[id]
	if text == before {
		return
	}
	from := sofar.Common(before, text)
	if from == len(text) {
		return
	}
	switched := s.current != "" && s.current != id
	if from < len(before) || switched {
		from = strings.LastIndexByte(text[:from], '\n') + 1
		s.endLine()
	}
	if switched {
		fmt.Fprintf(s.out, "[%s]\n", id)
	}
	fmt.Fprint(s.out, textfile.Printable(text[from:]))
	if s.shown == nil {
		s.shown = map[string]string{}
	}
	s.shown[id] = text
	s.current = id
	s.midLine = !strings.HasSuffix(text, "\n")
}

func (s *stream) endLine() {
	if s.midLine {
		fmt.Fprintln(s.out)
	}
	s.midLine = false
}

// textLine is a line of watch: the text so far is the first Keep characters of what it was, and then Text.
type textLine struct {
	session.Event
	Keep int    `json:"keep"`
	Text string `json:"text"`
}

// textLineOf gives only what is new, so that the lines of a long answer add up to its size.
func textLineOf(before string, progress contract.Progress, seq int64) textLine {
	kept := sofar.Common(before, progress.Text)
	detail := english.Plural(progress.Characters, "character", "")
	return textLine{
		Event: session.Event{Seq: seq, At: time.Now().UTC(), SessionID: progress.SessionID, Event: session.EventProgress, Detail: detail},
		Keep:  utf8.RuneCountInString(progress.Text[:kept]),
		Text:  progress.Text[kept:],
	}
}
