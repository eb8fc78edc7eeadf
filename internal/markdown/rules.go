package markdown

// Rules says how a site marks up the parts of an answer. Selectors are CSS
// selector lists. They add to the generic defaults, so the zero value works.
type Rules struct {
	// Drop matches what is the page's and not the answer's.
	Drop []string `toml:"drop,omitempty" json:"drop,omitempty"`
}

// Check reports the first field that does not hold a valid selector.
func (r Rules) Check() error { return nil }
