package record

import "slices"

// regeneratedAfter tells a second try from a second candidate, in seconds.
// The record marks neither, but candidates start together.
const regeneratedAfter = 30

// branch is one way in which a turn went.
type branch struct {
	messages []*gptMessage // never empty
	current  bool          // it is on the path to the record's current node
	followed bool          // the user has sent another prompt after it
	answer   Answer
}

// running reports whether the branch may yet finish. Off the current path,
// only a message that is being written says so.
func (b branch) running() bool {
	tip := b.messages[len(b.messages)-1]
	return b.answer.Status == Unfinished && !b.followed && !tip.Metadata.Failed && (b.current || tip.Status == "in_progress")
}

// replaces reports whether b was begun well after other, from where they part.
func (b branch) replaces(other branch) bool {
	for i := range min(len(b.messages), len(other.messages)) {
		if ours, theirs := b.messages[i], other.messages[i]; ours != theirs {
			return theirs.CreateTime > 0 && ours.CreateTime-theirs.CreateTime > regeneratedAfter
		}
	}
	return false
}

// choose returns the first candidate once all have finished. Dead ends count
// only when no branch has finished.
func choose(branches []branch) Answer {
	if len(branches) == 0 {
		return Answer{Status: Unfinished}
	}
	shown := branches[len(branches)-1]
	if i := slices.IndexFunc(branches, func(b branch) bool { return b.current }); i >= 0 {
		shown = branches[i]
	}
	var finished []Answer
	for _, b := range branches {
		switch {
		case shown.current && shown.replaces(b):
		case b.running() && !shown.followed:
			return withRivals(b.answer, nil)
		case b.answer.Status == Finished:
			finished = append(finished, b.answer)
		}
	}
	if len(finished) == 0 {
		return withRivals(shown.answer, nil)
	}
	return withRivals(finished[0], finished[1:])
}

// chooseNamed chooses among the branches that hold a message.
func chooseNamed(branches []branch, id string) Answer {
	branches = slices.DeleteFunc(branches, func(b branch) bool {
		return !slices.ContainsFunc(b.messages, func(m *gptMessage) bool { return m.ID == id })
	})
	if len(branches) == 0 {
		return Answer{}
	}
	return choose(branches)
}

// withRivals finishes the chosen answer. Text with component tags is withheld,
// so that it cannot be taken for the answer.
func withRivals(a Answer, rivals []Answer) Answer {
	for _, rival := range rivals {
		if rival.MessageID != a.MessageID {
			a.Rivals = append(a.Rivals, rival.Text)
		}
	}
	if a.PageText {
		a.Text = ""
	}
	return a
}
