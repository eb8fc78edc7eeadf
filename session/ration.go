package session

import "time"

// maxLimit caps a site's Retry-After, so that one odd header cannot switch its record off for days.
const maxLimit = 15 * time.Minute

// RecordRation names the hold on the record of the session's site and account.
func RecordRation(r *Record) string { return "record/" + r.Vendor + "/" + r.Browser.Account }

// Limit holds for as long as a site has asked, up to a cap.
func (h *Hold) Limit(now time.Time, retryAfter time.Duration) {
	h.Until = now.Add(min(retryAfter, maxLimit))
}

// Limited is On for a hold that Limit has set. One that was stored without the cap does not count.
func (h Hold) Limited(now time.Time) bool { return h.On(now) && h.Until.Sub(now) <= maxLimit }
