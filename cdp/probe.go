package cdp

import "context"

// Liveness says whether a tab exists.
type Liveness int

// Unknown is the zero value, so that a probe that never ran claims nothing.
const (
	Unknown Liveness = iota
	Alive
	Gone
)

func (l Liveness) String() string {
	switch l {
	case Alive:
		return "alive"
	case Gone:
		return "gone"
	case Unknown:
	}
	return "unknown"
}

// TabInfo is a tab as the browser lists it.
type TabInfo struct {
	ID  string
	URL string
}

// Lister reads a browser's tabs.
type Lister interface {
	Tabs(ctx context.Context) ([]TabInfo, error)
}

// Probe is what could be told of one tab.
type Probe struct {
	Liveness Liveness
	URL      string // when Alive
	Cause    error  // when Unknown
}

// Census is one reading of the tab list, by which a sweep judges all its tabs.
type Census struct {
	Tabs []TabInfo
	Err  error
}

// TakeCensus reads the tab list once.
func TakeCensus(ctx context.Context, browser Lister) Census {
	tabs, err := browser.Tabs(ctx)
	return Census{Tabs: tabs, Err: err}
}

// Probe judges one tab by the list.
func (c Census) Probe(id string) Probe {
	if c.Err != nil {
		return Probe{Liveness: Unknown, Cause: c.Err}
	}
	for _, tab := range c.Tabs {
		if tab.ID == id {
			return Probe{Liveness: Alive, URL: tab.URL}
		}
	}
	return Probe{Liveness: Gone}
}

// ProbeTabAlive asks the browser whether a tab exists. A crashed tab is still
// listed, so it is Alive; attaching to it reports the crash.
func ProbeTabAlive(ctx context.Context, browser Lister, id string) Probe {
	return TakeCensus(ctx, browser).Probe(id)
}
