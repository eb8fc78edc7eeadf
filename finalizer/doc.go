// Package finalizer decides that an answer is finished, saves its artifacts and commits.
//
// Its invariant: there is one gate to an answer, the pure function decide, and
// both the watch loop and the last look after a deadline go through it. The
// answer's text is stored first, then the files, and the final state last.
package finalizer
