package identify

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/coverart"
)

const alternativesAtMost = 6

// picturesOf lists an entry's artwork, and the Line on which to fetch it. An album's is at the Cover Art Archive.
func picturesOf(ctx context.Context, lines provider.Lines, match *find) (*provider.Line, provider.Pictures, error) {
	release, group := match.IDs[format.MusicBrainzReleaseID], match.IDs[format.MusicBrainzReleaseGroup]
	if archive := lines.To(coverart.ID); archive != nil && release+group != "" {
		pictures, err := coverart.Client{Line: archive}.Pictures(ctx, release, group)
		return archive, pictures, err
	}
	return match.from.line, provider.Pictures{Covers: []string{match.CoverURL}, Backdrops: []string{match.BackdropURL}}, nil
}

// fetchPictures fetches only what would be shown: a title's own cover and backdrop stay.
func (l *lookup) fetchPictures(ctx context.Context, match *find) error {
	if wanted, err := artwork.Wants(l.store.Read(ctx), l.work.ID, artwork.Cover); !wanted && match.BackdropURL == "" {
		return err
	}
	line, pictures, err := picturesOf(ctx, l.lines, match)
	return cmp.Or(err, l.fetchPicture(ctx, line, l.work.ID, artwork.Cover, cmp.Or(pictures.Covers...)),
		l.fetchPicture(ctx, line, l.work.ID, artwork.Backdrop, cmp.Or(pictures.Backdrops...)))
}

func (l *lookup) fetchPicture(ctx context.Context, line *provider.Line, id db.ID, slot artwork.Slot, address string) error {
	if wanted, err := artwork.Wants(l.store.Read(ctx), id, slot); !wanted || address == "" {
		return err
	}
	offer, usable, err := l.download(ctx, line, slot, address)
	if !usable {
		return err
	}
	return l.write(ctx, func(tx *db.Tx, _ *catalog.Entry) error {
		work, found, err := catalog.Get(tx, id)
		if !found {
			return err
		}
		return artwork.Add(tx, &work, offer)
	})
}

// download keeps a picture. One that is gone, is somewhere it should not be, or is no picture is passed over.
func (i *Identifier) download(ctx context.Context, line *provider.Line, slot artwork.Slot, address string) (offer artwork.Offer, usable bool, err error) {
	offer = artwork.Offer{Slot: slot, Source: artwork.Provider, ProviderID: line.ID, URL: address}
	encoded, err := line.Download(ctx, address)
	if err == nil {
		offer.Path, err = i.pictures.Keep(ctx, encoded)
	}
	if unusable(err) {
		i.log.Debug("a provider's picture was passed over", "provider", line.ID, "cause", err)
		return offer, false, nil
	}
	return offer, err == nil, err
}

func unusable(err error) bool {
	return slices.ContainsFunc([]error{provider.ErrAbsent, provider.ErrUntrusted, format.ErrDamaged, format.ErrOverLimit},
		func(sort error) bool { return errors.Is(err, sort) })
}

// coversAlike is only ever a bonus, so a cover that cannot be had is simply not alike.
func (l *lookup) coversAlike(ctx context.Context, f *find) bool {
	var cover db.ID
	owned, _ := l.store.Read(ctx).Query(`
		SELECT a.id FROM works w JOIN entity_assets a ON a.id = w.artwork_id WHERE w.id = ? AND a.source IN ('folder', 'embedded', 'upload')`, l.work.ID).Find(&cover)
	address := cmp.Or(f.ThumbnailURL, f.CoverURL)
	if !owned || address == "" {
		return false
	}
	theirs, err := f.from.line.Download(ctx, address)
	if err != nil {
		return false
	}
	ours, err := l.pictures.Get(ctx, access.Everything(l.store), cover, artwork.Small)
	return err == nil && ours.Permanent && l.pictures.Alike(ctx, ours.JPEG, theirs)
}

// FoundPictures is the outcome of asking for more artwork.
type FoundPictures struct {
	Added int `json:"added" doc:"How many the title had not been offered before."`
}

func (i *Identifier) findPictures(ctx context.Context, call *access.Call, in *access.ByID) (found FoundPictures, err error) {
	read := call.ListingUnmatched().Read(ctx)
	s, lines, err := i.open(ctx, call, in.ID)
	if err != nil {
		return found, err
	}
	j, err := loadJob(read, in.ID)
	from, on := catalogueCalled(lines, s.query.Kind, j.provider)
	if err != nil || !on {
		return found, cmp.Or(err, problem.Conflict("Match the title first, with a provider that is on."))
	}
	record, err := from.Get(ctx, s.query.Kind, j.key)
	if err != nil {
		return found, explain(err)
	}
	line, pictures, err := picturesOf(ctx, lines, &find{Record: record, from: from})
	if gallery, has := from.Catalogue.(provider.Gallery); has && err == nil {
		pictures, err = gallery.Pictures(ctx, s.query.Kind, j.key)
	}
	held, failure := artwork.Addresses(read, in.ID)
	if err = cmp.Or(err, failure); err != nil {
		return found, explain(err)
	}
	var offers []artwork.Offer
	for slot, addresses := range map[artwork.Slot][]string{artwork.Cover: pictures.Covers, artwork.Backdrop: pictures.Backdrops} {
		addresses = slices.DeleteFunc(addresses, func(address string) bool { return address == "" || slices.Contains(held, address) })
		for _, address := range addresses[:min(len(addresses), alternativesAtMost)] {
			offer, usable, err := i.download(ctx, line, slot, address)
			if err != nil {
				return found, explain(err)
			} else if usable {
				offers = append(offers, offer)
			}
		}
	}
	return FoundPictures{len(offers)}, curate(ctx, call, in.ID, func(tx *db.Tx, work *catalog.Entry) error { return artwork.Add(tx, work, offers...) })
}

// previewPath is where a browser gets a candidate's picture, since it may ask no other host.
func previewPath(source, address string) string {
	if address == "" {
		return ""
	}
	return "/stream/provider-pictures?" + url.Values{"provider": {source}, "address": {address}}.Encode()
}

func (i *Identifier) preview(ctx context.Context, call *access.Call, in *struct {
	Provider string `query:"provider"`
	Address  string `query:"address" maxLength:"2000" doc:"It must be on one of that provider's own hosts."`
}) error {
	lines, err := i.exchange.Open(ctx)
	line := lines.To(in.Provider)
	if line == nil {
		return cmp.Or(err, problem.ErrNotFound)
	}
	picture, err := line.Download(ctx, in.Address)
	if err == nil {
		picture, err = i.pictures.Thumbnail(ctx, picture)
	}
	if unusable(err) {
		return problem.ErrNotFound
	} else if err != nil {
		return explain(err)
	}
	httpx.Inert(call.Response.Header())
	call.Response.Header().Set("Content-Type", "image/jpeg")
	call.Response.Header().Set("Cache-Control", "private, max-age=86400")
	_, _ = call.Response.Write(picture) // fails only if the caller has gone
	return nil
}
