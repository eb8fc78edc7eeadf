package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/webai-cli/webai/provider"
)

// knownSite is what the present profile says, as selectors that the film marks. It is empty for a new site.
type knownSite struct {
	layouts   []provider.Layout // as the engine tries them
	selectors []string
	hidden    string

	composers, sends, stops []selector
}

func knownOf(profile *provider.Profile) knownSite {
	site := knownSite{selectors: []string{}}
	if profile == nil {
		return site
	}
	site.layouts = slices.SortedFunc(maps.Values(profile.Layouts), func(a, b provider.Layout) int {
		return cmp.Or(cmp.Compare(cmp.Or(b.Since, "9"), cmp.Or(a.Since, "9")), cmp.Compare(a.Name, b.Name))
	})
	var hidden []string
	for _, l := range site.layouts {
		site.selectors = append(site.selectors,
			l.Composer, l.Form, l.Send, l.Stop, l.Busy, l.Prompt, l.PromptText, l.Answer, l.Body, l.NotBody, l.Finished, l.Unfinished,
			l.Markdown.CodeBlock, l.Markdown.CodeLine, l.Markdown.CodeLanguageLabel)
		site.selectors = append(site.selectors, l.Markdown.Drop...)
		for _, source := range []string{l.PromptID, l.AnswerID} {
			holder, _ := splitSource(source)
			site.selectors = append(site.selectors, holder)
		}
		site.composers = append(site.composers, known(l.Composer))
		site.sends = append(site.sends, known(l.Send))
		site.stops = append(site.stops, known(l.Stop))
		hidden = append(hidden, l.Hidden)
	}
	isSet := func(text string) bool { return text != "" }
	site.selectors = filter(site.selectors, isSet)
	site.hidden = strings.Join(filter(hidden, isSet), ", ")
	return site
}

// splitSource returns the selector of the element that a source is read from, and the attribute.
func splitSource(source string) (holder, attribute string) {
	if at := strings.LastIndexByte(source, '@'); at >= 0 || source == "" {
		return source[:max(at, 0)], source[at+1:]
	}
	return "[" + source + "]", source
}

// layoutFor returns the layout to mend: the one that the engine takes for the conversation, or else the newest.
func (s knownSite) layoutFor(conversation *frame) provider.Layout {
	shows := func(text string) bool { return len(known(text).shown(conversation)) > 0 }
	for _, l := range s.layouts {
		if shows(l.Prompt) || shows(l.Answer) {
			return l
		}
	}
	for _, l := range s.layouts {
		if shows(l.Composer) {
			return l
		}
	}
	if len(s.layouts) > 0 {
		return s.layouts[0]
	}
	return provider.Layout{Name: "current"}
}
