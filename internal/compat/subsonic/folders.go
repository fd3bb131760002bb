package subsonic

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	directoryPrefix = "dir-"
	ignoredArticles = "The A An"
)

// DirectoryID spells out a folder's library and path, as a folder has no id of its own.
func DirectoryID(d music.Directory) string {
	return directoryPrefix + base64.RawURLEncoding.EncodeToString(append(d.Library[:], d.Path...))
}

func parseDirectory(text string) (d music.Directory, isDirectory bool) {
	encoded, isDirectory := strings.CutPrefix(text, directoryPrefix)
	decoded, _ := base64.RawURLEncoding.DecodeString(encoded) // a spoilt one names no library
	d.Path = strings.TrimPrefix(path.Clean("/"+string(decoded[copy(d.Library[:], decoded):])), "/")
	return d, isDirectory
}

func folderName(within string) string { return strings.ToValidUTF8(path.Base(within), "\uFFFD") }

func (*server) getMusicFolders(r *request) (*answer, error) {
	type folder struct {
		ID   int    `json:"id" xml:"id,attr"`
		Name string `json:"name" xml:"name,attr"`
	}
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	return answering("musicFolders", struct {
		Folders []folder `json:"musicFolder" xml:"musicFolder"`
	}{each(shelf.Folders(), func(f music.Folder) folder { return folder{f.Number(), f.Name} })}, nil)
}

type index struct {
	Name    string   `json:"name" xml:"name,attr"`
	Artists []artist `json:"artist" xml:"artist"`
}

// byInitial sorts them, and files under # whatever does not begin with a letter of an alphabet.
func byInitial(artists []artist) []index {
	type filed struct {
		initial, key string
		artist
	}
	all := each(artists, func(a artist) filed {
		key := fold.SortKey(a.Name)
		first, _ := utf8.DecodeRuneInString(key)
		if !unicode.IsLetter(first) || fold.Unspaced(first) {
			first = '#'
		}
		return filed{string(unicode.ToUpper(first)), key, a}
	})
	slices.SortFunc(all, func(a, b filed) int {
		return cmp.Or(cmp.Compare(a.initial, b.initial), cmp.Compare(a.key, b.key), cmp.Compare(a.ID, b.ID))
	})
	indexes := []index{}
	for _, one := range all {
		if len(indexes) == 0 || indexes[len(indexes)-1].Name != one.initial {
			indexes = append(indexes, index{Name: one.initial})
		}
		last := &indexes[len(indexes)-1]
		last.Artists = append(last.Artists, one.artist)
	}
	return indexes
}

// getIndexes always answers in full, whatever ifModifiedSince says: a removal, or a change of rights, has no date.
func (*server) getIndexes(r *request) (*answer, error) {
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	var folders []artist
	loose := []child{}
	for _, library := range shelf.Libraries() {
		paths, songs, err := shelf.Browse(music.Directory{Library: library})
		if err != nil {
			return nil, err
		}
		for _, within := range paths {
			id := DirectoryID(music.Directory{Library: library, Path: within})
			folders = append(folders, artist{named: named{id, folderName(within)}, CoverArt: id})
		}
		loose = append(loose, each(songs, songOf)...)
	}
	modified, err := shelf.LastArrival()
	return answering("indexes", struct {
		IgnoredArticles string  `json:"ignoredArticles" xml:"ignoredArticles,attr"`
		LastModified    int64   `json:"lastModified" xml:"lastModified,attr"`
		Indexes         []index `json:"index" xml:"index"`
		Children        []child `json:"child" xml:"child"`
	}{ignoredArticles, max(modified.UnixMilli(), 0), byInitial(folders), loose}, err)
}

type directory struct {
	named
	Parent string `json:"parent,omitempty" xml:"parent,attr,omitempty"`
	marks
	Children []child `json:"child" xml:"child"`
}

// getMusicDirectory also opens an album or an artist, since the older lists give those as folders.
func (*server) getMusicDirectory(r *request) (*answer, error) {
	id := r.id("id")
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	if d, isDirectory := parseDirectory(r.text("id")); isDirectory {
		return onDisk(shelf, d)
	}
	albums, err := shelf.Albums(id)
	if err != nil {
		return nil, err
	} else if len(albums) > 0 {
		a := albumOf(albums[0])
		songs, err := songsOfAlbum(shelf, id)
		return answering("directory", directory{a.named, a.ArtistID, a.marks, songs}, err)
	}
	a, err := music.One(shelf.Artists(id))
	if err == nil {
		albums, err = shelf.AlbumsBy(id)
	}
	return answering("directory", directory{nameOf(a.Credit), "", marksOf(a.Marks), each(albums, albumAsFolder)}, err)
}

func onDisk(shelf *music.Shelf, d music.Directory) (*answer, error) {
	paths, songs, err := shelf.Browse(d)
	files, failure := withBookmarks(shelf, songs)
	opened := directory{named: named{DirectoryID(d), folderName(d.Path)}}
	if above := path.Dir(d.Path); above != "." {
		opened.Parent = DirectoryID(music.Directory{Library: d.Library, Path: above})
	}
	opened.Children = append(each(paths, func(within string) child {
		id := DirectoryID(music.Directory{Library: d.Library, Path: within})
		return child{ID: id, IsDir: true, Title: folderName(within), credited: credited{CoverArt: id}}
	}), files...)
	for i := range opened.Children {
		opened.Children[i].Parent = opened.ID
	}
	return answering("directory", opened, cmp.Or(err, failure))
}
