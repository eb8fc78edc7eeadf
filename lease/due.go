package lease

import "slices"

// NeedsSweep reports whether a sweep would have a tab to close, even if all of them are still open.
func (p *Pool) NeedsSweep(leases []Lease) bool {
	unfinished := slices.ContainsFunc(leases, func(l Lease) bool {
		return l.State == Closing || (l.State == Reserved && p.Now().Sub(l.Since) > openingTime)
	})
	return unfinished || len(p.Limits.due(leases, p.Now())) > 0
}
