package subsonic

import (
	"strings"

	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

func extensions() *answer {
	type extension struct {
		Name     string `json:"name" xml:"name,attr"`
		Versions []int  `json:"versions" xml:"versions"`
	}
	names := []string{"apiKeyAuthentication", "formPost", "indexBasedQueue", "playbackReport", "songLyrics", "topSongsByArtistId", "transcodeOffset"}
	return &answer{name: "openSubsonicExtensions", value: each(names, func(name string) extension { return extension{name, []int{1}} })}
}

func (*server) getLicense(*request) (*answer, error) {
	return answering("license", struct {
		Valid bool `json:"valid" xml:"valid,attr"`
	}{true}, nil)
}

func (*server) tokenInfo(r *request) (*answer, error) {
	return answering("tokenInfo", struct {
		Username string `json:"username" xml:"username,attr"`
	}{r.AppPassword.User}, nil)
}

// onlyOwn refuses a parameter that names someone else, whether or not they exist.
func (r *request) onlyOwn(name string) {
	if other := r.text(name); other != "" && !strings.EqualFold(strings.TrimSpace(other), r.AppPassword.User) {
		r.note(problem.Forbidden("An app is told only of its own user."))
	}
}

type user struct {
	Username            string `json:"username" xml:"username,attr"`
	ScrobblingEnabled   bool   `json:"scrobblingEnabled" xml:"scrobblingEnabled,attr"`
	AdminRole           bool   `json:"adminRole" xml:"adminRole,attr"`
	SettingsRole        bool   `json:"settingsRole" xml:"settingsRole,attr"`
	DownloadRole        bool   `json:"downloadRole" xml:"downloadRole,attr"`
	UploadRole          bool   `json:"uploadRole" xml:"uploadRole,attr"`
	PlaylistRole        bool   `json:"playlistRole" xml:"playlistRole,attr"`
	CoverArtRole        bool   `json:"coverArtRole" xml:"coverArtRole,attr"`
	CommentRole         bool   `json:"commentRole" xml:"commentRole,attr"`
	PodcastRole         bool   `json:"podcastRole" xml:"podcastRole,attr"`
	StreamRole          bool   `json:"streamRole" xml:"streamRole,attr"`
	JukeboxRole         bool   `json:"jukeboxRole" xml:"jukeboxRole,attr"`
	ShareRole           bool   `json:"shareRole" xml:"shareRole,attr"`
	VideoConversionRole bool   `json:"videoConversionRole" xml:"videoConversionRole,attr"`
	Folders             []int  `json:"folder" xml:"folder"`
}

func (*server) getUser(r *request) (*answer, error) {
	r.onlyOwn("username")
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	return answering("user", user{
		Username: r.AppPassword.User, ScrobblingEnabled: true, DownloadRole: true, PlaylistRole: true, StreamRole: true,
		CommentRole: true, // the protocol's name for the right to rate
		Folders:     each(shelf.Folders(), music.Folder.Number),
	}, nil)
}

// getScanStatus counts the caller's own tracks, since the scan's figures take in what they may not see.
func (s *server) getScanStatus(r *request) (*answer, error) {
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	count, err := shelf.CountTracks()
	return answering("scanStatus", struct {
		Scanning bool `json:"scanning" xml:"scanning,attr"`
		Count    int  `json:"count" xml:"count,attr"`
	}{s.Scanner.Status().Running, count}, err)
}
