package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// Router is the only way to put a route on the server.
type Router struct {
	store    *db.Store
	key      *secrets.MachineKey
	log      *slog.Logger
	mux      *http.ServeMux
	policies map[string]Policy
	open     []string
	faults   []error
	api      describedAPI
}

// NewRouter returns a Router with no routes.
func NewRouter(store *db.Store, key *secrets.MachineKey, log *slog.Logger, version string) *Router {
	router := &Router{store: store, key: key, log: log, mux: http.NewServeMux(), policies: map[string]Policy{}}
	router.api = newDescribedAPI(guardedMux{router}, version)
	return router
}

// Handle adds a route that is not part of the described API, such as the web app.
func (r *Router) Handle(pattern string, policy Policy, handler http.Handler) {
	r.policies[pattern] = policy
	guardedMux{r}.HandleFunc(pattern, handler.ServeHTTP)
}

// Refuse answers with err as a problem.
func (r *Router) Refuse(w http.ResponseWriter, request *http.Request, err error) {
	httpx.WriteProblem(w, httpx.Explain(r.log, request, err))
}

// NoSuchRoute answers a request that only a catch-all pattern matches: 405 if
// its path has a route for another method, else 404.
func (r *Router) NoSuchRoute(w http.ResponseWriter, request *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		other := *request
		other.Method = method
		if _, pattern := r.mux.Handler(&other); pattern != "" && !strings.HasSuffix(pattern, "/") {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		r.Refuse(w, request, problem.ErrNotFound)
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	r.Refuse(w, request, problem.New(http.StatusMethodNotAllowed, "This route takes only %s.", strings.Join(allowed, " or ")))
}

// Routes returns each route's policy by its pattern, such as "GET /healthz".
func (r *Router) Routes() map[string]Policy { return r.policies }

// Handler returns the finished routes, or an error if one has no policy.
func (r *Router) Handler() (http.Handler, error) {
	if err := errors.Join(r.faults...); err != nil {
		return nil, err
	}
	return httpx.Protect(r.mux, r.open...), nil
}

// Call is one request to a route, with the Viewer that its credential resolved to.
type Call struct {
	*Viewer
	Request  *http.Request
	Response http.ResponseWriter
}

// Player names the caller's app or browser, as they would know it.
func (c *Call) Player() string { return cmp.Or(c.AppPassword.Label, httpx.BrowserOf(c.Request)) }

type callKey struct{}

func callOf(ctx context.Context) *Call { return ctx.Value(callKey{}).(*Call) }

// HandlerOf is for a route outside the described API that needs its Call.
func HandlerOf(handle func(context.Context, *Call)) http.Handler {
	return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { handle(r.Context(), callOf(r.Context())) })
}

// SwitchTo makes the rest of a call that has just signed someone in theirs.
func (c *Call) SwitchTo(ctx context.Context, session *http.Cookie) (err error) {
	http.SetCookie(c.Response, session)
	signedIn := c.Request.Clone(ctx)
	signedIn.Header.Del("Authorization")
	signedIn.Header.Del("Cookie")
	signedIn.AddCookie(session)
	c.Viewer, err = resolve(ctx, c.store, signedIn, false)
	return err
}

// guardedMux stands between every route and the mux, so none can skip its policy.
type guardedMux struct{ *Router }

func (g guardedMux) ServeHTTP(w http.ResponseWriter, r *http.Request) { g.mux.ServeHTTP(w, r) }

func (g guardedMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	policy := g.policies[pattern]
	if policy < Anyone || policy > Administrators {
		g.faults = append(g.faults, fmt.Errorf("the route %s declares no policy", pattern))
		return
	}
	permission, err := PermissionFor(pattern, policy)
	if err != nil {
		g.faults = append(g.faults, err)
		return
	}
	g.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		viewer, err := resolve(r.Context(), g.store, r, true)
		if err == nil {
			err = cmp.Or(policy.refusal(viewer), viewer.holdTo(permission))
		}
		switch {
		case errors.Is(err, errSignIn):
			w.Header().Set("WWW-Authenticate", "Bearer")
		case err != nil:
		case viewer.SignedIn() && !slices.Contains([]string{"", viewer.Profile.ID.String()}, r.Header.Get("Alcove-Profile")):
			err = problem.Conflict("This browser has switched to another profile. Reload the page.")
		case r.PathValue("id") != "" && new(db.ID).UnmarshalText([]byte(r.PathValue("id"))) != nil:
			err = problem.ErrNotFound
		}
		if err != nil {
			g.Refuse(w, r, err)
			return
		}
		if strings.HasPrefix(r.URL.Path, "/stream/") {
			defer viewer.cutOffIfNarrowed(r.Context(), w)()
		}
		handler(w, r.WithContext(context.WithValue(r.Context(), callKey{}, &Call{viewer, r, w})))
	})
}
