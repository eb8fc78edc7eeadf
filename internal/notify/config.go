package notify

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
)

const (
	secretEnv = "WEBAI_WEBHOOK_SECRET"
	tokenEnv  = "WEBAI_TELEGRAM_TOKEN"
)

// Config says where notifications go. The zero value sends none.
type Config struct {
	WebhookURL string `toml:"webhook_url"`
	// WebhookSecret is "whsec_" and a key in base64. WEBAI_WEBHOOK_SECRET beats
	// it; with neither, the webhook is unsigned.
	WebhookSecret string `toml:"webhook_secret"`
	// TelegramChatID needs the bot's token in WEBAI_TELEGRAM_TOKEN.
	TelegramChatID ChatID `toml:"telegram_chat_id"`
	// TelegramAPIURL is for a self-hosted Bot API server.
	TelegramAPIURL string `toml:"telegram_api_url"`
	Desktop        bool   `toml:"desktop"`
	// Command is a program and its arguments. It gets the message as JSON on stdin.
	Command []string `toml:"command"`
}

// ChatID is a Telegram chat's number or @name.
type ChatID string

// UnmarshalText lets a config file give the number with or without quotes.
func (id *ChatID) UnmarshalText(text []byte) error {
	*id = ChatID(text)
	return nil
}

// Channels lists the channels that are set up.
func (c Config) Channels() []string {
	var channels []string
	if c.WebhookURL != "" {
		channels = append(channels, Webhook)
	}
	if c.TelegramChatID != "" {
		channels = append(channels, Telegram)
	}
	if c.Desktop {
		channels = append(channels, Desktop)
	}
	if len(c.Command) > 0 {
		channels = append(channels, Command)
	}
	return channels
}

// Check reports every mistake in the settings and their environment variables.
// It sends nothing.
func (c Config) Check() error {
	var errs []error
	if c.WebhookSecret != "" && c.WebhookURL == "" {
		errs = append(errs, errors.New("webhook_secret is set without webhook_url; set the URL or remove the secret"))
	}
	if c.TelegramAPIURL != "" && c.TelegramChatID == "" {
		errs = append(errs, errors.New("telegram_api_url is set without telegram_chat_id; set the chat or remove the URL"))
	}
	for _, channel := range c.Channels() {
		errs = append(errs, c.checkChannel(channel))
	}
	return errors.Join(errs...)
}

func (c Config) checkChannel(channel string) error {
	if !slices.Contains(c.Channels(), channel) {
		return errors.New("this channel is not set up in config.toml")
	}
	switch channel {
	case Webhook:
		_, err := c.signingKey()
		return errors.Join(checkURL("webhook_url", c.WebhookURL), err)
	case Telegram:
		return errors.Join(checkURL("telegram_api_url", c.telegramAPI()), checkToken(telegramToken()))
	case Command:
		if strings.TrimSpace(c.Command[0]) == "" {
			return errors.New(`command names no program; write it as ["program", "argument"]`)
		}
	}
	return nil
}

// checkURL does not quote the URL, which is often itself the secret.
func checkURL(setting, raw string) error {
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("%s is not a web address; write it as https://host/path", setting)
	}
	return nil
}

func (c Config) webhookSecret() string {
	return strings.TrimSpace(cmp.Or(os.Getenv(secretEnv), c.WebhookSecret))
}

// redact covers receivers and programs that echo what they were given.
func (c Config) redact(text string) string {
	_, tokenKey, _ := strings.Cut(telegramToken(), ":")
	secrets := []string{telegramToken(), tokenKey, strings.TrimPrefix(c.webhookSecret(), secretPrefix), c.WebhookURL}
	if u, err := url.Parse(c.WebhookURL); err == nil {
		password, _ := u.User.Password()
		secrets = append(secrets, u.RawQuery, u.EscapedPath(), u.Path, password)
	}
	for _, secret := range secrets {
		if len(secret) > 1 {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}
