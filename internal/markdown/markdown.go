// Package markdown turns the HTML of one answer back into Markdown.
package markdown

import htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"

// FromHTML converts the outer HTML of an answer's body.
func FromHTML(html string, _ Rules) (string, error) { return htmltomarkdown.ConvertString(html) }
