package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const (
	token  = "123456:hush-token"
	secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
)

var message = Message{
	ID: "msg_1", At: time.Unix(1_700_000_000, 0).UTC(), SessionID: "01JFX0M6", Vendor: "chatgpt",
	Event: "complete", Detail: "done", URL: "https://chat.example/c/1",
}

// serve points both HTTP channels at handler, with "hush" in every secret.
func serve(t *testing.T, handler http.HandlerFunc) Config {
	t.Helper()
	t.Setenv(tokenEnv, token)
	t.Setenv(secretEnv, "")
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Config{WebhookURL: server.URL + "/hush-path?key=hush", TelegramChatID: "42", TelegramAPIURL: server.URL + "/"}
}

func failure(t *testing.T, err error) *Error {
	t.Helper()
	e, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("got %v; want an *Error", err)
	}
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		if strings.Contains(cause.Error(), "hush") {
			t.Errorf("the error holds a secret: %v", cause)
		}
	}
	return e
}

func TestSignMatchesTheStandardWebhooksExample(t *testing.T) {
	t.Setenv(secretEnv, secret)
	key, err := Config{WebhookSecret: "whsec_b3RoZXI="}.signingKey()
	got := sign(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`))
	if err != nil || got != "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWebhookIsSignedWhenThereIsASecret(t *testing.T) {
	for _, secret := range []string{"whsec_a2V5", ""} {
		c := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			var got Message
			if err := json.Unmarshal(body, &got); err != nil || got != message || r.Header.Get("webhook-id") != message.ID {
				t.Errorf("received %s with %v", body, r.Header)
			}
			want := ""
			if secret != "" {
				want = sign([]byte("key"), message.ID, r.Header.Get("webhook-timestamp"), body)
			}
			if got := r.Header.Get("webhook-signature"); got != want {
				t.Errorf("signature %q; want %q", got, want)
			}
		})
		c.WebhookSecret = secret
		if err := c.Send(t.Context(), Webhook, message); err != nil {
			t.Error(err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		channel   string
		status    int
		body      string
		permanent bool
		wait      time.Duration
		says      string
	}{
		{Webhook, 429, "", false, 7 * time.Second, "429"},
		{Webhook, 503, "", false, 7 * time.Second, "503"},
		{Webhook, 410, "", true, 0, "webhook_url"},
		{Webhook, 307, "", true, 0, "redirects"},
		{Telegram, 429, `{"ok":false,"parameters":{"retry_after":35}}`, false, 35 * time.Second, "429"},
		{Telegram, 400, `{"ok":false,"description":"Bad Request: chat not found"}`, true, 0, "chat not found"},
		{Telegram, 400, `{"ok":false,"parameters":{"migrate_to_chat_id":-1001234567890}}`, true, 0, "-1001234567890"},
		{Telegram, 404, `{"ok":false,"description":"no /bot` + token + `"}`, true, 0, tokenEnv},
		{Telegram, 502, "<html>", false, 7 * time.Second, "502"},
		{Telegram, 200, "<html>", false, 7 * time.Second, "Bot API"},
	} {
		config := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/moved" {
				t.Error("a redirect was followed")
			}
			w.Header().Set("Location", "/moved")
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		e := failure(t, config.Send(t.Context(), c.channel, message))
		if e.Permanent != c.permanent || e.RetryAfter != c.wait || !strings.Contains(e.Error(), c.says) {
			t.Errorf("%+v: got %v, permanent %v, wait %v", c, e, e.Permanent, e.RetryAfter)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	date := func(d time.Duration) string { return now.Add(d).Format(http.TimeFormat) }
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{"90", "", 90 * time.Second}, {"-1", "", 0}, {"soon", "", 0}, {"999999999999999", "", maxRetryAfter},
		{date(time.Minute), "", time.Minute}, {date(-time.Minute), "", 0}, {date(time.Minute), date(-time.Minute), 2 * time.Minute},
	} {
		if got := retryAfter(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestTelegramTextIsPlainAndFits(t *testing.T) {
	for detail, whole := range map[string]bool{strings.Repeat("😀", 1500): true, strings.Repeat("😀", 2500): false} {
		c := serve(t, func(w http.ResponseWriter, r *http.Request) {
			var got map[string]any
			_ = json.NewDecoder(r.Body).Decode(&got)
			text, _ := got["text"].(string)
			if r.URL.Path != "/bot"+token+"/sendMessage" || got["chat_id"] != "42" || got["parse_mode"] != nil {
				t.Errorf("%s got %v", r.URL.Path, got)
			}
			if width(text) > 4096 || strings.Contains(text, detail) != whole || !strings.HasSuffix(text, message.URL) {
				t.Errorf("text of width %d: %s", width(text), text)
			}
			fmt.Fprint(w, `{"ok":true}`)
		})
		m := message
		m.Detail = detail
		if err := c.Send(t.Context(), Telegram, m); err != nil {
			t.Error(err)
		}
	}
}

func TestALostConnectionIsRetriedAndHidesTheURL(t *testing.T) {
	c := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, channel := range c.Channels() {
		if e := failure(t, c.Send(t.Context(), channel, message)); e.Permanent {
			t.Errorf("%s: permanent: %v", channel, e)
		}
	}
}

func TestSendEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})
	if e := failure(t, c.Send(ctx, Webhook, message)); e.Permanent || !errors.Is(e, context.Canceled) {
		t.Errorf("got %v", e)
	}
}
