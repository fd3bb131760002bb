package taste

import (
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// AddRoutes adds More like this, For you and a person's taste.
func AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/works/{id}/similar", "list-similar", "List the titles that are most like this one"), listSimilar)
	access.Route(r, op("GET /api/v1/recommendations", "list-recommendations", "List titles that suit your taste"), listRecommendations)
	access.Route(r, op("GET /api/v1/taste", "get-taste", "Get what has been learned of your taste"), getTaste)
	access.Action(r, op("PATCH /api/v1/taste", "override-taste", "Add a genre, a mood or an era to your taste, or remove one"), overrideTaste)
}

// listSimilar has nothing to say of a title that opens but is on no shelf, such as one in the Vault.
func listSimilar(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	httpx.Paging
}) (page httpx.Page[Recommendation], err error) {
	if err := call.WithUnmatched().Read(ctx).Query(`SELECT id FROM works WHERE id = ?`, in.ID).Scan(new(db.ID)); err != nil {
		return page, err
	}
	all, err := Similar(call.Read(ctx), in.ID)
	return pageOf(in.Paging, all, err)
}

func listRecommendations(ctx context.Context, call *access.Call, in *httpx.Paging) (httpx.Page[Recommendation], error) {
	all, err := ForYou(ctx, call.Viewer, time.Now())
	return pageOf(*in, all, err)
}

func pageOf(paging httpx.Paging, all []Recommendation, err error) (httpx.Page[Recommendation], error) {
	if err != nil {
		return httpx.Page[Recommendation]{}, err
	}
	return httpx.PageOf(paging, all, func(r Recommendation) string { return r.Work.ID.String() })
}

func getTaste(ctx context.Context, call *access.Call, _ *struct{}) (Taste, error) {
	return summarise(ctx, call.Viewer, time.Now())
}

func overrideTaste(ctx context.Context, call *access.Call, in *struct{ Body TasteOverride }) error {
	return call.Write(ctx, func(tx *db.Tx) error { return in.Body.save(tx, call.Profile.ID) })
}
