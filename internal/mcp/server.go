// Package mcp offers the engine as tools and resources of the Model
// Context Protocol, on stdio and under the service.
//
// Its invariant: a session never depends on the tool call that waits for it. A
// call that runs out of time, or that its host cancels, interrupts nothing.
package mcp

import (
	"context"
	"io"
	"net/http"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
)

const instructions = `webai sends prompts to ChatGPT, Gemini, Grok or Claude in the user's signed-in Chrome, and saves the answers and their files.
An answer can take from seconds to hours. A result that has "next" is no failure: the work goes on, so make that call.
Never send a prompt again because its answer is late. The site sees nothing but the prompt and what is attached to it.`

// Jobs is what drives sessions. Each call returns as soon as the session is stored.
type Jobs interface {
	Submit(ctx context.Context, request contract.Request, options contract.Options) contract.Result
	Resume(ctx context.Context, id string, options contract.Options) contract.Result
	// HandOff takes on a session that was sent by other means.
	HandOff(ctx context.Context, id string, options contract.Options) contract.Result
}

type server struct {
	client *engine.Engine
	jobs   Jobs
	// local is set on stdio. Only there is the caller on this machine, and may name its paths.
	local *driver
}

// Handler serves the streamable HTTP transport. It keeps no state, so any node
// of a fleet can take any request. The caller checks the token, Host, Origin and size.
func Handler(client *engine.Engine, jobs Jobs) http.Handler {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	protocol := (&server{client: client, jobs: jobs}).protocol(version)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol }, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true,
		// The SDK's own guards would refuse names and sizes that the service was told to accept.
		DisableLocalhostProtection: true, MaxRequestBodyBytes: -1,
	})
}

// Stdio serves one host until its input or ctx ends. Open sessions stay open for a later poll.
func Stdio(ctx context.Context, client *engine.Engine, version string, in io.ReadCloser, out io.WriteCloser) error {
	client.Serve(engine.Hooks{})
	local := newDriver(ctx, client)
	defer local.close()
	s := &server{client: client, jobs: local, local: local}
	return s.protocol(version).Run(ctx, &mcp.IOTransport{Reader: in, Writer: out})
}

func (s *server) protocol(version string) *mcp.Server {
	protocol := mcp.NewServer(&mcp.Implementation{Name: "webai", Version: version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
	})
	s.addTools(protocol)
	protocol.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "artifact", URITemplate: artifactTemplate, Description: "A session's transcript, or a file or image of its answer.",
	}, s.readArtifact)
	return protocol
}
