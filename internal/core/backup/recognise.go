package backup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// titleIDs name a title in all its editions, and editionIDs one edition of it.
func titleIDs() []format.IDType {
	return []format.IDType{
		format.WikidataID, format.IMDbID, format.TMDBID, format.TVDBID, format.TVmazeID, format.MusicBrainzReleaseGroup,
		format.OpenLibraryID, format.ComicVineID, format.YouTubeID, format.YouTubeChannelID,
	}
}

func editionIDs() []format.IDType {
	return []format.IDType{format.ISBN, format.ASIN, format.MusicBrainzReleaseID}
}

// waitingTitle is the key of waiting_titles.
type waitingTitle struct{ restore, id db.ID }

// sighting is what a waiting title has turned out to be.
type sighting struct {
	// id is zero while it has not been found.
	id db.ID
	// described is false for an id that the backup knew nothing of.
	described bool
	// work is the Work itself, or that of a file even if the file has not been found.
	work db.ID
	// sameCut is true of a Work that has a file which it had.
	sameCut bool
}

// recogniser finds waiting titles in the catalogue.
type recogniser struct {
	// byFileAlone is for a pass during a scan, when a title's own file may be about to turn up.
	byFileAlone bool
	seen        map[waitingTitle]sighting
	// sights has, for each import, the condition that whoever made it may see the Work w.
	sights map[db.ID]string
	// shelves is made when first needed.
	shelves shelves
}

// reach is the condition that a title's rows may go on the Work w.
func (rec *recogniser) reach(title waitingTitle, withheld bool) string {
	if withheld {
		return inVault
	}
	return `NOT ` + inVault + ` AND ` + cmp.Or(rec.sights[title.restore], "true")
}

func (rec *recogniser) find(read db.Reader, title waitingTitle) (s sighting, err error) {
	if s, known := rec.seen[title]; known {
		return s, nil
	}
	rec.seen[title] = s // ends a circle of parents
	var table string
	var withheld bool
	var r recognition
	described, err := read.Query(`SELECT table_name, is_withheld, recognition_json FROM waiting_titles WHERE restore_id = ? AND id = ?`, title.restore, title.id).
		Find(&table, &withheld, db.JSON(&r))
	switch {
	case !described || !recognisable(table):
	case table == works:
		s, err = rec.findWork(read, title, r, withheld)
	case table == files && len(r.Files) == 1:
		s, err = rec.findFile(read, title, r, withheld)
	case table == persons:
		_, err = read.Query(`
			WITH possible AS NOT MATERIALIZED (SELECT id, match_key FROM persons WHERE ?1 IS NULL OR wikidata_qid IS NULL)
			SELECT coalesce((SELECT id FROM persons WHERE wikidata_qid = ?1), (SELECT id FROM possible WHERE match_key = ?2), (
				SELECT min(id) FROM possible WHERE id IN (SELECT person_id FROM person_aliases WHERE match_key = ?2 AND alias_type = 'spelling') HAVING count(*) = 1))`,
			db.OrNull(r.IDs[string(format.WikidataID)]), r.Key).Find(&s.id)
	case table != files:
		_, err = read.Query(`SELECT id FROM `+table+` WHERE match_key = ?`, r.Key).Find(&s.id)
	}
	s.described = described
	rec.seen[title] = s
	return s, err
}

const inVault = `(+w.library_id IN (SELECT library_id FROM vault_libraries))`

// locate returns the file with the same contents, and the Work that the mark stood for in it. Of several copies it takes the likeliest.
func locate(read db.Reader, m fileMark, reach string, preferred db.ID) (file, work db.ID, extra bool, err error) {
	_, err = read.Query(`
		SELECT a.id, coalesce((SELECT work_id FROM media_asset_coverage WHERE asset_id = a.id AND position = ?4), iif(?4 > 1, NULL, w.id)), e.is_extra
		FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
		CROSS JOIN library_directories d ON d.id = a.directory_id
		WHERE a.sample_hash = ?1 AND a.file_size_bytes = ?2 AND +a.missing_since IS NULL AND coalesce(+a.fingerprint = ?3, true) AND `+reach+`
		ORDER BY w.id IS NOT ?8, w.library_id IS NOT ?5, (d.path <> ?6) + (a.file_name <> ?7), a.id`,
		m.Sample, m.Size, db.OrNull(m.SHA256), m.Stretch, m.Library, m.Directory, m.Name, preferred).Find(&file, &work, &extra)
	return file, work, extra, err
}

