package cdp

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"
)

// consenting is a Chrome that holds each connection until it is given the user's answer.
func consenting(t *testing.T, socketOnly bool) (b *Browser, answer chan bool, asked *atomic.Int32) {
	answer, asked = make(chan bool, 1), new(atomic.Int32)
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/json/version" {
			if socketOnly {
				http.NotFound(w, r)
			} else {
				replying(oneTab)(w, r)
			}
			return
		}
		asked.Add(1)
		select {
		case allowed := <-answer:
			if allowed {
				replying(oneTab)(w, r)
			} else {
				http.Error(w, "Connection rejected", http.StatusForbidden)
			}
		case <-r.Context().Done():
		}
	})
	return browserAt(t, server.URL), answer, asked
}

func TestOneDialogOutlastsItsCallers(t *testing.T) {
	t.Parallel()
	b, answer, asked := consenting(t, true)
	if !b.MayAskConsent(t.Context()) || asked.Load() != 0 {
		t.Fatalf("it was not recognised without a connection; %d were made", asked.Load())
	}
	impatient, giveUp := context.WithCancel(t.Context())
	b.OnConsent(giveUp)
	if _, err := b.Tabs(impatient); !errors.Is(err, ErrAwaitingConsent) || b.Connected() {
		t.Fatalf("while the dialog shows, got %v", err)
	}
	answer <- true
	wantProbe(t.Context(), t, b, Alive)
	if asked.Load() != 1 || !b.Connected() {
		t.Errorf("the user was asked %d times", asked.Load())
	}
}

func TestAChromeThatHangsIsNotTakenForADialog(t *testing.T) {
	t.Parallel()
	b, _, _ := consenting(t, false)
	b.OnConsent(func() { t.Error("the user was told to press Allow") })
	ctx, cancel := context.WithTimeout(t.Context(), heldTime+300*time.Millisecond)
	defer cancel()
	if _, err := b.Tabs(ctx); err == nil || errors.Is(err, ErrAwaitingConsent) || b.MayAskConsent(t.Context()) {
		t.Errorf("got %v", err)
	}
}

func TestAUserWhoRefusedIsNotAskedAgain(t *testing.T) {
	t.Parallel()
	for socketOnly, want := range map[bool]int32{true: 1, false: 3} {
		b, answer, asked := consenting(t, socketOnly)
		close(answer)
		for range 3 {
			if _, err := b.Tabs(t.Context()); err == nil || errors.Is(err, errNoConsent) != socketOnly {
				t.Errorf("got %v", err)
			}
		}
		if asked.Load() != want {
			t.Errorf("%d connections were made, want %d", asked.Load(), want)
		}
	}
}
