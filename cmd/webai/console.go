package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/webai-cli/webai/internal/textfile"
)

// console is the only way to stdout and stderr, so that no text of a site can steer a terminal.
type console struct {
	json      bool
	lines     bool  // JSON is read a line at a time, so it is never indented
	stdinRead bool  // an input has taken stdin
	terminal  bool  // stdout is one
	broken    error // the first write to stdout that failed
}

func newConsole() console { return console{terminal: isTerminal(os.Stdout)} }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// print writes a text to stdout: exactly, unless that is a terminal. It ends it with a line end if it has none.
func (c *console) print(text string) {
	if c.terminal {
		text = textfile.Printable(text)
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, err := os.Stdout.WriteString(text)
	c.broken = cmp.Or(c.broken, err)
}

func (c *console) printf(format string, args ...any) { c.print(fmt.Sprintf(format, args...)) }

// notef writes a line to stderr.
func (c *console) notef(format string, args ...any) {
	fmt.Fprintln(os.Stderr, textfile.Printable(fmt.Sprintf(format, args...)))
}

// steering matches what JSON leaves as it is and a terminal may obey.
var steering = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// printJSON writes one value on one line or, for a person, indented.
func (c *console) printJSON(value any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if c.terminal && !c.lines {
		encoder.SetIndent("", "  ")
	}
	c.broken = cmp.Or(c.broken, encoder.Encode(value))
	if !c.terminal {
		c.print(text.String())
		return
	}
	c.print(steering.ReplaceAllStringFunc(text.String(), func(mark string) string { return fmt.Sprintf(`\u%04x`, []rune(mark)[0]) }))
}

// table prints rows in columns. The first row is the heading.
func (c *console) table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush()
	c.print(text.String())
}