// atItsPlace is locate for a file whose bytes have changed. It returns the only one with the mark's path and length in its library.
func atItsPlace(read db.Reader, m fileMark, reach string, _ db.ID) (file, work db.ID, extra bool, err error) {
	_, err = read.Query(`
		SELECT a.id, coalesce((SELECT work_id FROM media_asset_coverage WHERE asset_id = a.id AND position = ?4), iif(?4 > 1, NULL, w.id)), e.is_extra
		FROM library_folders f CROSS JOIN library_directories d ON d.folder_id = f.id AND d.path = ?2
		CROSS JOIN media_assets a ON a.directory_id = d.id AND a.file_name = ?3 CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
		WHERE +w.library_id = ?1 AND +a.missing_since IS NULL AND abs(coalesce(a.duration_sec, 0) - ?5) < 0.5 AND coalesce(a.page_count, 0) = ?6 AND `+reach+`
		GROUP BY a.file_name HAVING count(*) = 1`, m.Library, m.Directory, m.Name, m.Stretch, m.Seconds, m.Pages).Find(&file, &work, &extra)
	return file, work, extra, err
}

// locator is locate or atItsPlace.
type locator func(read db.Reader, m fileMark, reach string, preferred db.ID) (file, work db.ID, extra bool, err error)

// retagged returns the file of a Work that is the same cut as the mark, though its bytes differ.
func retagged(read db.Reader, m fileMark, work db.ID) (file db.ID, err error) {
	_, err = read.Query(`
		SELECT a.id FROM work_owned_assets o CROSS JOIN media_assets a ON a.id = o.asset_id
		WHERE o.work_id = ?1 AND a.missing_since IS NULL AND a.part_order = ?2
			AND iif(?3 > 0, abs(a.duration_sec - ?3) < 0.5, a.file_name = ?4 AND coalesce(a.page_count, 0) = ?5)
		ORDER BY a.file_name <> ?4, a.id`, work, m.Part, m.Seconds, m.Name, m.Pages).Find(&file)
	return file, err
}

func (rec *recogniser) findFile(read db.Reader, title waitingTitle, r recognition, withheld bool) (s sighting, err error) {
	work, err := rec.find(read, waitingTitle{title.restore, r.Parent})
	if err != nil {
		return s, err
	}
	s.id, s.work, _, err = locate(read, r.Files[0], rec.reach(title, withheld), work.id)
	if s.id.IsZero() && err == nil && !rec.byFileAlone {
		s.work = work.id
		s.id, err = retagged(read, r.Files[0], work.id)
	}
	return s, err
}

func (rec *recogniser) findWork(read db.Reader, title waitingTitle, r recognition, withheld bool) (s sighting, err error) {
	reach := rec.reach(title, withheld)
	// One that a person placed was restored under its own id.
	_, err = read.Query(`SELECT id FROM works w WHERE id = ? AND ready_at IS NOT NULL AND `+reach, title.id).Find(&s.id)
	if err != nil {
		return s, err
	}
	byFiles, err := workOfFiles(read, locate, r, reach, s.id)
	s.id = cmp.Or(s.id, byFiles)
	s.sameCut = !s.id.IsZero() && s.id == byFiles
	switch {
	case err != nil || !s.id.IsZero() || rec.byFileAlone:
	case !r.Parent.IsZero():
		s.id, err = rec.findPart(read, title, r, reach)
	case !withheld:
		s.id, err = rec.findOnShelves(read, r, reach)
	}
	if s.id.IsZero() && err == nil && !rec.byFileAlone && !withheld {
		s.id, err = findInPlace(read, r, reach)
	}
	if s.work = s.id; !s.sameCut && !s.id.IsZero() && len(r.Files) > 0 && err == nil {
		var file db.ID
		file, err = retagged(read, r.Files[0], s.id)
		s.sameCut = !file.IsZero()
	}
	return s, err
}

// workOfFiles returns the Work that now holds most of a title's files, whatever it is called and however it is keyed.
func workOfFiles(read db.Reader, find locator, r recognition, reach string, preferred db.ID) (best db.ID, err error) {
	votes := map[db.ID]int{}
	for _, mark := range r.Files {
		_, id, extra, err := find(read, mark, reach, preferred)
		for r.Type.Container() && !id.IsZero() && err == nil {
			var work catalog.Entry
			if work, _, err = catalog.Get(read, id); work.Type == r.Type {
				break
			}
			id = work.ParentID
		}
		if err != nil {
			return best, err
		}
		if votes[id]++; !id.IsZero() && !extra && (best.IsZero() || votes[id] > votes[best]) {
			best = id
		}
	}
	return best, nil
}

