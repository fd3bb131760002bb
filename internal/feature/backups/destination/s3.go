package destination

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"path"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// s3Tries is how often one request is made. The library's own ten would hide a dead server for minutes.
const s3Tries = 2

type bucket struct {
	client       minio.Core
	name, folder string
}

func newBucket(address Address, secretKey string, transport http.RoundTripper) (bucket, error) {
	at, err := url.Parse(address.URL)
	if err != nil {
		return bucket{}, err
	}
	// Static credentials only: the library's other providers look in the environment, and ask a cloud's metadata address.
	client, err := minio.New(at.Host, &minio.Options{
		Creds: credentials.NewStaticV4(address.User, secretKey, ""), Secure: at.Scheme == "https",
		Region: address.Region, Transport: transport, MaxRetries: s3Tries,
	})
	if err != nil {
		return bucket{}, problem.Invalid("That is not the address of an S3 server: %s.", reason(err))
	}
	return bucket{minio.Core{Client: client}, address.Bucket, address.Path}, nil
}

func (bucket) prepare(context.Context) error { return nil }

// put sends a digest, by which the server refuses a part that is not whole.
func (b bucket) put(ctx context.Context, name string, content *io.SectionReader) error {
	_, err := b.client.Client.PutObject(ctx, b.name, path.Join(b.folder, name), content, content.Size(), minio.PutObjectOptions{
		ContentType: "application/octet-stream", SendContentMd5: true, DisableContentSha256: true, NumThreads: 1,
	})
	return b.explain(err)
}

func (b bucket) open(ctx context.Context, name string) (io.ReadCloser, error) {
	content, _, _, err := b.client.GetObject(ctx, b.name, path.Join(b.folder, name), minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, ErrGone
	}
	return content, b.explain(err)
}

func (b bucket) remove(ctx context.Context, name string) error {
	key := path.Join(b.folder, name)
	err := b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{})
	if err == nil {
		_ = b.client.RemoveIncompleteUpload(ctx, b.name, key) // not every server or key can list them
	}
	return b.explain(err)
}

func (b bucket) explain(err error) error {
	if err == nil {
		return nil
	}
	switch refusal := minio.ToErrorResponse(err); refusal.Code {
	case "":
		return failed("The connection to the S3 server failed: %s.", reason(err))
	case minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch:
		return failed("The S3 server did not accept the access key and secret key.")
	case minio.NoSuchBucket:
		return failed("The S3 server has no bucket called %s.", b.name)
	case minio.AccessDenied:
		return failed("The S3 server does not let this key do that in the bucket %s.", b.name)
	default:
		return failed("The S3 server refused: %.200s", cmp.Or(refusal.Message, refusal.Code))
	}
}
