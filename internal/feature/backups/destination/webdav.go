package destination

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
)

type webDAV struct {
	folder, user, password string
	client                 *http.Client
}

func newWebDAV(address Address, password string, transport http.RoundTripper) webDAV {
	// A redirect would take the backup somewhere that nobody chose.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return webDAV{address.URL + "/", address.User, password, &http.Client{Transport: transport, CheckRedirect: stay}}
}

// ask returns a reply that is a success, or has one of the other statuses.
func (w webDAV) ask(ctx context.Context, method, name string, adjust func(*http.Request), other ...int) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, w.folder+url.PathEscape(name), nil)
	if err != nil {
		return nil, err
	}
	if w.user != "" {
		request.SetBasicAuth(w.user, w.password)
	}
	if adjust != nil {
		adjust(request)
	}
	reply, err := w.client.Do(request)
	if err != nil {
		return nil, failed("The connection to the WebDAV server failed: %s.", reason(err))
	}
	status := reply.StatusCode
	if status/100 == 2 || slices.Contains(other, status) {
		return reply, nil
	}
	reply.Body.Close()
	switch {
	case status == http.StatusUnauthorized:
		return nil, failed("The WebDAV server did not accept the user name and password.")
	case status == http.StatusForbidden:
		return nil, failed("The WebDAV server does not let this user do that there.")
	case status == http.StatusNotFound, status == http.StatusConflict:
		return nil, failed("The WebDAV server has no such folder.")
	case status == http.StatusInsufficientStorage:
		return nil, failed("The WebDAV server has no room left.")
	case status == http.StatusRequestEntityTooLarge:
		return nil, failed("The WebDAV server, or a proxy before it, takes no file this large.")
	case status/100 == 3:
		return nil, failed("The WebDAV server has moved. Give the address that it leads to.")
	}
	return nil, failed("The WebDAV server answered %s with %d %s.", method, status, http.StatusText(status))
}

// tell is ask for a reply of which only the status matters.
func (w webDAV) tell(ctx context.Context, method, name string, adjust func(*http.Request), other ...int) (status int, err error) {
	reply, err := w.ask(ctx, method, name, adjust, other...)
	if err != nil {
		return 0, err
	}
	reply.Body.Close()
	return reply.StatusCode, nil
}

func (w webDAV) prepare(ctx context.Context) error {
	status, err := w.tell(ctx, "PROPFIND", "", func(r *http.Request) { r.Header.Set("Depth", "0") }, http.StatusNotFound)
	if status == http.StatusNotFound {
		_, err = w.tell(ctx, "MKCOL", "", nil)
	}
	return err
}

// put goes by way of another name, as many servers keep the half of a file that reached them.
func (w webDAV) put(ctx context.Context, name string, content *io.SectionReader) error {
	_, err := w.tell(ctx, http.MethodPut, name+Partial, func(r *http.Request) {
		r.Body, r.ContentLength = io.NopCloser(content), content.Size()
		r.Header.Set("Content-Type", "application/octet-stream")
	})
	if err == nil {
		_, err = w.tell(ctx, "MOVE", name+Partial, func(r *http.Request) {
			r.Header.Set("Destination", r.URL.ResolveReference(&url.URL{Path: name}).String())
			// Names are unique, so a file that is there is this one, sent by another address of the same
			// folder. A refusal would have Send clear that good copy away.
			r.Header.Set("Overwrite", "T")
		})
	}
	return err
}

func (w webDAV) open(ctx context.Context, name string) (io.ReadCloser, error) {
	reply, err := w.ask(ctx, http.MethodGet, name, func(r *http.Request) { r.Header.Set("Cache-Control", "no-cache") }, http.StatusNotFound)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode == http.StatusNotFound {
		reply.Body.Close()
		return nil, ErrGone
	}
	return reply.Body, nil
}

func (w webDAV) remove(ctx context.Context, name string) error {
	_, err := w.tell(ctx, http.MethodDelete, name, nil, http.StatusNotFound)
	if err == nil {
		_, err = w.tell(ctx, http.MethodDelete, name+Partial, nil, http.StatusNotFound)
	}
	return err
}
