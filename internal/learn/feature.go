package learn

import (
	"regexp"
	"slices"
	"strings"
)

// features are the simple selectors that match an element, each with its cost:
// how likely it is to change with the site's next release, or with the user's language.
type features map[string]float64

const (
	costTestID    = 1
	costID        = 2
	costData      = 2.5
	costRole      = 3.5
	costClass     = 4
	costTag       = 5
	costPrefix    = 5.5
	costState     = 6.5
	costLabel     = 8
	costUtility   = 9
	costPosition  = 10
	costPlainTag  = 11
	costGenerated = 13
	never         = 1000
)

// knownMark starts the feature of an element that a selector of the present profile matches.
const knownMark = "known:"

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	quotable   = regexp.MustCompile(`^[^"\\\x00-\x1f]*$`)
	// generatedName matches counters, hashes and the names that build tools make up.
	generatedName = regexp.MustCompile(`\d\d|\d[A-Za-z]|[A-Za-z]\d+$|[-_:]\d+$|^(css|sc|jsx|svelte|emotion|ng|_ng\w+|radix|headlessui|data-v)-|:|^_`)
	// moduleClass matches a CSS module's class, and captures what precedes its hash.
	moduleClass  = regexp.MustCompile(`^(_?[A-Za-z][A-Za-z-]{2,}(?:_{1,2}[A-Za-z-]{3,})??_{1,3})[\w-]{5,8}(?:_\d+)?$`)
	numberedName = regexp.MustCompile(`^([A-Za-z][A-Za-z_-]{2,}?[-_])[0-9a-fA-F-]*\d[\w-]*$`)
	utilityClass = regexp.MustCompile(`[:\[/!.@]|^-|^(flex|grid|block|inline|hidden|relative|absolute|sticky|fixed|group|peer|grow|shrink|border|rounded|shadow|truncate|contents|transition|outline|underline|italic|visible|invisible|row|col|container)$` +
		`|^([pm][xytblrse]?|[wh]|min|max|gap|space|flex|grid|col|items|justify|self|bg|border|rounded|shadow|font|leading|tracking|overflow|whitespace|break|opacity|z|top|left|right|bottom|inset|size|cursor|pointer|select|transition|duration|ease|delay|backdrop|ring|outline|resize|fill|stroke|inline|shrink|animate|tabular|d)-` +
		`|^text-(xs|sm|base|lg|\d?xl|left|right|center|start|end|white|black|muted|primary|secondary|foreground|token|\w+-\d+)`)
	ownAttribute = regexp.MustCompile(`role|sender|author|from|kind|variant|state|status|stream|busy|loading|pending|generating|done|complete|finished`)
	stateName    = regexp.MustCompile(`state|status|stream|busy|loading|active|selected|disabled|focus|empty|open|latest|last|top|bottom|multiline|placeholder`)
)

func featuresOf(tag string, attributes map[string]string, first, last bool) features {
	found := features{}
	switch {
	case !identifier.MatchString(tag):
	case strings.Contains(tag, "-"):
		found[tag] = costData
	case tag == "div" || tag == "span" || tag == "p":
		found[tag] = costPlainTag
	default:
		found[tag] = costTag
	}
	if first {
		found[":first-child"] = costPosition
	}
	if last {
		found[":last-child"] = costPosition
	}
	for name, value := range attributes {
		switch {
		case !identifier.MatchString(name):
		case name == "class":
			for class := range strings.FieldsSeq(value) {
				found.addClass(class)
			}
		case strings.HasPrefix(name, "data-"):
			found.addData(name, value)
		default:
			found.addAttribute(name, value)
		}
	}
	return found
}

// add leaves out a value that would need escaping, or that may have been cut.
func (f features) add(name, operator, value string, cost float64) {
	if quotable.MatchString(value) && len(value) <= 2*captionSize {
		f["["+name+operator+`"`+value+`"]`] = cost
	}
}

func (f features) addClass(class string) {
	cost := float64(costClass)
	module := moduleClass.FindStringSubmatch(class)
	switch {
	case utilityClass.MatchString(class):
		cost = costUtility
	case module != nil && strings.ContainsAny(class[len(module[1]):], "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
		f.add("class", "*=", module[1], costPrefix)
		cost = costGenerated
	case generatedName.MatchString(class):
		cost = costGenerated
	case stateName.MatchString(class):
		cost = costState
	}
	if identifier.MatchString(class) {
		f["."+class] = cost
	} else {
		f.add("class", "~=", class, max(cost, costUtility))
	}
}

func (f features) addData(name, value string) {
	cost := float64(costData)
	switch {
	case generatedName.MatchString(name):
		cost = costGenerated
	case slices.Contains([]string{"data-testid", "data-test-id", "data-test", "data-qa", "data-cy"}, name):
		cost = costTestID
	case name == "data-slot": // It names a kind of component, of which a page has many.
		cost = costPrefix
	case stateName.MatchString(name):
		cost = costState
	}
	f["["+name+"]"] = max(cost+1.5, costClass)
	if cost == costTestID || name == "data-slot" {
		f["["+name+"]"] = costPlainTag
	}
	if value != "" {
		f.addValue(name, value, cost)
	}
}

func (f features) addValue(name, value string, cost float64) {
	if numbered := numberedName.FindStringSubmatch(value); numbered != nil && !generatedName.MatchString(numbered[1]) {
		f.add(name, "^=", numbered[1], costPrefix)
	}
	switch {
	case strings.Contains(value, " "):
		f.add(name, "=", value, costUtility)
	case generatedName.MatchString(value) || strings.ContainsAny(value, "0123456789"):
		// It may be another on the next load, or in the next turn.
	case name == "id" && identifier.MatchString(value):
		f["#"+value] = cost
	default:
		f.add(name, "=", value, cost)
	}
}

func (f features) addAttribute(name, value string) {
	switch name {
	case "id":
		if value != "" {
			f.addValue(name, value, costID)
		}
	case "name":
		f.addValue(name, value, costRole)
	case "role", "type", "part", "slot", "icon":
		f.add(name, "=", value, costRole)
	case "contenteditable", "aria-busy", "aria-disabled", "aria-live":
		f.add(name, "=", value, costState)
	case "disabled", "readonly":
		f["["+name+"]"] = costState
	case "aria-label", "title", "placeholder", "alt":
		f.add(name, "=", value, costLabel)
	case "href":
		if strings.HasPrefix(value, "#") {
			f.add(name, "=", value, costLabel)
		}
	case "d": // An icon's outline is all that tells some buttons apart.
		f.add(name, "^=", value[:min(len(value), 20)], costGenerated)
	default:
		f.addOwnAttribute(name, value)
	}
}

// addOwnAttribute adds what a custom element says of itself, such as sender="user" or a bare streaming.
func (f features) addOwnAttribute(name, value string) {
	switch {
	case !ownAttribute.MatchString(name) || strings.HasPrefix(name, "aria-") || generatedName.MatchString(name):
	case value == "":
		f["["+name+"]"] = costState
	default:
		f.addValue(name, value, costState)
	}
}
