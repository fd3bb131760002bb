package apptest

import (
	"maps"
	"net/http"

	"github.com/alcove-library/alcove/internal/feature/documents"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// LinkDocuments links a folder of documents into someone's space, and reads it. It returns the source.
func (a *Alcove) LinkDocuments(c *Client, folder string) db.ID {
	a.t.Helper()
	source := a.LinkSource(c.Profile, folder, "documents")
	a.ReadDocuments(source)
	return source
}

// ReadDocuments looks at one source, and reads the text that its documents have of their own.
func (a *Alcove) ReadDocuments(source db.ID) {
	a.t.Helper()
	_, err := a.View.Indexer.Index(a.t.Context(), source)
	Must(a.t, err)
	Must(a.t, a.Texts.Extract(a.t.Context()))
}

// FindDocuments lists them by a query string.
func (c *Client) FindDocuments(query string) []documents.Document {
	c.t.Helper()
	return Items[documents.Document](c, "view/documents?limit=500&"+query)
}

// ChangeDocuments sets the details of some.
func (c *Client) ChangeDocuments(change Body, some ...documents.Document) {
	c.t.Helper()
	c.Act(http.MethodPatch, "view/documents", ForDocuments(change, some...))
}

// ForDocuments adds their item_ids to a body.
func ForDocuments(body Body, some ...documents.Document) Body {
	ids := []db.ID{}
	for _, d := range some {
		ids = append(ids, d.ID)
	}
	whole := Body{"item_ids": ids}
	maps.Copy(whole, body)
	return whole
}
