package webai_test

import (
	"context"
	"fmt"
	"log"

	"github.com/webai-cli/webai"
)

func Example() {
	config, err := webai.LoadConfig("") // the command's home folder, settings and sign-ins
	if err != nil {
		log.Fatal(err)
	}
	client, err := webai.Open(config)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	request := webai.Request{Prompt: "List Jupiter's moons as a CSV file", IdempotencyKey: "moons-1"}
	result := client.Query(context.Background(), request, webai.Options{RequireFiles: true})
	switch {
	case result.OK:
		fmt.Println(result.Answer())
		for _, artifact := range result.Artifacts {
			fmt.Println(artifact.Path)
		}
	case result.Recoverable:
		fmt.Println("not yet; poll session", result.SessionID)
	default:
		fmt.Println(result.Err(), result.Error.RetryHint)
	}
	for _, warning := range result.Warnings {
		log.Print(warning)
	}
}
