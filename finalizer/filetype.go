package finalizer

import (
	"fmt"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/session"
)

const (
	sniffSize = 512
	anyType   = "application/octet-stream"
)

// identifyFile returns a download's final name and its type. It fails for a sign-in or error page that came in the file's place.
func identifyFile(kind session.Kind, label string, header http.Header, head []byte) (name, mediaType string, err error) {
	served, sniffed := bare(header.Get("Content-Type")), bare(http.DetectContentType(head))
	if kind == session.Image {
		if !strings.HasPrefix(sniffed, "image/") && (served == "image/svg+xml" || served == "image/avif") {
			sniffed = served
		}
		ending, isImage := strings.CutPrefix(sniffed, "image/")
		if !isImage {
			return "", "", fmt.Errorf("%w: %s came in place of the image", cdp.ErrFetch, sniffed)
		}
		return label + "." + strings.NewReplacer("jpeg", "jpg", "+xml", "", "x-icon", "ico").Replace(ending), sniffed, nil
	}
	ending := strings.ToLower(path.Ext(label))
	page := (served == "text/html" || (sniffed == "text/html" && !strings.HasPrefix(served, "text/"))) && !strings.Contains(ending, "htm") && ending != ".svg" && ending != ".xml"
	complaint := served == "application/json" && !strings.Contains(ending, "json") && ending != ".ipynb"
	if (page || complaint) && header.Get("Content-Disposition") == "" {
		return "", "", fmt.Errorf("%w: a sign-in or error page came in place of the file", cdp.ErrFetch)
	}
	if served == "" || served == anyType {
		served = typeOf(label, head)
	}
	return label, served, nil
}

// typeOf goes by a file's name, and else by its first bytes. The types that every
// answer has are known here, since the system's table takes milliseconds to load.
func typeOf(name string, head []byte) string {
	switch ending := strings.ToLower(path.Ext(name)); ending {
	case ".md":
		return "text/markdown"
	case ".json":
		return "application/json"
	case ".html":
		return "text/html"
	default:
		if known := mime.TypeByExtension(ending); known != "" {
			return bare(known)
		}
	}
	return bare(http.DetectContentType(head))
}

func bare(contentType string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType
}
