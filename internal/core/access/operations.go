package access

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	maxBodyBytes = 1 << 20
	uploadWithin = 5 * time.Minute
)

// Operation describes a route of the API.
type Operation struct {
	// Route is the method and path: "GET /api/v1/home".
	Route   string
	ID      string
	Summary string
	Policy  Policy
	// Status is that of success, if it is not 200, or 204 for no reply.
	Status int
	// BodyBytes is the most that it takes, if that is not the usual limit.
	BodyBytes int64
	// ReadsFile is true if the body is a file, which the route reads for itself as it arrives.
	ReadsFile bool
}

// Operation describes a route that has this policy.
func (p Policy) Operation(route, id, summary string) Operation {
	return Operation{Route: route, ID: id, Summary: summary, Policy: p}
}

// Creating makes success a 201.
func (op Operation) Creating() Operation {
	op.Status = http.StatusCreated
	return op
}

// Taking sets how large a body may be.
func (op Operation) Taking(bytes int64) Operation {
	op.BodyBytes = bytes
	return op
}

// Receiving sets ReadsFile.
func (op Operation) Receiving() Operation {
	op.ReadsFile = true
	return op
}

// ByID is the input of a route that takes only an id.
type ByID struct {
	ID db.ID `path:"id"`
}

// DeleteFrom returns an Action that deletes a row of a scoped table, if the caller sees it.
func DeleteFrom(table string) func(context.Context, *Call, *ByID) error {
	return func(ctx context.Context, call *Call, in *ByID) error {
		return call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
			if tx.Exec(`DELETE FROM `+table+` WHERE id = (SELECT id FROM `+table+` WHERE id = ?)`, in.ID) == 0 {
				return problem.ErrNotFound
			}
			return nil
		})
	}
}

// Route adds an operation that replies with JSON.
func Route[In, Out any](r *Router, op Operation, handle func(context.Context, *Call, *In) (Out, error)) {
	type reply struct{ Body Out }
	huma.Register(r.api, r.declare(op), func(ctx context.Context, in *In) (*reply, error) {
		call := callOf(ctx)
		out, err := handle(ctx, call, in)
		if err != nil {
			return nil, httpx.Explain(r.log, call.Request, call.discreet(err))
		}
		return &reply{out}, nil
	})
}

// Action adds an operation that has nothing to reply.
func Action[In any](r *Router, op Operation, handle func(context.Context, *Call, *In) error) {
	huma.Register(r.api, r.declare(op), func(ctx context.Context, in *In) (*struct{}, error) {
		call := callOf(ctx)
		if err := handle(ctx, call, in); err != nil {
			return nil, httpx.Explain(r.log, call.Request, call.discreet(err))
		}
		return &struct{}{}, nil
	})
}

// Stream adds an operation that writes its own reply, of the given media type.
// It may return an error only before it has written.
func Stream[In any](r *Router, op Operation, mediaType string, handle func(context.Context, *Call, *In) error) {
	described := r.declare(op)
	described.Responses = map[string]*huma.Response{
		"200": {Description: "OK", Content: map[string]*huma.MediaType{mediaType: {}}},
	}
	huma.Register(r.api, described, func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(huma.Context) {
			call := callOf(ctx)
			if err := handle(ctx, call, in); err != nil {
				r.Refuse(call.Response, call.Request, call.discreet(err))
			}
		}}, nil
	})
}

func (r *Router) declare(op Operation) huma.Operation {
	r.policies[op.Route] = op.Policy
	method, path, _ := strings.Cut(op.Route, " ")
	described := huma.Operation{
		Method: method, Path: path, OperationID: op.ID, Summary: op.Summary,
		DefaultStatus: op.Status, MaxBodyBytes: cmp.Or(op.BodyBytes, maxBodyBytes),
	}
	if op.BodyBytes != 0 {
		described.BodyReadTimeout = uploadWithin
	}
	if op.ReadsFile {
		file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
		described.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": file}}
	}
	if op.Policy != Anyone {
		described.Security = []map[string][]string{{"key": {}}, {"session": {}}}
	}
	described.Description = op.Policy.description()
	if permission, _ := PermissionFor(op.Route, op.Policy); slices.Contains(AllPermissions(), permission) { // the router reports a fault
		described.Description = strings.TrimSpace(described.Description + " An app needs the `" + string(permission) + "` permission.")
	}
	return described
}

type describedAPI struct {
	huma.API
	// document is made on first use, when every route has been added.
	document func() ([]byte, error)
}

func newDescribedAPI(mux humago.Mux, version string) describedAPI {
	config := huma.DefaultConfig("Alcove", version)
	// huma's own pages would have no policy, and its docs page loads from another host.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.Transformers = []huma.Transformer{httpx.NameInvalidInput}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"key":     {Type: "http", Scheme: "bearer"},
		"session": {Type: "apiKey", In: "cookie", Name: sessionCookie},
	}
	api := humago.New(mux, config)
	return describedAPI{api, sync.OnceValues(func() ([]byte, error) {
		described, err := json.Marshal(api.OpenAPI())
		// Replies never have null for a list, and may gain fields in any release.
		return []byte(strings.NewReplacer(
			`["array","null"]`, `"array"`,
			`"additionalProperties":false,`, ``,
		).Replace(string(described))), err
	})}
}

// OpenAPI returns the description of every operation.
func (r *Router) OpenAPI() ([]byte, error) { return r.api.document() }

// ServeOpenAPI answers with that description.
func (r *Router) ServeOpenAPI(w http.ResponseWriter, request *http.Request) {
	document, err := r.OpenAPI()
	if err != nil {
		r.Refuse(w, request, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(document) // fails only if the caller has gone
}

// Notice is something that a feature would have the caller attend to.
type Notice struct {
	Key  string `json:"key" enum:"disk-full,disk-low,tasks-failing,plugins-held,secure-account,needs-review,contributions-waiting,import-waiting,missing-tools,untrusted-proxy"`
	Text string `json:"text"`
	// About names its causes. With none there is no notice; one that was dismissed returns for a new one.
	About []string `json:"-"`
}
