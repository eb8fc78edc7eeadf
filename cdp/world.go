package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

var (
	// ErrNavigated says that the document went away during a call, which may have had its effect.
	ErrNavigated = errors.New("the page navigated")
	// ErrScript says that the page script threw.
	ErrScript = errors.New("the page script failed")
)

// World runs a script in an isolated world of a frame, where the page's own
// scripts can neither see nor disturb it. The script is one expression, whose
// value is an object of methods. It is loaded anew into each document.
type World struct {
	tab          *Tab
	frame        protocol.FrameID
	script       string
	name, policy string
	common       any          // the fields of With; as a map, they would make World not comparable
	informed     atomic.Value // the loaded object, once it has the common fields

	mu     sync.Mutex
	object runtime.RemoteObjectID
}

// World returns a world in the tab's main frame.
func (t *Tab) World(script string) *World {
	return &World{tab: t, frame: protocol.FrameID(t.id), script: script, name: "webai"}
}

// With has every method's argument, which must be an object, start from the given fields.
// They travel once to each document, which spares a call a millisecond for each 10 KB.
func (w *World) With(fields map[string]any) *World {
	w.common = fields
	return w
}

// Call calls a method of the script with one argument, and awaits its result.
// Both travel as JSON, so no value is ever spliced into source text.
func (w *World) Call(ctx context.Context, method string, argument, result any) error {
	returned, err := w.invoke(ctx, method, argument, true)
	switch {
	case err != nil || result == nil:
		return err
	case returned == nil || len(returned.Value) == 0:
		return fmt.Errorf("%w: %s returned nothing", ErrScript, method)
	}
	return json.Unmarshal(returned.Value, result)
}

// callMethod runs on the script's object of methods.
const callMethod = `function (name, argument, common) {
	this.common ??= common;
	return this[name](this.common ? { ...this.common, ...argument } : argument);
}`

func (w *World) invoke(ctx context.Context, method string, argument any, byValue bool) (*runtime.RemoteObject, error) {
	object, err := w.load(ctx)
	if err != nil {
		return nil, w.explain(err)
	}
	values := []any{method, argument}
	if w.informed.Load() != object {
		values = append(values, w.common)
	}
	params := runtime.CallFunctionOnParams{FunctionDeclaration: callMethod, ObjectID: object, ReturnByValue: &byValue, AwaitPromise: new(true)}
	for _, value := range values {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: encoded})
	}
	reply, err := Call(ctx, w.tab, runtime.CallFunctionOn, params)
	switch {
	case err != nil:
		return nil, w.explain(err)
	case reply.ExceptionDetails != nil:
		return nil, thrown(reply.ExceptionDetails)
	}
	w.informed.Store(object)
	return reply.Result, nil
}

// Forget drops the loaded script, for a caller who knows that the document has changed.
func (w *World) Forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.object = ""
}

func (w *World) load(ctx context.Context) (runtime.RemoteObjectID, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.object != "" {
		return w.object, nil
	}
	world, err := Call(ctx, w.tab, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: w.frame, WorldName: w.name, ContentSecurityPolicy: w.policy})
	if err != nil {
		return "", err
	}
	loaded, err := Call(ctx, w.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: w.script, ContextID: world.ExecutionContextID})
	switch {
	case err != nil:
		return "", err
	case loaded.ExceptionDetails != nil:
		return "", thrown(loaded.ExceptionDetails)
	case loaded.Result == nil:
		return "", fmt.Errorf("%w: it has no value", ErrScript)
	}
	w.object = loaded.Result.ObjectID
	return w.object, nil
}

// serverError is the code that Chrome gives a call into a document that is no more.
const serverError = -32000

func (w *World) explain(err error) error {
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok && refusal.Code == serverError {
		w.Forget()
		return fmt.Errorf("%w: %s", ErrNavigated, refusal.Message)
	}
	return err
}

func thrown(details *runtime.ExceptionDetails) error {
	text := details.Text
	if details.Exception != nil && details.Exception.Description != "" {
		text, _, _ = strings.Cut(details.Exception.Description, "\n")
	}
	return fmt.Errorf("%w: %s", ErrScript, text)
}
