// Command bench measures what a query costs, with the built webai and with a program that does
// the least possible, in turn against the same headless Chrome and stand-in sites.
// It fails if an answer is wrong. A missed target is only shown, since a busy machine misses them too.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// plan says how much is measured.
type plan struct {
	rounds  int
	waiting time.Duration
}

func main() {
	log.SetFlags(0)
	var p plan
	flag.IntVar(&p.rounds, "rounds", 11, "how many runs each median is taken from")
	flag.DurationVar(&p.waiting, "waiting", 15*time.Second, "how long memory and CPU are watched")
	binary := flag.String("webai", "bin/webai", "the `binary` to measure")
	flag.Parse()
	if p.rounds < 1 || p.waiting <= 0 {
		log.Fatal("bench: -rounds and -waiting must be positive")
	}
	if err := run(*binary, p); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(binary string, p plan) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	s, err := startStage(ctx, binary)
	if err != nil {
		return err
	}
	defer s.close()
	samples, err := s.measure(ctx, p)
	if err != nil {
		return err
	}
	fmt.Printf("Times are medians of %d runs; memory and CPU are over %s.\n\n", p.rounds, p.waiting)
	return printTable(os.Stdout, samples[webai], samples[floor])
}
