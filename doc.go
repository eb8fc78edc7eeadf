// Package webai sends a prompt to a chat site in the user's own signed-in
// Chrome, waits for the answer, and saves it with every file and image in it.
//
// A [Client] keeps four promises: the right answer or an honest "not yet"; a
// prompt is sent at most once; only its own tabs are touched; and whatever
// crashes, nothing is lost and every failure is visible.
//
// Calls about a session return a [Result] whatever happens, since a failed call
// still has a session, warnings and perhaps an answer. [Result.Err] is its error.
package webai
