package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const telegramLimit = 4096

func telegramToken() string { return strings.TrimSpace(os.Getenv(tokenEnv)) }

func (c Config) telegramAPI() string {
	return strings.TrimRight(cmp.Or(c.TelegramAPIURL, "https://api.telegram.org"), "/")
}

func checkToken(token string) error {
	if token == "" {
		return errors.New("telegram_chat_id is set but " + tokenEnv + " is not; set it to the token from @BotFather")
	}
	if !strings.Contains(token, ":") || url.PathEscape(token) != token {
		return errors.New(tokenEnv + " is not a bot token; copy it from @BotFather, in the form 123456:ABC-def")
	}
	return nil
}

// sendTelegram sets no parse_mode, under which a stray * or _ in a site's text
// would have the whole message refused.
func (c Config) sendTelegram(ctx context.Context, m Message) error {
	title := m.title()
	body, err := json.Marshal(map[string]any{
		"chat_id":              c.TelegramChatID,
		"text":                 title + "\n" + m.body(telegramLimit-width(title)-1),
		"link_preview_options": map[string]bool{"is_disabled": true},
	})
	if err != nil {
		return permanent(err)
	}
	r, err := post(ctx, c.telegramAPI()+"/bot"+telegramToken()+"/sendMessage", http.Header{}, body)
	if err != nil {
		return err
	}
	var answer struct {
		OK          bool   `json:"ok"`
		Description string `json:"description"`
		Parameters  struct {
			RetryAfter int64 `json:"retry_after"`
			MovedTo    int64 `json:"migrate_to_chat_id"`
		} `json:"parameters"`
	}
	// A gateway's error page is not JSON, and is judged by its status.
	_ = json.Unmarshal(r.body, &answer)
	if r.ok() && answer.OK {
		return nil
	}
	remedy := "check telegram_chat_id, and that the chat has started the bot and not blocked it"
	switch {
	case answer.Parameters.MovedTo != 0:
		remedy = fmt.Sprintf("set telegram_chat_id to %d", answer.Parameters.MovedTo)
	case r.status == http.StatusUnauthorized, r.status == http.StatusNotFound:
		remedy = "check " + tokenEnv
	case r.status/100 == 3:
		remedy = "check telegram_api_url"
	}
	r.retryAfter = max(r.retryAfter, seconds(answer.Parameters.RetryAfter))
	return r.failure(clip(c.redact(cmp.Or(answer.Description, "not a reply from the Bot API")), 300), remedy)
}
