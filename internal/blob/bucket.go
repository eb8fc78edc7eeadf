package blob

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
	"github.com/minio/minio-go/v7/pkg/signer"

	"github.com/webai-cli/webai/ledger"
)

const (
	reachTimeout    = 20 * time.Second
	transferTimeout = time.Hour
	attempts        = 5
)

type bucket struct {
	client       *minio.Client
	name, prefix string
}

func openBucket(ctx context.Context, where *url.URL) (Storage, error) {
	query := where.Query()
	for name := range query {
		if name != "region" && name != "endpoint" && name != "credentials" {
			return nil, invalid("it has no parameter %q", name)
		}
	}
	client, err := newClient(query)
	if err != nil {
		return nil, err
	}
	b := &bucket{client: client, name: where.Host, prefix: strings.TrimPrefix(strings.Trim(where.Path, "/")+"/", "/")}
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	for first := range client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix, Recursive: true, MaxKeys: 1}) {
		err = first.Err
		break
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, ledger.Fail(ledger.StoreWriteFailed, "the bucket of --artifacts cannot be reached: %w", err).Hint("Check its URL and credentials.")
	}
	return b, nil
}

func newClient(query url.Values) (*minio.Client, error) {
	region := cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), "us-east-1")
	endpoint, err := url.Parse(cmp.Or(query.Get("endpoint"), "https://s3."+region+".amazonaws.com"))
	if err != nil || (endpoint.Scheme != "http" && endpoint.Scheme != "https") || endpoint.Host == "" {
		return nil, invalid("its endpoint is not an http or https URL")
	}
	keys, err := chooseCredentials(query.Get("credentials"))
	if err != nil {
		return nil, err
	}
	// Every compatible server allows a bucket to be named in the path.
	options := &minio.Options{Creds: keys, Secure: endpoint.Scheme == "https", Region: region, BucketLookup: minio.BucketLookupPath, MaxRetries: attempts}
	options.Transport, err = minio.DefaultTransport(options.Secure)
	if err != nil {
		return nil, err
	}
	if path := strings.TrimRight(endpoint.Path, "/"); path != "" {
		options.Transport = underPath{path: path, options: *options}
	}
	client, err := minio.New(endpoint.Host, options)
	if err != nil {
		return nil, invalid("%w", err)
	}
	client.SetS3EnableDualstack(false) // It would swap AWS's host for one that a firewall may not allow.
	return client, nil
}

// chooseCredentials takes a role only on request, because finding one asks the cloud's metadata service.
func chooseCredentials(source string) (*credentials.Credentials, error) {
	id, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
	switch {
	case source == "role":
		return credentials.New(&credentials.IAM{Client: &http.Client{Timeout: reachTimeout}}), nil
	case source != "":
		return nil, invalid("credentials can only be role, not %q", source)
	case id == "" || secret == "":
		return nil, ledger.Fail(ledger.Invalid, "--artifacts: the bucket needs credentials").
			Hint("Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or add credentials=role to the URL to use this machine's role.")
	}
	return credentials.NewStaticV4(id, secret, os.Getenv("AWS_SESSION_TOKEN")), nil
}

// underPath reaches an endpoint that has a path, which minio-go cannot. The signature covers the path, so it signs again.
type underPath struct {
	path    string
	options minio.Options
}

func (u underPath) RoundTrip(request *http.Request) (*http.Response, error) {
	keys, err := u.options.Creds.GetWithContext(nil)
	if err != nil {
		return nil, err
	}
	moved := request.Clone(request.Context())
	moved.URL.Path = u.path + moved.URL.Path
	moved.URL.RawPath = s3utils.EncodePath(moved.URL.Path)
	return u.options.Transport.RoundTrip(signer.SignV4(*moved, keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken, u.options.Region))
}

// Put needs content that can be read twice, as a file can.
func (b *bucket) Put(ctx context.Context, key string, content io.Reader) error {
	file, ok := content.(io.ReadSeeker)
	if !ok {
		return errors.New("only a file can go to a bucket")
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	// The server checks each part against its MD5. Signed chunks would do as well, but not every server reads them.
	_, err = b.client.PutObject(ctx, b.name, b.prefix+key, file, size, minio.PutObjectOptions{SendContentMd5: true, DisableContentSha256: true})
	return err
}

func (b *bucket) Get(ctx context.Context, key string, into io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	content, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.prefix+key, minio.GetObjectOptions{})
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(into, content)
	return err
}

func (b *bucket) Delete(ctx context.Context, prefix string) error {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix + prefix, Recursive: true}) {
		if object.Err != nil {
			return object.Err
		}
		if err := b.client.RemoveObject(ctx, b.name, object.Key, minio.RemoveObjectOptions{}); err != nil {
			return err
		}
	}
	return ctx.Err() // A cancelled listing ends without an error.
}
