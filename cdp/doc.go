// Package cdp reaches a Chrome over the DevTools protocol.
//
// Its invariant: only a tab list that was read, and lacks a tab, says that the
// tab is gone. Every failure to ask is Unknown. Every call has a deadline, and
// nothing here changes the browser as a whole.
package cdp
