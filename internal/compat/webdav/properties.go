package webdav

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/intake"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const everyProperty = `<propfind xmlns="DAV:"><prop>
	<resourcetype/><displayname/><getcontentlength/><getlastmodified/><getcontenttype/><getetag/><supportedlock/>
</prop></propfind>`

// findProperties names them all for a request that wants all, which the library would answer in a different order each time.
func findProperties(ctx context.Context, call *access.Call, sent intake.Sent) error {
	body, err := io.ReadAll(http.MaxBytesReader(call.Response, call.Request.Body, maxBodyBytes))
	if err != nil {
		return problem.New(http.StatusBadRequest, "The request was cut short, or is over 1 MB.")
	}
	var asked struct {
		All *struct{} `xml:"DAV: allprop"`
	}
	if len(bytes.TrimSpace(body)) == 0 || (xml.Unmarshal(body, &asked) == nil && asked.All != nil) {
		body = []byte(everyProperty)
	}
	call.Request.Body = io.NopCloser(bytes.NewReader(body))
	return byLibrary(ctx, call, sent)
}
