package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const portFile = "DevToolsActivePort"

// Endpoint names a browser: by its address, or by its profile folder.
type Endpoint struct {
	url     *url.URL
	profile string
}

// ParseEndpoint reads a port, host:port, an http or ws URL, or a profile folder.
func ParseEndpoint(text string) (Endpoint, error) {
	text = strings.TrimSpace(text)
	bad := fmt.Errorf("%q is not a port, host:port, http or ws URL, or Chrome profile folder", text)
	if _, err := strconv.Atoi(text); err == nil {
		text = "127.0.0.1:" + text
	}
	if !strings.Contains(text, "://") {
		info, err := os.Stat(text)
		if (err == nil && info.IsDir()) || strings.ContainsAny(text, `/\`) {
			profile, err := filepath.Abs(text)
			return Endpoint{profile: profile}, err
		}
		if _, _, err := net.SplitHostPort(text); err != nil {
			return Endpoint{}, bad
		}
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || !strings.Contains(" http https ws wss ", " "+u.Scheme+" ") {
		return Endpoint{}, bad
	}
	if port, _ := strconv.Atoi(u.Port()); u.Port() != "" && (port < 1 || port > 65535) {
		return Endpoint{}, bad
	}
	return Endpoint{url: u}, nil
}

// String names the browser the same way across its restarts, without any
// secret of the URL. ParseEndpoint reads it back.
func (e Endpoint) String() string {
	if e.url == nil {
		return e.profile
	}
	host := e.url.Host
	if e.url.Hostname() == "localhost" {
		host = "127.0.0.1" + strings.TrimPrefix(host, "localhost")
	}
	switch {
	case e.url.Scheme == "https" || e.url.Scheme == "wss":
		return "https://" + host
	case e.url.Port() == "":
		return "http://" + host
	}
	return host
}

// socket finds the browser's websocket anew, since a restart changes it.
func (e Endpoint) socket(ctx context.Context) (string, error) {
	if e.url == nil {
		return socketOfProfile(e.profile)
	}
	u := *e.url
	// Chrome refuses a Host header that is neither an IP address nor localhost.
	if plain := u.Scheme == "http" || u.Scheme == "ws"; plain && u.Port() != "" && u.Hostname() != "localhost" && net.ParseIP(u.Hostname()) == nil {
		addresses, err := net.DefaultResolver.LookupHost(ctx, u.Hostname())
		if err != nil {
			return "", err
		}
		u.Host = net.JoinHostPort(addresses[0], u.Port())
	}
	if strings.HasPrefix(u.Scheme, "ws") {
		return u.String(), nil
	}
	return socketOfAddress(ctx, u)
}

func socketOfProfile(profile string) (string, error) {
	data, err := os.ReadFile(filepath.Join(profile, portFile))
	if err != nil {
		return "", fmt.Errorf("no Chrome is debugging that profile: %w", err)
	}
	fields := strings.Fields(string(data))
	if len(fields) != 2 || !strings.HasPrefix(fields[1], "/") {
		return "", fmt.Errorf("%s does not hold a port and a path", portFile)
	}
	if _, err := strconv.ParseUint(fields[0], 10, 16); err != nil {
		return "", fmt.Errorf("%s does not begin with a port", portFile)
	}
	return "ws://127.0.0.1:" + fields[0] + fields[1], nil
}

// direct ignores HTTP_PROXY: a debugging port is never reached through one.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func socketOfAddress(ctx context.Context, u url.URL) (string, error) {
	u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/json/version") + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return "", err
	}
	response, err := direct.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return "", withURL.Err
	} else if err != nil {
		return "", err
	}
	defer response.Body.Close()

	u.Scheme = strings.Replace(u.Scheme, "http", "ws", 1)
	if response.StatusCode == http.StatusNotFound {
		// With debugging switched on in its settings, Chrome offers the websocket alone.
		u.Path = "/devtools/browser"
		return u.String(), nil
	}
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version)
	named, parseErr := url.Parse(version.Socket)
	if err != nil || parseErr != nil || version.Socket == "" {
		return "", fmt.Errorf("the reply (HTTP %d) is not Chrome's", response.StatusCode)
	}
	// Behind a tunnel Chrome names an address of its own side, so only the path is taken.
	u.Path = named.Path
	return u.String(), nil
}
