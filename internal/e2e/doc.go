// Package e2e holds the tests of the whole job, through the public client, on a real Chrome.
package e2e
