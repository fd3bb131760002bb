package access

import (
	"context"
	"errors"
	"net/http"

	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Protocol is the way in which some other apps sign in, and are told no. Its routes
// take an app password and nothing else, so no browser's cookie can be borrowed for them.
type Protocol struct {
	// Proof reads the credential. An error goes to Refuse.
	Proof func(*http.Request) (AppProof, error)
	// Refuse answers a failure. cause is for telling one from another; only told may be shown.
	Refuse func(w http.ResponseWriter, r *http.Request, cause error, told problem.Problem)
}

// HandleProtocol adds a route with the policy OtherApps. handle may return an error only before it has written.
func (r *Router) HandleProtocol(pattern string, protocol Protocol, handle func(context.Context, *Call) error) {
	r.policies[pattern] = OtherApps
	r.mux.HandleFunc(pattern, func(w http.ResponseWriter, request *http.Request) {
		ctx := request.Context()
		var viewer *Viewer
		proof, err := protocol.Proof(request)
		if err == nil {
			viewer, err = r.resolveApp(ctx, proof, httpx.IngressOf(request), true)
		}
		if err == nil {
			defer viewer.cutOffIfNarrowed(ctx, w)()
			err = handle(ctx, &Call{viewer, request, w})
		}
		if err != nil {
			told := httpx.Explain(r.log, request, err)
			protocol.Refuse(w, request, err, problem.Problem{Status: told.Status, Sentence: told.Detail})
		}
	})
}

func (r *Router) resolveApp(ctx context.Context, proof AppProof, from httpx.Ingress, countsAsUse bool) (*Viewer, error) {
	granted, err := grantOfAppPassword(r.store.Read(ctx), r.key, proof, from)
	if err != nil {
		return nil, err
	}
	viewer, err := admit(ctx, r.store, granted, countsAsUse)
	if err != nil {
		return nil, err
	} else if !viewer.SignedIn() {
		return nil, ErrWrongAppPassword
	}
	viewer.again = func(ctx context.Context) (*Viewer, error) {
		now, err := r.resolveApp(ctx, proof, from, false)
		if errors.Is(err, ErrWrongAppPassword) {
			return viewerFor(ctx, r.store, grant{})
		}
		return now, err
	}
	return viewer, nil
}

// LetOtherSitesCall opens a Protocol's paths to the apps that run in a browser.
func (r *Router) LetOtherSitesCall(prefix string) { r.open = append(r.open, prefix) }
