package webai_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
)

// standIn opens a client on a stand-in site that answers as told. With a real
// site, the two calls LoadConfig and Open are all that is needed.
func standIn(answer func(*fixtures.Reply)) (client *webai.Client, stop func()) {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	site, err := fixtures.StartSite()
	must(err)
	site.Auto(answer)
	browser, err := fixtures.StartBrowser(context.Background(), site)
	must(err)
	home, err := os.MkdirTemp("", "webai-example-")
	must(err)

	config, err := webai.LoadConfig(home)
	must(err)
	config.CDP = webai.Endpoint(browser.Addr())
	client, err = webai.Open(config)
	must(err)
	return client, func() {
		_ = client.Close()
		_ = browser.Close()
		site.Close()
		_ = os.RemoveAll(home)
	}
}

func ExampleClient_Query() {
	client, stop := standIn(func(reply *fixtures.Reply) { reply.Finish("Here: " + reply.File("moons.csv", []byte("Io\n"))) })
	defer stop()

	result := client.Query(context.Background(), webai.Request{Prompt: "List Jupiter's moons as a CSV file"}, webai.Options{RequireFiles: true})
	if err := result.Err(); err != nil {
		log.Print(err)
	}
	for _, artifact := range result.Artifacts {
		fmt.Println(artifact.Kind, artifact.Label)
	}
	// Output:
	// transcript transcript.md
	// file moons.csv
}

// Send and Poll may be different processes, hours apart.
func ExampleClient_Poll() {
	client, stop := standIn(func(reply *fixtures.Reply) { reply.Finish("Io.") })
	defer stop()
	ctx := context.Background()

	result := client.Send(ctx, webai.Request{Prompt: "Name a moon", IdempotencyKey: "moon-1"}, webai.Options{})
	for result.Status == webai.StatusSent || result.Recoverable {
		result = client.Poll(ctx, result.SessionID, webai.Options{})
	}
	fmt.Println(result.Status, result.Answer())
	// Output: complete Io.
}

func ExampleClient_Sessions() {
	client, stop := standIn(func(reply *fixtures.Reply) { reply.Finish("Titan.") })
	defer stop()
	ctx := context.Background()
	client.Query(ctx, webai.Request{Prompt: "Name a moon of Saturn", Label: "moons"}, webai.Options{})

	found, err := client.Sessions(ctx, webai.Filter{Label: "moons", Search: "saturn"})
	fmt.Println(len(found), found[0].Answer(), err)
	// Output: 1 Titan. <nil>
}

func ExampleClient_Reconcile() {
	client, stop := standIn(func(*fixtures.Reply) {})
	defer stop()
	ctx := context.Background()
	client.Send(ctx, webai.Request{Prompt: "Think for an hour"}, webai.Options{})

	done, err := client.Reconcile(ctx)
	fmt.Println(done.Sessions[0].State, len(done.Cleanup.Kept), err)
	// Output: sent 1 <nil>
}