// findPart goes by a Work's parent, and its place in that.
func (rec *recogniser) findPart(read db.Reader, title waitingTitle, r recognition, reach string) (db.ID, error) {
	parent, err := rec.find(read, waitingTitle{title.restore, r.Parent})
	if parent.id.IsZero() || err != nil {
		return db.ID{}, err
	}
	parts, err := db.Column[db.ID](read.Query(`
		SELECT id FROM works w WHERE parent_id = ?1 AND work_type = ?2 AND +ready_at IS NOT NULL AND `+reach+`
			AND iif(?3 IS NULL, match_key = ?5, position = ?3 AND coalesce(disc, 1) = ?4)`, parent.id, r.Type, r.Position, max(r.Disc, 1), r.Key))
	return sole(parts), err
}

func sole(ids []db.ID) db.ID {
	if len(ids) != 1 {
		return db.ID{}
	}
	return ids[0]
}

// handles lists the ways to look a top-level Work up, in tiers, the surest first.
func handles(t catalog.Type, key string, ids map[string]string) (tiers [4][]string) {
	for i, kinds := range [][]format.IDType{titleIDs(), editionIDs()} {
		for _, kind := range kinds {
			if value := ids[string(kind)]; value != "" {
				tiers[i] = append(tiers[i], string(t)+" "+string(kind)+" "+value)
			}
		}
	}
	tiers[2] = []string{string(t) + " key " + key}
	// An album's variant is only its folder, but a show's is its year.
	if stem, _, varies := strings.Cut(key, catalog.KeyVariant); varies && t != catalog.Show {
		tiers[3] = []string{string(t) + " stem " + stem}
	}
	return tiers
}

// findOnShelves takes the first tier that has a candidate, if it has exactly one.
func (rec *recogniser) findOnShelves(read db.Reader, r recognition, reach string) (db.ID, error) {
	if err := rec.shelves.list(read); err != nil {
		return db.ID{}, err
	}
	for _, tier := range handles(r.Type, r.Key, r.IDs) {
		var candidates []db.ID
		for _, handle := range tier {
			if slices.Contains(r.Shared, handle) {
				continue
			}
			for _, id := range rec.shelves[handle] {
				fits, err := mayBe(read, r, reach, id)
				if err != nil {
					return db.ID{}, err
				}
				if fits && !slices.Contains(candidates, id) {
					candidates = append(candidates, id)
				}
			}
		}
		if len(candidates) > 0 {
			return sole(candidates), nil
		}
	}
	return db.ID{}, nil
}

// mayBe reports whether a Work is within reach, and has no other title's identifier.
func mayBe(read db.Reader, r recognition, reach string, work db.ID) (bool, error) {
	var theirs map[string]string
	there, err := read.Query(`SELECT `+idsOfWork+` FROM works w WHERE id = ? AND `+reach, work).Find(db.JSON(&theirs))
	return there && !slices.ContainsFunc(titleIDs(), func(kind format.IDType) bool {
		a, b := r.IDs[string(kind)], theirs[string(kind)]
		return a != "" && b != "" && a != b
	}), err
}

// findInPlace goes by where a title's files lay. Write-back, or another tagger, changes their bytes and what they are called at one stroke.
func findInPlace(read db.Reader, r recognition, reach string) (db.ID, error) {
	work, err := workOfFiles(read, atItsPlace, r, reach, db.ID{})
	if work.IsZero() || err != nil {
		return db.ID{}, err
	}
	if fits, err := mayBe(read, r, reach, work); !fits {
		return db.ID{}, err
	}
	return work, nil
}

// shelves has the top-level Works outside the Vault, by each of their handles.
type shelves map[string][]db.ID

// list fills it, the first time.
func (s *shelves) list(read db.Reader) error {
	if *s != nil {
		return nil
	}
	*s = shelves{}
	return read.Query(`SELECT id, work_type, match_key, ` + idsOfWork + ` FROM works w WHERE parent_id IS NULL AND +ready_at IS NOT NULL AND NOT ` + inVault).
		Each(func(row db.Row) error {
			var work catalog.Entry
			var ids map[string]string
			err := row.Scan(&work.ID, &work.Type, &work.MatchKey, db.JSON(&ids))
			tiers := handles(work.Type, work.MatchKey, ids)
			for _, handle := range slices.Concat(tiers[:]...) {
				(*s)[handle] = append((*s)[handle], work.ID)
			}
			return err
		})
}
