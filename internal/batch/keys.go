package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/safefile"
)

// Every key and folder name made here is stored. If one changed, a rerun would send its prompt again.

// slugSize is how many characters of a prompt name its folder.
const slugSize = 40

// lineIdentity is of what the line itself asks, so that neither a new timeout nor another spelling of its JSON sends it again.
func lineIdentity(q contract.Request) string {
	return names.Digest(strings.TrimSpace(q.Prompt), strings.ToLower(q.Vendor), q.Model, q.Effort, q.Tool, q.Session, q.URL,
		names.Digest(q.Files...), names.Digest(q.Context...), names.Digest(q.ContextExclude...))
}

// lineNames returns the key and the folder of the nth line with its identity.
func lineNames(out string, own contract.Request, nth int) (key, folder string) {
	name := names.Digest(lineIdentity(own), strconv.Itoa(nth))
	return "batch/" + names.Digest(out, name)[:32], slug(own.Prompt) + "-" + name[:8]
}

// slug is the first words of a prompt, with dashes between them.
func slug(prompt string) string {
	words := strings.FieldsFunc(strings.ToLower(prompt), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	start := fmt.Sprintf("%.*s", slugSize, strings.Join(append(words, ""), "-"))
	return strings.TrimSuffix(safefile.CleanName(cmp.Or(start, "prompt")), "-")
}

// OfPrompts makes the items of an MCP batch, whose name is the key of q. Each is keyed by its
// content and not its place, so that the batch may be repeated with prompts added or removed.
func OfPrompts(prompts []string, q contract.Request, options contract.Options) []Item {
	items := make([]Item, len(prompts))
	seen := map[string]int{}
	for at, prompt := range prompts {
		seen[prompt]++
		identity := fmt.Appendf(nil, "%q %d", []string{q.IdempotencyKey, prompt, q.Vendor, q.Model, q.Effort, q.Tool, q.URL}, seen[prompt])
		items[at] = Item{Place: at + 1, Request: q, Options: options}
		items[at].Request.Prompt = prompt
		items[at].Request.IdempotencyKey = fmt.Sprintf("mcp-batch/%x", sha256.Sum256(identity))
	}
	return items
}

// SubKey is the key of one request of an HTTP batch, or of one attempt at a prompt. Without a key there is none.
func SubKey(key string, number int) string {
	if key == "" {
		return ""
	}
	return key + "/" + strconv.Itoa(number)
}

// attempts numbers the tries at one prompt. A session that the site refused keeps its key, so the next try needs another.
type attempts struct {
	number  int
	refused string // the last session that ended unsent
}

// advance notes a session that ended unsent, and reports whether it has moved on to the next number.
// It passes over only a key that gave the same session twice: a free one would be sent by the next run.
func (a *attempts) advance(sessionID string) bool {
	taken := sessionID != "" && sessionID == a.refused
	a.refused = sessionID
	if taken {
		a.number++
	}
	return taken
}

// endedBefore reports whether the session is left from before a run that began then.
func endedBefore(result contract.Result, began time.Time) bool {
	return !result.EndedAt.IsZero() && result.EndedAt.Before(began)
}

// Submit hands an item over without waiting for its answer. If an earlier call's
// session for it ended unsent, as under a usage limit, the prompt gets a new one.
func Submit(ctx context.Context, item Item, submit func(context.Context, contract.Request, contract.Options) contract.Result) contract.Result {
	began := time.Now()
	request := item.Request
	tries := attempts{number: 1}
	for {
		result := submit(ctx, request, item.Options)
		if !result.Unsent || !endedBefore(result, began) || ctx.Err() != nil {
			return result
		}
		if tries.advance(result.SessionID) {
			request.IdempotencyKey = SubKey(item.Request.IdempotencyKey, tries.number)
		}
	}
}
