package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/ledger"
)

const (
	artifactPrefix   = "webai://sessions/"
	artifactTemplate = artifactPrefix + "{sessionId}/artifacts/{label}"
	// maxResource bounds a read, which the protocol puts in one message.
	maxResource = 8 << 20
)

func artifactURI(id, label string) string {
	// The template matches only unreserved characters, and PathEscape leaves others, such as & and =.
	return artifactPrefix + id + "/artifacts/" + strings.ReplaceAll(url.QueryEscape(label), "+", "%20")
}

func (s *server) readArtifact(ctx context.Context, read *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := read.Params.URI
	id, escaped, _ := strings.Cut(strings.TrimPrefix(uri, artifactPrefix), "/artifacts/")
	label, err := url.PathUnescape(escaped)
	if err != nil {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	file, artifact, err := s.client.OpenArtifact(ctx, id, label)
	if ledger.Is(err, ledger.SessionNotFound) {
		return nil, mcp.ResourceNotFoundError(uri)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxResource+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxResource {
		return nil, fmt.Errorf("%s has %d bytes, and a resource has at most %d: read it from its path, or from the service's artifacts route", label, artifact.SizeBytes, maxResource)
	}
	contents := &mcp.ResourceContents{URI: uri, MIMEType: artifact.MimeType, Blob: data}
	if len(data) > 0 && utf8.Valid(data) && !bytes.ContainsRune(data, 0) {
		contents.Text, contents.Blob = string(data), nil
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}
