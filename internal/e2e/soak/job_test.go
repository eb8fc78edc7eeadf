//go:build soak && unix

package soak

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/fixtures"
)

// job is one prompt, and what the site will answer. All of it follows from the seed.
type job struct {
	number    uint64
	vendor    string
	layout    fixtures.Layout
	prompt    string
	inProcess bool // through the Go API, where goroutines can be counted
	split     bool // send and then poll, instead of query
	budget    time.Duration

	paragraphs  []string
	pause       time.Duration
	falseFinish bool
	fileName    string
	file, image []byte
	fileFaults  []fixtures.Fault
	mishap      mishap

	// writing is held to keep the answer from finishing.
	writing  sync.Mutex
	finished bool
	ended    bool // the model has written all that it will

	mu      sync.Mutex
	reply   *fixtures.Reply
	process *os.Process // of the present call, if it is a command
	kill    func()      // ends the present call
	history []string
}

const promptFormat = "Soak question %d: what comes next?"

func newJob(seed, number uint64) *job {
	random := rand.New(rand.NewPCG(seed, number))
	chance := func(percent int) bool { return random.IntN(100) < percent }
	vendors := []string{fixtures.ChatGPT, fixtures.Gemini, fixtures.ChatGPT, fixtures.Grok, fixtures.Claude}
	j := &job{
		number: number, vendor: vendors[number%5], prompt: fmt.Sprintf(promptFormat, number),
		inProcess: chance(20), split: chance(40), budget: 20 * time.Second,
		pause: time.Duration(random.IntN(1200)) * time.Millisecond, falseFinish: chance(30), mishap: mishapOf(number),
	}
	if number%5 == 1 || number%5 == 2 {
		j.layout = fixtures.LayoutEarlier
	}
	if chance(6) {
		j.budget, j.pause = time.Second, 3*time.Second // so that the answer comes late, and is resumed
	}
	words := strings.Fields("amber brook cedar dune ember fjord grove heath isle jade knoll 호수 größe")
	for part := range 3 {
		text := fmt.Sprintf("Part %d of answer %d is", part+1, number)
		for range 3 + random.IntN(30) {
			text += " " + words[random.IntN(len(words))]
		}
		j.paragraphs = append(j.paragraphs, text+".")
	}
	if chance(30) && j.vendor != fixtures.Grok { // Grok offers no files, and Claude no images.
		j.fileName, j.file = fmt.Sprintf("data-%d.bin", number), make([]byte, 1+random.IntN(100_000))
		for at := range j.file {
			j.file[at] = byte(random.Uint32())
		}
		if j.vendor == fixtures.Claude { // Its files are documents in the record.
			j.fileName, j.file = fmt.Sprintf("notes-%d.md", number), []byte(j.paragraphs[1]+"\n")
		}
		if chance(30) {
			j.fileFaults = []fixtures.Fault{[]fixtures.Fault{fixtures.Cut(), fixtures.CutUnsized(), fixtures.HTTPStatus(503), fixtures.SignInPage()}[random.IntN(4)]}
		}
	}
	if chance(20) && j.vendor != fixtures.Claude {
		j.image = fixtures.PNG(300 + int(number%200))
	}
	return j
}

// answer plays the model.
func (s *soak) answer(reply *fixtures.Reply) {
	var number int
	if _, err := fmt.Sscanf(reply.Prompt, promptFormat, &number); err != nil || number >= len(s.jobs) || s.jobs[number].prompt != reply.Prompt {
		s.fail(wrongAnswers, "the site got a prompt that nobody gave: %q", reply.Prompt)
		return
	}
	j := s.jobs[number]
	j.mu.Lock()
	j.reply = reply
	j.mu.Unlock()
	j.note("the site has the prompt, at %s", reply.URL())

	reply.Say(j.paragraphs[0])
	time.Sleep(j.pause)
	if !s.befall(j, reply) {
		j.writing.Lock()
		defer j.writing.Unlock()
		j.ended = true
		return
	}
	if j.falseFinish {
		reply.LookFinished()
		time.Sleep(600 * time.Millisecond)
		reply.LookBusy()
	}
	if j.file != nil {
		if link := reply.File(j.fileName, j.file, j.fileFaults...); j.vendor == fixtures.ChatGPT {
			reply.Say("\n\n" + link)
		}
	}
	reply.Say("\n\n" + j.paragraphs[1])
	time.Sleep(j.pause / 4)
	if j.image != nil {
		reply.Image(j.image)
	}
	j.writing.Lock()
	defer j.writing.Unlock()
	reply.Finish("\n\n" + j.paragraphs[2])
	j.ended = true
	// A press of Stop may have arrived late.
	j.finished = strings.HasSuffix(reply.Text(), j.paragraphs[2])
	j.note("the site has finished")
}

// awaitEnd waits for the model, and reports whether it finished the answer.
func (j *job) awaitEnd() bool {
	for ; ; time.Sleep(50 * time.Millisecond) {
		j.writing.Lock()
		ended, finished := j.ended, j.finished
		j.writing.Unlock()
		if ended {
			return finished
		}
	}
}

func (j *job) note(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.history = append(j.history, time.Now().Format("15:04:05.000 ")+fmt.Sprintf(format, args...))
}

func (j *job) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return fmt.Sprintf("job %d on %s\n  %s", j.number, j.vendor, strings.Join(j.history, "\n  "))
}

// running is what of a job a fault can hit.
type running struct {
	*job
	reply   *fixtures.Reply
	process *os.Process
	kill    func()
}

func (j *job) now() running {
	j.mu.Lock()
	defer j.mu.Unlock()
	return running{j, j.reply, j.process, j.kill}
}

func (j *job) setCall(process *os.Process, kill func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.process, j.kill = process, kill
}
