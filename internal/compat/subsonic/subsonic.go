// Package subsonic speaks OpenSubsonic, for music apps. See docs/subsonic.md.
package subsonic

import (
	"context"
	"encoding/hex"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/stream"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	root         = "/rest/"
	maxBodyBytes = 1 << 20
)

// Config is what the protocol is answered with.
type Config struct {
	Version   string
	Streams   *stream.Streams
	Keeper    *personal.Keeper
	Converter *convert.Converter
	Scanner   *scan.Scanner
}

type server struct {
	Config
	players players
	known   knownPlaces
}

// method answers one call. With no answer the reply is a plain "ok", and with sent it has been written.
type method func(*server, *request) (*answer, error)

func methods() map[string]method {
	return map[string]method{
		"ping":          func(*server, *request) (*answer, error) { return nil, nil },
		"getLicense":    (*server).getLicense,
		"tokenInfo":     (*server).tokenInfo,
		"getUser":       (*server).getUser,
		"getScanStatus": (*server).getScanStatus,

		"getMusicFolders":   (*server).getMusicFolders,
		"getIndexes":        (*server).getIndexes,
		"getMusicDirectory": (*server).getMusicDirectory,
		"getGenres":         (*server).getGenres,
		"getArtists":        (*server).getArtists,
		"getArtist":         (*server).getArtist,
		"getAlbum":          (*server).getAlbum,
		"getSong":           (*server).getSong,
		"getArtistInfo":     (*server).getArtistInfo,
		"getArtistInfo2":    (*server).getArtistInfo,
		"getAlbumInfo":      (*server).getAlbumInfo,
		"getAlbumInfo2":     (*server).getAlbumInfo,

		"getAlbumList":     together((*server).getAlbumList),
		"getAlbumList2":    together((*server).getAlbumList),
		"getRandomSongs":   (*server).getRandomSongs,
		"getSongsByGenre":  (*server).getSongsByGenre,
		"getSimilarSongs":  (*server).getSimilarSongs,
		"getSimilarSongs2": (*server).getSimilarSongs,
		"getTopSongs":      (*server).getTopSongs,
		"getStarred":       (*server).getStarred,
		"getStarred2":      (*server).getStarred,
		"search2":          together((*server).search),
		"search3":          together((*server).search),

		"stream":            (*server).stream,
		"download":          (*server).download,
		"getCoverArt":       (*server).getCoverArt,
		"getLyrics":         (*server).getLyrics,
		"getLyricsBySongId": (*server).getLyricsBySongID,

		"getPlaylists":   (*server).getPlaylists,
		"getPlaylist":    (*server).getPlaylist,
		"createPlaylist": (*server).createPlaylist,
		"updatePlaylist": (*server).updatePlaylist,
		"deletePlaylist": (*server).deletePlaylist,

		"star":           (*server).star,
		"unstar":         (*server).star,
		"setRating":      (*server).setRating,
		"scrobble":       (*server).scrobble,
		"reportPlayback": (*server).reportPlayback,
		"getNowPlaying":  (*server).getNowPlaying,

		"getBookmarks":         (*server).getBookmarks,
		"createBookmark":       (*server).createBookmark,
		"deleteBookmark":       (*server).deleteBookmark,
		"getPlayQueue":         (*server).getPlayQueue,
		"getPlayQueueByIndex":  (*server).getPlayQueue,
		"savePlayQueue":        (*server).savePlayQueue,
		"savePlayQueueByIndex": (*server).savePlayQueue,
	}
}

// together suits a method that only reads, and reads the same rows twice: to choose them, and to describe them.
func together(m method) method {
	return func(s *server, r *request) (a *answer, err error) {
		err = r.ReadTogether(r.ctx, func(read db.Reader) error {
			r.read = read
			a, err = m(s, r)
			return err
		})
		return a, err
	}
}

// Methods names the calls that are answered to an app that has signed in.
func Methods() []string { return slices.Sorted(maps.Keys(methods())) }

func methodOf(path string) string { return strings.TrimSuffix(strings.TrimPrefix(path, root), ".view") }

