package subsonic

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/personal"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// silentFor is how long a player that should have reported again is still taken to be playing.
	silentFor = time.Minute
	// pausedFor is how long a pause lasts before the song is no longer listed.
	pausedFor = 30 * time.Minute
	// unknownLength stands in for that of a song whose file does not say.
	unknownLength = 3 * time.Minute
)

// player is what one app last said that it is playing.
type player struct {
	profile, song, sitting db.ID
	name, state            string
	seconds, rate, played  float64
	at, until              time.Time
	announced              progress.Playing
}

// players holds one for each app password. Nothing is lost with it: an app reports again at its next song.
type players struct {
	mutex sync.Mutex
	all   map[db.ID]player
}

// report records a state, and returns it with the time played in this sitting.
func (p *players) report(r *request, m music.Moment, state string, rate float64) player {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	at := time.Now()
	maps.DeleteFunc(p.all, func(_ db.ID, old player) bool { return at.After(old.until) })
	last := p.all[r.AppPassword.ID]
	now := player{r.Profile.ID, m.Song.ID, db.NewID(), r.Player(), state, m.Seconds, rate, 0, at, at.Add(pausedFor), last.announced}
	if last.song == now.song && last.state != "stopped" && state != "starting" {
		if now.sitting, now.played = last.sitting, last.played; last.state != "paused" { // a seek is not time played
			now.played += min(max(m.Seconds-last.seconds, 0)/last.rate, at.Sub(last.at).Seconds()+1)
		}
	}
	if state != "paused" {
		now.until = at.Add(time.Duration((lengthOf(m.Song)-m.Seconds)/rate*float64(time.Second)) + silentFor)
	}
	if p.all == nil {
		p.all = map[db.ID]player{}
	}
	p.all[r.AppPassword.ID] = now
	return now
}

func lengthOf(song music.Song) float64 { return cmp.Or(song.Seconds, unknownLength.Seconds()) }

func (p *players) of(profile db.ID) []player {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	found := slices.DeleteFunc(slices.Collect(maps.Values(p.all)), func(one player) bool { return one.profile != profile || time.Now().After(one.until) })
	slices.SortFunc(found, func(a, b player) int { return b.at.Compare(a.at) })
	return found
}

// scrobble passes over a song that has gone, unless all have: an app would send its backlog for ever.
func (s *server) scrobble(r *request) (*answer, error) {
	r.require("id")
	ids, submission := r.ids("id"), r.flag("submission", true)
	times := each(r.form["time"], func(text string) time.Time { return time.UnixMilli(int64(r.parseNumber("time", cmp.Or(text, "0")))) })
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	songs, err := shelf.Songs(ids...)
	if len(songs) == 0 {
		return nil, cmp.Or(err, problem.ErrNotFound)
	}
	for i, id := range ids {
		if len(songs) == 0 || songs[0].ID != id {
			continue
		}
		song, at := songs[0], time.Now()
		if songs = songs[1:]; i < len(times) && times[i].Year() > 1970 {
			at = times[i]
		}
		if !submission { // no later report will say that it has begun
			s.players.report(r, music.Moment{Song: song}, "starting", 1)
			s.players.report(r, music.Moment{Song: song}, "playing", 1)
			err = s.announce(r, progress.Playing{Work: song.WorkID, State: "playing"})
		} else {
			err = s.countPlay(r, song, at)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// countPlay leaves an audiobook alone: apps scrobble a few minutes into a file that may last for hours.
func (s *server) countPlay(r *request, song music.Song, at time.Time) error {
	if song.Audiobook {
		return nil
	}
	// A scrobble that is sent twice is the same sitting, even if the app's clock is ahead of ours.
	sitting := db.ID(uuid.NewSHA1(uuid.UUID(song.ID), fmt.Append(nil, at.UnixMicro())))
	age := min(max(time.Since(at), 0), 100*365*24*time.Hour)
	if age == 0 {
		at = time.Now()
	}
	_, err := s.Keeper.SavePlace(r.ctx, r.Call, song.WorkID, personal.PlaceReport{
		Report:  progress.Report{Percent: new(100.0), AgeSeconds: age.Seconds()},
		Sitting: &personal.Sitting{ID: sitting, PlayedSeconds: lengthOf(song), Began: at},
	})
	return err
}

func (s *server) reportPlayback(r *request) (*answer, error) {
	r.require("positionMs", "state")
	state, seconds, rate, quietly := r.text("state"), r.number("positionMs", 0)/1000, r.number("playbackRate", 1), r.flag("ignoreScrobble", false)
	if !slices.Contains([]string{"starting", "playing", "paused", "stopped"}, state) {
		r.note(fail(generic, "The state must be starting, playing, paused or stopped."))
	}
	_, song, err := r.song("mediaId")
	if err != nil {
		return nil, err
	}
	m := music.Moment{Song: song, Seconds: min(max(seconds, 0), cmp.Or(song.Seconds, 1e6))}
	now := s.players.report(r, m, state, min(max(rate, 0.1), 10))
	if state == "starting" {
		return nil, nil
	}
	err = s.announce(r, progress.Playing{Work: song.WorkID, State: state, PositionSeconds: m.Report().PositionSeconds})
	if err != nil || (quietly && !song.Audiobook) {
		return nil, err
	}
	return nil, s.follow(r, m, &personal.Sitting{ID: now.sitting, PlayedSeconds: now.played})
}

type nowPlaying struct {
	child
	Username   string  `json:"username" xml:"username,attr"`
	MinutesAgo int     `json:"minutesAgo" xml:"minutesAgo,attr"`
	PlayerID   int     `json:"playerId" xml:"playerId,attr"`
	PlayerName string  `json:"playerName" xml:"playerName,attr"`
	State      string  `json:"state" xml:"state,attr"`
	PositionMs int64   `json:"positionMs" xml:"positionMs,attr"`
	Rate       float64 `json:"playbackRate" xml:"playbackRate,attr"`
}

// getNowPlaying lists the caller's own apps and browsers, and nobody else's.
func (s *server) getNowPlaying(r *request) (*answer, error) {
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	all := s.players.of(r.Profile.ID)
	elsewhere, err := shelf.ListeningSince(time.Now().Add(-silentFor))
	for _, l := range elsewhere {
		if !slices.ContainsFunc(all, func(p player) bool { return p.name == l.Player }) {
			all = append(all, player{song: l.Song.ID, name: l.Player, state: "playing", seconds: l.Seconds, rate: 1, at: l.ReportedAt})
		}
	}
	songs, failure := shelf.Songs(each(all, func(p player) db.ID { return p.song })...)
	entries := []nowPlaying{}
	for _, p := range all {
		found := slices.IndexFunc(songs, func(song music.Song) bool { return song.ID == p.song })
		if found < 0 || p.state == "stopped" {
			continue
		}
		if p.state == "playing" {
			p.seconds = min(p.seconds+time.Since(p.at).Seconds()*p.rate, lengthOf(songs[found]))
		}
		entries = append(entries, nowPlaying{
			songOf(songs[found]), r.AppPassword.User, int(time.Since(p.at).Minutes()),
			int(crc32.ChecksumIEEE([]byte(p.name)) >> 1), p.name, p.state, milliseconds(p.seconds), p.rate,
		})
	}
	return answering("nowPlaying", struct {
		Entries []nowPlaying `json:"entry" xml:"entry"`
	}{entries}, cmp.Or(err, failure))
}
