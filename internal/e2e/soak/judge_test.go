//go:build soak && unix

package soak

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// judge compares a job's last result with what the site holds.
func (s *soak) judge(j *job, result webai.Result) {
	reply := j.now().reply
	reached := map[bool]string{true: "the site has the prompt", false: "the site never got the prompt"}[reply != nil]
	finished := reply != nil && j.awaitEnd()
	switch {
	case result.State == session.Complete && !finished && reply != nil:
		s.fail(wrongAnswers, "%q is given for an answer that was never finished\n%s", result.Answer(), j)
	case result.State == session.Complete && reply == nil:
		s.fail(wrongAnswers, "%q answers a prompt that was never sent\n%s", result.Answer(), j)
	case result.State == session.Complete:
		s.outcomes.add(map[bool]string{true: "complete", false: "complete after resume"}[result.Predecessor == ""])
		s.sites.add(j.vendor + ", from the " + result.Evidence.Source)
		s.checkAnswer(j, reply, result)
		s.checkArtifacts(j, result)
	case finished:
		s.outcomes.add("finished by the site, and not fetched")
		s.fail(unanswered, "%s", j)
	case reply != nil && result.State.Final():
		s.outcomes.add(fmt.Sprintf("%s; %s", result.State, j.mishap))
	case result.State.Final() && result.URL == "":
		s.outcomes.add(fmt.Sprintf("%s before there was a URL (%s); %s", result.State, codeOf(result), reached))
	default:
		s.outcomes.add("no honest end")
		s.fail(neverEnded, "%s\n%s", reached, j)
	}
}

func codeOf(result webai.Result) ledger.Code {
	if result.Error == nil {
		return ledger.Cancelled // as stop reports it
	}
	return result.Error.Code
}

func (s *soak) checkAnswer(j *job, reply *fixtures.Reply, result webai.Result) {
	got, want := result.Answer(), reply.Text()
	if result.Evidence.Source == "page" && j.file != nil {
		// A page shows a link to a file as a button, which has no exact Markdown.
		paragraphs := slices.DeleteFunc(strings.Split(got, "\n\n"), func(text string) bool { return strings.Contains(text, j.fileName) })
		got, want = strings.Join(paragraphs, "\n\n"), strings.Join(j.paragraphs, "\n\n")
	}
	if got != want || !strings.HasSuffix(got, j.paragraphs[2]) || result.URL != reply.URL() {
		s.fail(wrongAnswers, "got %q at %s\nwant %q at %s\n%s", got, result.URL, want, reply.URL(), j)
	}
}

func (s *soak) checkArtifacts(j *job, result webai.Result) {
	saved := map[session.Kind][][]byte{}
	for _, artifact := range result.Artifacts {
		content, err := os.ReadFile(artifact.Path)
		if err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != artifact.SHA256 {
			s.fail(lostArtifacts, "%s is not on disk as listed: %v\n%s", artifact.Label, err, j)
		}
		saved[artifact.Kind] = append(saved[artifact.Kind], content)
	}
	for kind, want := range map[session.Kind][]byte{session.File: j.file, session.Image: j.image} {
		if got := saved[kind]; len(got) != min(len(want), 1) || (want != nil && !bytes.Equal(got[0], want)) {
			s.fail(lostArtifacts, "the site's %s has %d bytes, and these were saved: %+v\n%s", kind, len(want), result.Artifacts, j)
		} else if want != nil {
			s.files.add(string(kind))
		}
	}
	if got := saved[session.Transcript]; len(got) != 1 || !bytes.Contains(got[0], []byte(j.paragraphs[2])) {
		s.fail(lostArtifacts, "the transcript is %q\n%s", got, j)
	}
}

func (s *soak) checkSends() {
	sent := map[string]int{}
	for _, prompt := range s.site.Prompts() {
		sent[prompt.Text]++
	}
	for _, j := range s.jobs {
		if sent[j.prompt] > 1 {
			s.fail(doubleSends, "sent %d times\n%s", sent[j.prompt], j)
		}
	}
}

// checkLeftovers empties the pool, after which only the user's tabs may be open.
func (s *soak) checkLeftovers() {
	client := s.open(time.Nanosecond)
	defer client.Close()
	var leases []webai.Lease
	var tabs []cdp.TabInfo
	// Chrome lists a closed tab for a moment longer, and a slow page may miss one sweep's look.
	for range 10 {
		_, err := client.Cleanup(s.ctx, false)
		s.must(err)
		time.Sleep(500 * time.Millisecond)
		leases, err = client.Leases(s.ctx)
		s.must(err)
		tabs, err = s.browser.Tabs(s.ctx)
		s.must(err)
		if tabs = slices.DeleteFunc(tabs, func(tab cdp.TabInfo) bool { return s.user.owns(tab) }); len(tabs)+len(leases) == 0 {
			break
		}
	}
	for _, l := range leases {
		s.fail(leasesLeft, "%+v%s", l, s.jobsNaming(l.SessionID))
	}
	for _, tab := range tabs {
		s.fail(tabsLeft, "%+v%s", tab, s.jobsNaming(tab.ID))
	}
	s.checkUserTabs()
}

func (s *soak) jobsNaming(id string) (histories string) {
	for _, j := range s.jobs {
		if history := j.String(); strings.Contains(history, id) {
			histories += "\n" + history
		}
	}
	return histories
}