// SendsMedia reports whether a path is answered with sound or a picture.
func SendsMedia(path string) bool {
	return strings.HasPrefix(path, root) && slices.Contains([]string{"stream", "download", "getCoverArt"}, methodOf(path))
}

// AddRoutes adds the protocol at /rest.
func AddRoutes(r *access.Router, config Config) {
	s, offered := &server{Config: config}, methods()
	r.LetOtherSitesCall(root)
	for _, verb := range []string{"GET ", "POST "} {
		r.HandleProtocol(verb+root+"{method...}", access.Protocol{Proof: proofOf, Refuse: s.refuse}, func(ctx context.Context, call *access.Call) error {
			asked := &request{Call: call, ctx: ctx, read: call.Read(ctx), method: methodOf(call.Request.URL.Path), form: call.Request.Form}
			handle, found := offered[asked.method]
			if !found {
				return notOffered(asked.method)
			}
			a, err := handle(s, asked)
			if err == nil && (a == nil || !a.sent) {
				s.reply(call.Response, call.Request, "ok", a)
			}
			return err
		})
		// The protocol has apps ask this before they know how to sign in.
		for _, suffix := range []string{"", ".view"} {
			r.Handle(verb+root+"getOpenSubsonicExtensions"+suffix, access.Anyone, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				_ = readForm(request) // all that it could give is the format
				s.reply(w, request, "ok", extensions())
			}))
		}
	}
}

func notOffered(name string) error {
	switch name {
	case "getUsers", "createUser", "updateUser", "deleteUser", "changePassword", "startScan":
		return problem.Forbidden("An app password never administers. Do that in Alcove itself.")
	case "search", "getVideos", "getVideoInfo", "getCaptions", "hls", "hls.m3u8", "getAvatar", "jukeboxControl",
		"getShares", "createShare", "updateShare", "deleteShare", "getChatMessages", "addChatMessage",
		"getPodcasts", "getNewestPodcasts", "getPodcastEpisode", "refreshPodcasts", "createPodcastChannel",
		"deletePodcastChannel", "deletePodcastEpisode", "downloadPodcastEpisode",
		"getInternetRadioStations", "createInternetRadioStation", "updateInternetRadioStation", "deleteInternetRadioStation",
		"getTranscodeDecision", "getTranscodeStream", "getSonicSimilarTracks", "findSonicPath":
		return fail(generic, "Alcove does not offer %s.", name)
	}
	return fail(notFound, "The protocol has no such call.")
}

func readForm(r *http.Request) error {
	// Apple's URL builder leaves a semicolon in a value as it is, which Go would refuse.
	r.URL.RawQuery = strings.ReplaceAll(r.URL.RawQuery, ";", "%3B")
	r.Body = http.MaxBytesReader(nil, r.Body, maxBodyBytes)
	if err := r.ParseForm(); err != nil {
		return fail(generic, "The parameters cannot be read. A request may have 10,000 of them, in 1 MB, each URL-encoded.")
	}
	return nil
}

func proofOf(r *http.Request) (proof access.AppProof, err error) {
	if err := readForm(r); err != nil {
		return proof, err
	}
	key, password := r.Form.Get("apiKey"), r.Form.Get("p")
	proof = access.AppProof{User: r.Form.Get("u"), Token: r.Form.Get("t"), Salt: r.Form.Get("s")}
	switch {
	case key != "" && (password != "" || proof != access.AppProof{}):
		return proof, fail(conflictingSignIn, "Send apiKey alone, with no u, p, t or s.")
	case key != "":
		return access.AppProof{Password: key}, nil
	case proof.User == "" || (password == "" && (proof.Token == "" || proof.Salt == "")):
		return proof, fail(missingParameter, "Sign in with u and p; with u, t and s; or with apiKey.")
	case proof.Token != "" && proof.Salt != "": // some older apps send the password too
		return proof, nil
	}
	if digits, encoded := strings.CutPrefix(password, "enc:"); encoded {
		decoded, _ := hex.DecodeString(digits) // what is not hex is a wrong password
		password = string(decoded)
	}
	return access.AppProof{User: proof.User, Password: password}, nil
}
