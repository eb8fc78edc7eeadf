package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/webai-cli/webai/fixtures"
)

const (
	// settleTime lets a program come to rest, and Chrome finish what the last run left it.
	settleTime = 400 * time.Millisecond
	// startUpTime is left out of a long wait, for it has the cost of sending.
	startUpTime = 3 * time.Second
	// runLimit ends a run that hangs.
	runLimit = time.Minute
)

// samples are one program's measurements.
type samples struct {
	lag       map[string][]float64 // by vendor, in milliseconds like the next two
	query     []float64
	poll      []float64
	requests  []float64
	megabytes []float64
	cpu       []float64 // in percent of a core
}

func milliseconds(from, to time.Time) float64 { return to.Sub(from).Seconds() * 1000 }

// measure alternates the programs, so that a change in the machine's load meets both.
func (s *stage) measure(ctx context.Context, p plan) (map[program]*samples, error) {
	all := map[program]*samples{webai: {lag: map[string][]float64{}}, floor: {lag: map[string][]float64{}}}
	for range p.rounds {
		for _, who := range []program{floor, webai} {
			if err := s.measureQueries(ctx, who, all[who]); err != nil {
				return nil, err
			}
		}
		if err := s.measurePolls(ctx, all); err != nil {
			return nil, err
		}
	}
	if runtime.GOOS != "linux" {
		return all, nil
	}
	for who, into := range all {
		if err := s.measureWaiting(ctx, who, p.waiting, into); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s *stage) measureQueries(ctx context.Context, who program, into *samples) error {
	settle := func(*process) error { return pause(ctx, settleTime) }
	for _, vendor := range []string{fixtures.ChatGPT, fixtures.Gemini} {
		run, err := s.query(ctx, who, vendor, settle)
		if err != nil {
			return err
		}
		into.lag[vendor] = append(into.lag[vendor], milliseconds(run.finishedAt, run.stdout.writtenAt))
		into.requests = append(into.requests, float64(run.requests))
	}
	run, err := s.query(ctx, who, fixtures.ChatGPT, func(*process) error { return nil })
	if err != nil {
		return err
	}
	into.query = append(into.query, milliseconds(run.began, run.ended))
	into.requests = append(into.requests, float64(run.requests))
	return nil
}

func (s *stage) measureWaiting(ctx context.Context, who program, length time.Duration, into *samples) error {
	ctx, cancel := context.WithTimeout(ctx, length+runLimit)
	defer cancel()
	_, err := s.queryWithin(ctx, who, fixtures.ChatGPT, func(p *process) error {
		if err := pause(ctx, startUpTime); err != nil {
			return err
		}
		before, err := usageOf(p.command.Process.Pid)
		if err != nil {
			return err
		}
		if err := pause(ctx, length); err != nil {
			return err
		}
		after, err := usageOf(p.command.Process.Pid)
		into.megabytes = append(into.megabytes, max(before.megabytes, after.megabytes))
		into.cpu = append(into.cpu, 100*(after.cpu-before.cpu).Seconds()/length.Seconds())
		return err
	})
	return err
}

// answered is a query that has printed the right answer.
type answered struct {
	*process
	finishedAt time.Time // when the site ended the answer
	requests   int       // to the site, other than the page's own
}

func (s *stage) query(ctx context.Context, who program, vendor string, meanwhile func(*process) error) (answered, error) {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	return s.queryWithin(ctx, who, vendor, meanwhile)
}

// queryWithin runs a query whose answer the site finishes once meanwhile has returned.
func (s *stage) queryWithin(ctx context.Context, who program, vendor string, meanwhile func(*process) error) (run answered, err error) {
	if err := pause(ctx, settleTime); err != nil {
		return run, err
	}
	exchange := s.nextExchange()
	earlier := len(s.site.Requests())
	if run.process, err = s.startQuery(ctx, who, vendor, exchange.Prompt); err != nil {
		return run, err
	}
	reply, err := s.replyTo(ctx, run.process, exchange)
	if err != nil {
		return run, err
	}
	if err := meanwhile(run.process); err != nil {
		return run, err
	}
	run.finishedAt = time.Now()
	reply.Finish(exchange.Answer)
	printed, err := run.wait(exchange.Answer)
	if err != nil {
		return run, err
	}
	for _, request := range s.site.Requests()[earlier:] {
		// Chrome's calls to its maker's hosts end at the stand-in too.
		if !request.ByPage && strings.HasPrefix(reply.URL(), "https://"+request.Host+"/") {
			run.requests++
		}
	}
	if who == floor {
		err = s.browser.CloseTab(ctx, printed.TargetID)
	}
	return run, err
}

// replyTo waits for the site to have the prompt. If the program ends first, the error has what it printed.
func (s *stage) replyTo(ctx context.Context, p *process, exchange fixtures.Exchange) (*fixtures.Reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-p.exited
		cancel()
	}()
	reply, err := s.site.NextReply(ctx)
	if err != nil {
		_, failure := p.wait(exchange.Answer)
		return nil, fmt.Errorf("%w: %w", err, failure)
	}
	if reply.Prompt != exchange.Prompt {
		return nil, fmt.Errorf("%s sent %q", p.command, reply.Prompt)
	}
	return reply, nil
}

// measurePolls has both programs fetch one finished answer. webai comes last, for it ends the session.
func (s *stage) measurePolls(ctx context.Context, all map[program]*samples) error {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	exchange := s.nextExchange()
	sender, err := s.start(ctx, webai, "send", "--prompt", exchange.Prompt, "--json")
	if err != nil {
		return err
	}
	sent, err := sender.wait("")
	if err != nil {
		return err
	}
	reply, err := s.site.NextReply(ctx)
	if err != nil {
		return err
	}
	reply.Finish(exchange.Answer)
	for _, who := range []program{floor, webai} {
		if err := pause(ctx, settleTime); err != nil {
			return err
		}
		p, err := s.startPoll(ctx, who, sent)
		if err != nil {
			return err
		}
		if _, err := p.wait(exchange.Answer); err != nil {
			return err
		}
		all[who].poll = append(all[who].poll, milliseconds(p.began, p.ended))
	}
	return nil
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
