package cdp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// callTimeout bounds a call whose context has no deadline.
const callTimeout = 30 * time.Second

var errLost = errors.New("the connection to Chrome was lost")

// conn is one websocket, shared by all the tabs that a process has attached to.
type conn struct {
	socket *remote.Conn
	life   context.Context
	end    context.CancelCauseFunc

	mu      sync.Mutex
	lastID  int64
	pending map[int64]chan *cdproto.Message
	tabs    map[target.SessionID]*Tab
}

func dial(ctx context.Context, address string) (*conn, error) {
	socket, err := remote.DialContext(ctx, address)
	if err != nil {
		return nil, err
	}
	c := &conn{socket: socket, pending: map[int64]chan *cdproto.Message{}, tabs: map[target.SessionID]*Tab{}}
	c.life, c.end = context.WithCancelCause(context.Background())
	context.AfterFunc(c.life, func() { _ = socket.Close() })
	go c.read()
	return c, nil
}

func (c *conn) read() {
	for {
		message := new(cdproto.Message)
		if err := c.socket.Read(c.life, message); err != nil {
			c.end(fmt.Errorf("%w: %w", errLost, err))
			return
		}
		session := message.SessionID
		var detached target.EventDetachedFromTarget
		if string(message.Method) == target.DetachedFromTarget.Method && decode(message.Params, &detached) == nil {
			session = detached.SessionID
		}
		c.mu.Lock()
		reply, tab := c.pending[message.ID], c.tabs[session]
		delete(c.pending, message.ID)
		c.mu.Unlock()
		switch {
		case reply != nil:
			reply <- message
		case tab != nil && detached.SessionID != "":
			tab.end(errDetached)
		case tab != nil:
			tab.dispatch(message)
		}
	}
}

// call sends one command, and waits for its reply until ctx or life ends.
func (c *conn) call(ctx, life context.Context, session target.SessionID, method string, params, result any) error {
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, callTimeout)
		defer cancel()
	}
	if err := errors.Join(context.Cause(life), ctx.Err()); err != nil {
		return err
	}
	raw, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	reply := make(chan *cdproto.Message, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.pending[id] = reply
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		delete(c.pending, id)
		c.mu.Unlock()
	}()

	// The write has a goroutine of its own because the socket ignores contexts.
	go c.write(&cdproto.Message{ID: id, SessionID: session, Method: cdproto.MethodType(method), Params: raw})
	select {
	case message := <-reply:
		if message.Error != nil {
			return fmt.Errorf("%s: %w", method, message.Error)
		}
		return decode(message.Result, result)
	case <-life.Done():
		return context.Cause(life)
	case <-ctx.Done():
		return fmt.Errorf("no reply to %s: %w", method, ctx.Err())
	}
}

// write gives up the socket if it blocks: half a frame cannot be taken back.
func (c *conn) write(message *cdproto.Message) {
	stuck := time.AfterFunc(callTimeout, func() { c.end(errLost) })
	defer stuck.Stop()
	if err := c.socket.Write(c.life, message); err != nil {
		c.end(fmt.Errorf("%w: %w", errLost, err))
	}
}

func decode(raw jsonv2.Value, into any) error {
	if into == nil || len(raw) == 0 {
		return nil
	}
	return jsonv2.Unmarshal(raw, into, chromedp.DefaultUnmarshalOptions)
}

// Call runs a protocol command in a tab.
func Call[P, R any](ctx context.Context, tab *Tab, command protocol.Command[P, R], params P) (R, error) {
	var result R
	err := tab.conn.call(ctx, tab.life, tab.session, command.Method, params, &result)
	return result, err
}
