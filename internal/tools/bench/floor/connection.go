package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type object = map[string]any

// connection makes one DevTools call at a time, to the tab that it has attached to if there is one.
type connection struct {
	socket  *websocket.Conn
	session string
	calls   int
}

func dial(url string) (*connection, error) {
	socket, _, err := websocket.Dial(context.Background(), url, nil)
	return &connection{socket: socket}, err
}

func (c *connection) call(method string, params object, result any) error {
	c.calls++
	request := object{"id": c.calls, "method": method, "params": params}
	if c.session != "" {
		request["sessionId"] = c.session
	}
	if err := wsjson.Write(context.Background(), c.socket, request); err != nil {
		return err
	}
	var reply struct {
		ID     int
		Result json.RawMessage
		Error  json.RawMessage
	}
	for reply.ID != c.calls {
		if err := wsjson.Read(context.Background(), c.socket, &reply); err != nil {
			return err
		}
	}
	if reply.Error != nil {
		return fmt.Errorf("%s: %s", method, reply.Error)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

func (c *connection) attach(tab string) error {
	var attached struct{ SessionID string }
	err := c.call("Target.attachToTarget", object{"targetId": tab, "flatten": true}, &attached)
	c.session = attached.SessionID
	return err
}

// runStep runs a step of floor.js in the page.
func (c *connection) runStep(vendor, step string) (string, error) {
	var evaluated struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	expression := fmt.Sprintf("(%s)(%q, %q)", script, vendor, step)
	if err := c.call("Runtime.evaluate", object{"expression": expression, "awaitPromise": true}, &evaluated); err != nil {
		return "", err
	}
	if evaluated.ExceptionDetails != nil {
		return "", fmt.Errorf("%s: %s", step, evaluated.ExceptionDetails)
	}
	return evaluated.Result.Value, nil
}
