// Command floor does the least that it takes to get an answer from a stand-in site: no check,
// no store and no recovery. The benchmark measures webai against it.
//
//	floor SOCKET query VENDOR PROMPT
//	floor SOCKET poll VENDOR TAB
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"log"
	"os"
)

//go:embed floor.js
var script string

var homes = map[string]string{"chatgpt": "https://chatgpt.com/", "gemini": "https://gemini.google.com/app"}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: floor SOCKET query VENDOR PROMPT | floor SOCKET poll VENDOR TAB")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		log.Fatal("floor: ", err)
	}
}

func run(socket, verb, vendor, subject string) error {
	c, err := dial(socket)
	if err != nil {
		return err
	}
	tab := subject
	if verb == "query" {
		tab, err = ask(c, vendor, subject)
	} else {
		err = c.attach(tab)
	}
	if err != nil {
		return err
	}
	answer, err := c.runStep(vendor, "read")
	if err != nil {
		return err
	}
	if err := save(answer); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(object{"answerText": answer, "targetId": tab})
}

// ask sends the prompt from a new tab, and returns that.
func ask(c *connection, vendor, prompt string) (tab string, err error) {
	var created struct{ TargetID string }
	if err := c.call("Target.createTarget", object{"url": "about:blank"}, &created); err != nil {
		return "", err
	}
	if err := c.attach(created.TargetID); err != nil {
		return "", err
	}
	if err := c.call("Page.navigate", object{"url": homes[vendor]}, nil); err != nil {
		return "", err
	}
	if _, err := c.runStep(vendor, "focus"); err != nil {
		return "", err
	}
	if err := c.call("Input.insertText", object{"text": prompt}, nil); err != nil {
		return "", err
	}
	_, err = c.runStep(vendor, "send")
	return created.TargetID, err
}

func save(answer string) error {
	file, err := os.Create("floor.md")
	if err != nil {
		return err
	}
	_, err = file.WriteString(answer)
	return errors.Join(err, file.Sync(), file.Close())
}
