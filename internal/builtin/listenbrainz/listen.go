package listenbrainz

import (
	"cmp"
	"strings"
	"time"

	"github.com/alcove-library/alcove/sdk"
)

// listen is one element of a submission's payload.
type listen struct {
	// ListenedAt is when the song began. What is playing now must have none.
	ListenedAt int64 `json:"listened_at,omitempty"`
	Track      track `json:"track_metadata"`
}

type track struct {
	Artist  string `json:"artist_name"`
	Title   string `json:"track_name"`
	Release string `json:"release_name,omitempty"`
	Info    info   `json:"additional_info"`
}

// info leaves out what is not known, as ListenBrainz asks.
type info struct {
	RecordingID    string `json:"recording_mbid,omitempty"`
	ReleaseID      string `json:"release_mbid,omitempty"`
	ReleaseGroupID string `json:"release_group_mbid,omitempty"`
	ISRC           string `json:"isrc,omitempty"`
	TrackNumber    int    `json:"tracknumber,omitempty"`
	DurationMs     int64  `json:"duration_ms,omitempty"`
	Client         string `json:"submission_client"`
	ClientVersion  string `json:"submission_client_version,omitempty"`
}

// listenOf also reports whether the song has the artist without which ListenBrainz would refuse it.
func listenOf(play sdk.Play, version string) (_ listen, named bool) {
	song, album := play.Work, cmp.Or(play.Parent, &sdk.WorkDetail{})
	id := func(name string) string { return cmp.Or(song.Identifiers[name], album.Identifiers[name]) }
	l := listen{Track: track{
		Artist: cmp.Or(strings.Join(song.Creators, ", "), strings.Join(album.Creators, ", ")), Title: song.Title, Release: album.Title,
		Info: info{
			RecordingID: song.Identifiers["musicbrainz_recording_id"], ISRC: song.Identifiers["isrc"],
			ReleaseID: id("musicbrainz_release_id"), ReleaseGroupID: id("musicbrainz_release_group_id"),
			DurationMs: int64(song.DurationSeconds * 1000), Client: "Alcove", ClientVersion: version,
		},
	}}
	if song.Position != nil {
		l.Track.Info.TrackNumber = int(*song.Position)
	}
	if !play.StartedAt.IsZero() {
		l.ListenedAt = play.StartedAt.Unix()
	}
	return l, l.Track.Artist != ""
}

func (l listen) end() time.Time {
	return time.Unix(l.ListenedAt, 0).Add(time.Duration(l.Track.Info.DurationMs) * time.Millisecond)
}
