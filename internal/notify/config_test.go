package notify

import (
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestCheck(t *testing.T) {
	t.Setenv(secretEnv, "")
	const hook = "https://hooks.example/hush"
	for _, c := range []struct {
		config      Config
		token, says string
	}{
		{Config{}, "", ""},
		{Config{WebhookURL: hook}, "", ""},
		{Config{WebhookURL: "hooks.example/hush"}, "", "webhook_url"},
		{Config{WebhookURL: hook, WebhookSecret: secret}, "", ""},
		{Config{WebhookURL: hook, WebhookSecret: "hush"}, "", "whsec_"},
		{Config{WebhookSecret: secret}, "", "webhook_url"},
		{Config{TelegramChatID: "42"}, token, ""},
		{Config{TelegramChatID: "42"}, "", tokenEnv},
		{Config{TelegramChatID: "42"}, "1:hush/x", "not a bot token"},
		{Config{Command: []string{"true"}}, "", ""},
		{Config{Command: []string{""}}, "", "no program"},
	} {
		t.Setenv(tokenEnv, c.token)
		err := c.config.Check()
		if (err == nil) != (c.says == "") || err != nil && (!strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "hush")) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestConfigFromTOML(t *testing.T) {
	for _, chat := range []string{`-10042`, `"-10042"`} {
		var c Config
		err := toml.Unmarshal([]byte("webhook_url = 'https://hooks.example'\ndesktop = true\ncommand = ['x']\ntelegram_chat_id = "+chat), &c)
		if err != nil || c.TelegramChatID != "-10042" || !slices.Equal(c.Channels(), []string{Webhook, Telegram, Desktop, Command}) {
			t.Errorf("with %s: %+v, %v", chat, c, err)
		}
	}
}

func TestAChannelThatIsNotSetUpFailsForGood(t *testing.T) {
	if e := failure(t, Config{}.Send(t.Context(), Command, message)); !e.Permanent {
		t.Errorf("got %v", e)
	}
}
