package storage

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/webai-cli/webai/internal/inside"
	"github.com/webai-cli/webai/ledger"
)

const (
	reachTime    = 20 * time.Second
	replyTime    = time.Minute
	transferTime = time.Hour
	attempts     = 3
	retryPause   = 250 * time.Millisecond
)

// bucket is reached by path, which AWS and every compatible server allow.
type bucket struct {
	url, prefix, region string
	credentials         aws.Credentials
	signer              *v4.Signer
	http                *http.Client
}

func openBucket(ctx context.Context, where *url.URL) (inside.Storage, error) {
	query := where.Query()
	region := cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), "us-east-1")
	endpoint, err := url.Parse(cmp.Or(query.Get("endpoint"), "https://s3."+region+".amazonaws.com"))
	if err != nil || (endpoint.Scheme != "http" && endpoint.Scheme != "https") || endpoint.Host == "" {
		return nil, invalid("its endpoint is not an http or https URL")
	}
	for name := range query {
		if name != "region" && name != "endpoint" {
			return nil, invalid("it has no parameter %q", name)
		}
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: replyTime, TLSHandshakeTimeout: replyTime, IdleConnTimeout: replyTime}
	b := &bucket{
		url: strings.TrimRight(endpoint.String(), "/") + "/" + where.Host, prefix: strings.TrimPrefix(strings.Trim(where.Path, "/")+"/", "/"), region: region,
		credentials: aws.Credentials{AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: os.Getenv("AWS_SESSION_TOKEN")},
		signer:      v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true }),
		http:        &http.Client{Transport: transport, Timeout: transferTime, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if !b.credentials.HasKeys() {
		return nil, ledger.Fail(ledger.Invalid, "--artifacts: the bucket needs credentials").Hint("Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
	}
	ctx, cancel := context.WithTimeout(ctx, reachTime)
	defer cancel()
	if _, err := b.list(ctx, url.Values{"prefix": {b.prefix}, "max-keys": {"1"}}); err != nil {
		return nil, ledger.Fail(ledger.StoreWriteFailed, "the bucket of --artifacts cannot be reached: %w", err).Hint("Check its URL and credentials.")
	}
	return b, nil
}

func (b *bucket) object(key string) string { return "/" + httpbinding.EscapePath(key, false) }

// do signs a request, with its content's hash for the server to check, and repeats it after a passing failure.
func (b *bucket) do(ctx context.Context, method, target string, content io.ReadSeeker, read func(io.Reader) error) error {
	sum := sha256.New()
	var size int64
	var err error
	if content != nil {
		if size, err = io.Copy(sum, content); err != nil {
			return err
		}
	}
	for attempt := 1; ; attempt++ {
		response, err := b.send(ctx, method, target, content, size, hex.EncodeToString(sum.Sum(nil)))
		if err == nil && response.StatusCode/100 == 2 {
			return errors.Join(read(response.Body), response.Body.Close())
		} else if err == nil {
			var refusal struct{ Code, Message string }
			_ = xml.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&refusal) // The status says enough without it.
			_ = response.Body.Close()
			if err = fmt.Errorf("%s %s %s", response.Status, refusal.Code, refusal.Message); response.StatusCode < http.StatusInternalServerError {
				return err
			}
		}
		if attempt == attempts || ctx.Err() != nil {
			return err
		}
		time.Sleep(time.Duration(attempt) * retryPause)
	}
}

func (b *bucket) send(ctx context.Context, method, target string, content io.ReadSeeker, size int64, hash string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, b.url+target, nil)
	if err != nil {
		return nil, err
	}
	if size > 0 {
		if _, err := content.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
		request.Body, request.ContentLength = io.NopCloser(content), size
	}
	request.Header.Set("X-Amz-Content-Sha256", hash)
	if err := b.signer.SignHTTP(ctx, b.credentials, request, hash, "s3", b.region, time.Now()); err != nil {
		return nil, err
	}
	return b.http.Do(request)
}

func ignore(io.Reader) error { return nil }

// Put needs content that can be read twice, as a file can.
func (b *bucket) Put(ctx context.Context, key string, content io.Reader) error {
	file, ok := content.(io.ReadSeeker)
	if !ok {
		return errors.New("only a file can go to a bucket")
	}
	return b.do(ctx, http.MethodPut, b.object(b.prefix+key), file, ignore)
}

func (b *bucket) Get(ctx context.Context, key string, into io.Writer) error {
	return b.do(ctx, http.MethodGet, b.object(b.prefix+key), nil, func(content io.Reader) error { _, err := io.Copy(into, content); return err })
}

type listing struct {
	Contents    []struct{ Key string }
	IsTruncated bool
}

func (b *bucket) list(ctx context.Context, query url.Values) (page listing, err error) {
	query.Set("list-type", "2")
	err = b.do(ctx, http.MethodGet, "?"+query.Encode(), nil, func(content io.Reader) error { return xml.NewDecoder(content).Decode(&page) })
	return page, err
}

func (b *bucket) Delete(ctx context.Context, prefix string) error {
	for {
		page, err := b.list(ctx, url.Values{"prefix": {b.prefix + prefix}})
		if err != nil {
			return err
		}
		for _, object := range page.Contents {
			if err := b.do(ctx, http.MethodDelete, b.object(object.Key), nil, ignore); err != nil {
				return err
			}
		}
		if !page.IsTruncated || len(page.Contents) == 0 {
			return nil
		}
	}
}
