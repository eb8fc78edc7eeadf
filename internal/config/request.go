package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
)

// WithExcludes adds the setting context_exclude to a request that has a context.
func WithExcludes(c contract.Config, q contract.Request) contract.Request {
	if len(q.Context) > 0 {
		q.ContextExclude = slices.Concat(q.ContextExclude, c.ContextExclude)
	}
	return q
}

// WithSiteDefaults gives a request to the vendor the settings model, effort and url.
// They are for the default site, and a follow-up stays as its conversation is.
func WithSiteDefaults(c contract.Config, q contract.Request, vendor string) contract.Request {
	if q.Session != "" || !strings.EqualFold(vendor, c.Vendor) {
		return q
	}
	// An effort that suits the default model may not exist for another.
	if q.Model == "" {
		q.Model = c.Model
		q.Effort = cmp.Or(q.Effort, c.Effort)
	}
	if !q.Temporary {
		q.URL = cmp.Or(q.URL, c.URL)
	}
	return q
}
