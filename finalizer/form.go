package finalizer

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/webai-cli/webai/session"
)

// The site's own forms of an answer lie beside its transcript, for a mended profile to be tried on. They are no artifacts.
const (
	turnName   = "site-turn.html"
	recordName = "site-record.json"

	maxTurn = 4 << 20
	// turnHead keeps a browser that opens the file from running or loading anything.
	turnHead = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`
	turnCut  = "\n<!-- webai: the turn is cut here, at its size limit -->"
)

var (
	secretAttribute = regexp.MustCompile(`^on|token|secret|cookie|[cx]srf|nonce|authorization|password|session|api-?key`)
	// secretValue matches a signature or a token in an address, and a bearer or web token anywhere.
	secretValue = regexp.MustCompile(`(?i)([?&#;](?:[\w-]*(?:token|sig|signature|key|auth|secret|credential|session|jwt)|at)=)[^&#\s"']+|bearer [\w.~+/=-]{8,}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]*`)
)

// storedTurn makes a turn's HTML fit to be kept: within maxTurn, and with no credential in its markup. Its text is left as it is.
func storedTurn(turn string) string {
	if turn == "" {
		return ""
	}
	var stored strings.Builder
	stored.WriteString(turnHead)
	tokens := html.NewTokenizer(strings.NewReader(turn))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		piece := string(tokens.Raw())
		if (kind == html.StartTagToken || kind == html.SelfClosingTagToken) && strings.Contains(piece, "=") {
			piece = withoutSecrets(tokens.Token()).String()
		}
		if room := maxTurn - len(turnCut) - stored.Len(); len(piece) > room {
			if kind == html.TextToken {
				stored.WriteString(strings.ToValidUTF8(piece[:room], ""))
			}
			return stored.String() + turnCut
		}
		stored.WriteString(piece)
	}
	return stored.String()
}

func withoutSecrets(tag html.Token) html.Token {
	unseen := slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "type" && (a.Val == "hidden" || a.Val == "password") })
	tag.Attr = slices.DeleteFunc(tag.Attr, func(a html.Attribute) bool {
		return secretAttribute.MatchString(a.Key) || tag.Data == "meta" || unseen && a.Key == "value"
	})
	for at, a := range tag.Attr {
		if a.Key != "class" && a.Key != "d" {
			tag.Attr[at].Val = secretValue.ReplaceAllString(a.Val, "${1}masked")
		}
	}
	return tag
}

// writeForm writes one of the site's forms of the answer, if the site gave it.
func (s *Saver) writeForm(ctx context.Context, r *session.Record, form session.Text, name string) error {
	text, err := s.Session.Text(ctx, form)
	if err != nil || text == "" {
		return err
	}
	_, err = s.write(r, session.Offer{}, name, "", strings.NewReader(text))
	return err
}
