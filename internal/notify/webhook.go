package notify

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const secretPrefix = "whsec_"

// sendWebhook follows the Standard Webhooks scheme. The timestamp is the
// attempt's, not the event's, or a late retry would be refused as a replay.
func (c Config) sendWebhook(ctx context.Context, m Message) error {
	if m.ID == "" {
		m.ID = rand.Text()
	}
	body, err := json.Marshal(m)
	if err != nil {
		return permanent(err)
	}
	key, err := c.signingKey()
	if err != nil {
		return permanent(err)
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	header := http.Header{"Webhook-Id": {m.ID}, "Webhook-Timestamp": {timestamp}}
	if key != nil {
		header.Set("Webhook-Signature", sign(key, m.ID, timestamp, body))
	}
	r, err := post(ctx, c.WebhookURL, header, body)
	if err != nil || r.ok() {
		return err
	}
	remedy := "check webhook_url and the secret"
	if r.status/100 == 3 {
		remedy = "redirects are not followed, so set webhook_url to the final address"
	}
	return r.failure(http.StatusText(r.status), remedy)
}

func sign(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// signingKey insists on the prefix: receivers differ on whether a bare secret is base64.
func (c Config) signingKey() ([]byte, error) {
	secret := c.webhookSecret()
	if secret == "" {
		return nil, nil
	}
	encoded, prefixed := strings.CutPrefix(secret, secretPrefix)
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if !prefixed || err != nil || len(key) == 0 {
		return nil, errors.New("the webhook secret must be whsec_ and a key in base64; " +
			"make one with: echo whsec_$(openssl rand -base64 32)")
	}
	return key, nil
}
