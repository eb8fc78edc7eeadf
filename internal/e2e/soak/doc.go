// Package soak runs many sessions under random faults, and compares each answer
// and file with what the site holds. Its one test needs the build tag soak.
package soak
