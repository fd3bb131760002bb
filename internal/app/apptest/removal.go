package apptest

import (
	"net/http"

	"github.com/alcove-library/alcove/internal/feature/removal"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// DeleteTitle previews a deletion and confirms it, and returns the preview.
func (c *Client) DeleteTitle(work db.ID) removal.Deletion {
	c.t.Helper()
	path := "works/" + work.String() + "/deletion"
	plan := Get[removal.Deletion](c, path)
	Ask[removal.BinOperation](c, http.StatusOK, http.MethodPost, path, Body{"confirmation": plan.Confirmation})
	return plan
}
