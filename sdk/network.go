package sdk

// HTTPRequest is a request to one of the plugin's declared hosts.
type HTTPRequest struct {
	// Method is GET if it is empty.
	Method string            `json:"method,omitempty"`
	URL    string            `json:"url"`
	Header map[string]string `json:"header,omitempty"`
	Body   []byte            `json:"body,omitempty"`
}

// HTTPResponse is a service's answer, whatever its status.
type HTTPResponse struct {
	Status int `json:"status"`
	// Header has names in the form Retry-After.
	Header map[string]string `json:"header,omitempty"`
	Body   []byte            `json:"body,omitempty"`
}

// Fetch sends a request, and follows redirects among the declared hosts. It needs NetworkHTTP, and a plugin that names
// any other host is stopped. The error's Cause is ServiceUnreachable or ServiceRefused if there is no answer to give.
func (h *Host) Fetch(request HTTPRequest) (HTTPResponse, error) {
	return ask[HTTPResponse](h, "network.fetch", request)
}

// Err returns nil for a status of success, and otherwise an error with the Cause that the status stands for.
func (r HTTPResponse) Err() error {
	cause := ServiceRefused
	switch {
	case r.Status/100 == 2:
		return nil
	case r.Status == 401:
		cause = KeyRejected
	case r.Status == 429:
		cause = ServiceRateLimited
	case r.Status == 408, r.Status/100 == 5:
		cause = ServiceUnreachable
	}
	return Fail(cause, "The service answered with HTTP %d.", r.Status)
}
