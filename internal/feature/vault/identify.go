package vault

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/stashbox"
)

// VaultSearch is what to ask a server.
type VaultSearch struct { //nolint:revive // its name in the API
	Text string `json:"text,omitempty" maxLength:"200" doc:"When absent: the file's fingerprints if they may be sent, and its product code or title."`
}

// VaultCandidate is a record that a video may be.
type VaultCandidate struct { //nolint:revive // its name in the API
	RecordID      string   `json:"record_id"`
	Title         string   `json:"title"`
	Description   string   `json:"description"`
	ReleaseDate   string   `json:"release_date"`
	Code          string   `json:"code"`
	Seconds       float64  `json:"duration_seconds"`
	Studio        string   `json:"studio"`
	Performers    []string `json:"performers"`
	Tags          []string `json:"tags"`
	Cover         string   `json:"cover" doc:"A small copy as a data: address, so that the browser asks no other host and keeps nothing. May be empty."`
	ByFingerprint bool     `json:"by_fingerprint"`
}

// VaultCandidates is a server's answer, best first.
type VaultCandidates struct { //nolint:revive // its name in the API
	Items []VaultCandidate `json:"items"`
}

// inPerson is an inquiry that someone is waiting for, and so does not sit out a rest after a failure.
func (v *Vault) inPerson(ctx context.Context, inside *access.Viewer, id db.ID) (*inquiry, error) {
	q, err := v.inquire(ctx, inside, id)
	if err == nil {
		q.client.Line, q.printing.Line = q.client.Testing(), q.printing.Testing()
	}
	return q, err
}

func (v *Vault) searchMatch(ctx context.Context, inside *access.Viewer, in *struct {
	ID   db.ID `path:"id"`
	Body VaultSearch
}) (found VaultCandidates, err error) {
	q, err := v.inPerson(ctx, inside, in.ID)
	if err != nil {
		return found, err
	}
	var printed []stashbox.Scene
	text := strings.TrimSpace(in.Body.Text)
	if text == "" {
		// Nobody should wait for a whole file to be read, so the slow ones are sent only if a lookup has kept them.
		if _, err = q.fingerprints(ctx, true, stashbox.OSHash); err == nil {
			printed, err = q.byFingerprints(ctx, false, stashbox.OSHash, stashbox.MD5, stashbox.PHash)
		}
		if err != nil {
			return found, explain(err)
		}
	}
	searched, err := q.client.Search(ctx, cmp.Or(text, q.code(), q.own.One(metadata.Title), q.work.Title))
	if err != nil {
		return found, explain(err)
	}
	scenes := slices.Concat(printed, slices.DeleteFunc(searched, func(s stashbox.Scene) bool {
		return slices.ContainsFunc(printed, func(p stashbox.Scene) bool { return p.ID == s.ID })
	}))
	found.Items = make([]VaultCandidate, len(scenes))
	var fetching sync.WaitGroup
	for i, s := range scenes {
		found.Items[i] = VaultCandidate{
			RecordID: s.ID, Title: s.Title, Description: s.Details, ReleaseDate: s.Date, Code: s.Code, Seconds: s.Seconds, Studio: s.Studio.Name,
			Performers: append([]string{}, valuesOf(s)[performersField]...), Tags: append([]string{}, s.Tags...), ByFingerprint: i < len(printed),
		}
		fetching.Go(func() {
			if image := q.picture(ctx, s.CoverURL, artwork.Small); image != nil {
				found.Items[i].Cover = "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(image)
			}
		})
	}
	fetching.Wait()
	return found, nil
}

// VaultChoice is a record, and what to take from it.
type VaultChoice struct { //nolint:revive // its name in the API
	RecordID string  `json:"record_id" minLength:"1" maxLength:"100"`
	Fields   []Field `json:"fields" uniqueItems:"true" enum:"title,description,release_date,cover,studio,performers,tags" doc:"These replace what the title has, edits too. One that the record lacks is left alone."`
}

func (v *Vault) identify(ctx context.Context, inside *access.Viewer, in *struct {
	ID   db.ID `path:"id"`
	Body VaultChoice
}) error {
	q, err := v.inPerson(ctx, inside, in.ID)
	if err != nil {
		return err
	}
	scene, err := q.client.Get(ctx, in.Body.RecordID)
	if err != nil {
		return explain(err)
	}
	o, err := q.gather(ctx, scene, in.Body.Fields...)
	if err != nil {
		return err
	} else if o.cover == nil && scene.CoverURL != "" && slices.Contains(in.Body.Fields, coverField) {
		return problem.New(http.StatusBadGateway, "The cover could not be fetched, so nothing was changed. Try again, or leave the cover out.")
	}
	return change(ctx, inside, in.ID, func(tx *db.Tx, work *catalog.Entry) error {
		err := v.settle(tx, work, o.values)
		q.record(tx, o, byPerson, slices.Collect(maps.Keys(o.values)))
		note(tx, q.file, "identified", "Someone chose its record.")
		return err
	})
}
