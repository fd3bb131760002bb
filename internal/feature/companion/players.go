package companion

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/events"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	liveFor = 45 * time.Second
	keptFor = 24 * time.Hour
	// A command that has waited longer than this would only startle.
	commandsKeptFor = 30 * time.Second
	// followedFor is how long a companion counts as looking after it last said so.
	followedFor = 75 * time.Second
	// mostDevices bounds a profile's rows of either kind, and mostCommands those that wait for one device.
	mostDevices  = 50
	mostCommands = 20

	idle    = "idle"
	playing = "playing"
	paused  = "paused"
	reading = "reading"
)

// PlayerPlace is where in a title a device is, in the terms of its progress.
type PlayerPlace struct {
	FileID          *db.ID   `json:"file_id,omitempty" doc:"Names the edition; the first, when absent."`
	PositionSeconds *float64 `json:"position_seconds,omitempty" minimum:"0" maximum:"100000000"`
	CFI             *string  `json:"cfi,omitempty" maxLength:"4096" doc:"A range, for the text that is on screen."`
	Page            *int     `json:"page,omitempty" minimum:"1"`
	Percent         *float64 `json:"percent,omitempty" minimum:"0" maximum:"100"`
}

// Heartbeat is what a device says of itself: at any change, and at least every 45 seconds.
type Heartbeat struct {
	Name   string `json:"name,omitempty" maxLength:"80" doc:"Its browser and system, when absent."`
	State  string `json:"state" enum:"idle,playing,paused,ended,reading"`
	WorkID *db.ID `json:"work_id,omitempty" doc:"Unless it is idle. A title of the Vault is not found."`
	PlayerPlace
	HasNext bool `json:"has_next,omitempty" doc:"Whether the command next would do anything."`
}

// HeartbeatReply is what is wanted of a device.
type HeartbeatReply struct {
	Followed bool            `json:"followed" doc:"A companion is looking, and knows only what it is told: report every second or two."`
	Commands []PlayerCommand `json:"commands" doc:"In order. Each is given once. The event player.called says that one waits."`
}

// PlayerCommand is something for a device to do.
type PlayerCommand struct {
	Action string `json:"action" enum:"play,pause,seek,next,previous,open"`
	WorkID *db.ID `json:"work_id,omitempty" doc:"What to open."`
	PlayerPlace
}

// Player is a device that has reported lately.
type Player struct {
	ID    db.ID       `json:"id"`
	Name  string      `json:"name"`
	State string      `json:"state" enum:"idle,playing,paused,ended,reading"`
	Work  *shelf.Work `json:"work,omitempty"`
	PlayerPlace
	HasNext bool `json:"has_next"`
}

// players returns those that are live, or the one of them with that id.
func players(read db.Reader, only *db.ID) ([]Player, error) {
	var ids []db.ID
	all := []Player{}
	err := read.Query(`
		SELECT device_id, client, playback_state, work_id, asset_id, position_seconds, cfi, page, percent, has_next FROM player_device_states
		WHERE updated_at > ?1 AND device_id = coalesce(?2, device_id) ORDER BY playback_state = 'idle', client, device_id`,
		time.Now().Add(-liveFor), only).Each(func(row db.Row) error {
		var p Player
		var work db.ID
		err := row.Scan(&p.ID, &p.Name, &p.State, &work, &p.FileID, &p.PositionSeconds, &p.CFI, &p.Page, &p.Percent, &p.HasNext)
		all, ids = append(all, p), append(ids, work)
		return err
	})
	if err != nil {
		return nil, err
	}
	works, err := shelf.Works(read, slices.DeleteFunc(slices.Clone(ids), db.ID.IsZero))
	for i, id := range ids {
		if at := slices.IndexFunc(works, func(w shelf.Work) bool { return w.ID == id }); at >= 0 {
			all[i].Work = &works[at]
		}
	}
	return all, err
}

func livePlayer(read db.Reader, id db.ID) (Player, error) {
	found, err := players(read, &id)
	if len(found) == 0 {
		return Player{}, cmp.Or(err, problem.ErrNotFound)
	}
	return found[0], err
}

func listPlayers(ctx context.Context, call *access.Call, _ *struct{}) (page httpx.Page[Player], err error) {
	page.Items, err = players(call.Read(ctx), nil)
	return page, err
}

func (c Config) heartbeat(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id" doc:"Any that the device makes up, and keeps."`
	Body Heartbeat
}) (reply HeartbeatReply, err error) {
	beat, profile := in.Body, call.Profile.ID
	if (beat.State == idle) != (beat.WorkID == nil) || in.ID.IsZero() {
		return reply, problem.Invalid("A device needs an id, and names a title unless it is idle.")
	}
	if beat.State == idle {
		beat = Heartbeat{Name: beat.Name, State: idle}
	}
	err = call.WriteFleeting(ctx, func(tx *db.Tx) error {
		if beat.WorkID != nil {
			if err := c.noteTitle(ctx, tx, in.ID, beat); err != nil {
				return err
			}
		}
		beat.Name = cmp.Or(strings.TrimSpace(beat.Name), call.Player())
		if err := announce(tx, profile, in.ID, beat); err != nil {
			return err
		}
		tx.Exec(`
			INSERT INTO player_device_states VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
			ON CONFLICT DO UPDATE SET client = ?3, playback_state = ?4, work_id = ?5, asset_id = ?6, position_seconds = ?7,
				cfi = ?8, page = ?9, percent = ?10, has_next = ?11, updated_at = ?12`,
			profile, in.ID, beat.Name, beat.State, beat.WorkID, beat.FileID,
			beat.PositionSeconds, beat.CFI, beat.Page, beat.Percent, beat.HasNext, tx.Now)
		prune(tx, profile, "player_device_states", "device_id")
		reply.Commands, err = db.Collect(tx.Query(`SELECT command FROM player_device_commands WHERE device_id = ? AND created_at > ? ORDER BY id`,
			in.ID, tx.Now.Add(-commandsKeptFor)), func(c *PlayerCommand) []any { return []any{db.JSON(c)} })
		tx.Exec(`DELETE FROM player_device_commands WHERE profile_id = ? AND device_id = ?`, profile, in.ID)
		if err == nil {
			reply.Followed, err = isFollowed(tx, in.ID)
		}
		return err
	})
	return reply, err
}

func isFollowed(tx *db.Tx, device db.ID) (bool, error) {
	return tx.Query(`SELECT 1 FROM companion_sessions WHERE followed_device_id = ? AND updated_at > ?`, device, tx.Now.Add(-followedFor)).Exists()
}

// noteTitle checks a heartbeat's title and file, and hurries the index for a followed device that has moved on to them.
func (c Config) noteTitle(ctx context.Context, tx *db.Tx, device db.ID, beat Heartbeat) error {
	var owned, same bool
	err := tx.Query(`
		SELECT EXISTS (SELECT 1 FROM work_owned_assets WHERE work_id = ?1 AND asset_id = coalesce(?2, asset_id)),
			EXISTS (SELECT 1 FROM player_device_states WHERE device_id = ?3 AND work_id = ?1)
		FROM works WHERE id = ?1`, beat.WorkID, beat.FileID, device).Scan(&owned, &same)
	if err != nil || !owned {
		return cmp.Or(err, problem.Invalid("A device plays or reads a title that has files, and names only one of those."))
	}
	if followed, err := isFollowed(tx, device); same || !followed {
		return err
	}
	return c.RequestTitle(ctx, tx, *beat.WorkID)
}

// prune forgets a profile's devices that have long been silent, and the oldest of too many.
func prune(tx *db.Tx, profile db.ID, table, key string) {
	tx.Exec(`DELETE FROM `+table+` WHERE profile_id = ?1 AND (updated_at < ?2 OR `+key+` IN (
		SELECT `+key+` FROM main.`+table+` WHERE profile_id = ?1 ORDER BY updated_at DESC LIMIT -1 OFFSET ?3))`, profile, tx.Now.Add(-keptFor), mostDevices)
}

func closePlayer(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.WriteFleeting(ctx, func(tx *db.Tx) error {
		err := announce(tx, call.Profile.ID, in.ID, Heartbeat{State: idle})
		tx.Exec(`DELETE FROM player_device_states WHERE profile_id = ? AND device_id = ?`, call.Profile.ID, in.ID)
		return err
	})
}

// RemoteCommand is what one device asks of another.
type RemoteCommand struct {
	Action          string   `json:"action" enum:"play,pause,seek,next,previous,hand_over" doc:"In a book, next and previous turn the page."`
	PositionSeconds *float64 `json:"position_seconds,omitempty" minimum:"0" maximum:"100000000" doc:"Where to seek to."`
	To              *db.ID   `json:"to,omitempty" doc:"The device to hand over to, which opens the title at the same place while this one pauses."`
}

func command(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body RemoteCommand
}) error {
	asked := in.Body
	return call.WriteFleeting(ctx, func(tx *db.Tx) error {
		p, err := livePlayer(tx, in.ID)
		if err != nil {
			return err
		}
		if err := p.refusal(asked); err != nil {
			return err
		}
		if asked.Action != "hand_over" {
			send(tx, call.Profile.ID, p.ID, PlayerCommand{Action: asked.Action, PlayerPlace: PlayerPlace{PositionSeconds: asked.PositionSeconds}})
			return nil
		}
		if _, err := livePlayer(tx, *asked.To); err != nil {
			return problem.Conflict("Alcove is no longer open on that device.")
		}
		if p.State != reading {
			send(tx, call.Profile.ID, p.ID, PlayerCommand{Action: "pause"})
		}
		send(tx, call.Profile.ID, *asked.To, PlayerCommand{"open", &p.Work.ID, p.PlayerPlace})
		// Whoever was following the title goes on following it.
		tx.Exec(`UPDATE companion_sessions SET followed_device_id = ?3 WHERE profile_id = ?1 AND followed_device_id = ?2`,
			call.Profile.ID, p.ID, asked.To)
		return nil
	})
}

func (p Player) refusal(c RemoteCommand) error {
	switch {
	case (c.Action == "seek") != (c.PositionSeconds != nil), (c.Action == "hand_over") != (c.To != nil):
		return problem.Invalid("A seek takes a position, a hand-over takes a device, and nothing else takes either.")
	case c.To != nil && *c.To == p.ID:
		return problem.Invalid("A device cannot hand over to itself.")
	case p.Work == nil:
		return problem.Conflict("%s is not playing anything.", p.Name)
	case p.State == reading && slices.Contains([]string{"play", "pause", "seek"}, c.Action):
		return problem.Conflict("%s is showing a book, whose pages can only be turned.", p.Name)
	case c.Action == "next" && !p.HasNext:
		return problem.Conflict("Nothing comes next on %s.", p.Name)
	}
	return nil
}

func send(tx *db.Tx, profile, device db.ID, c PlayerCommand) {
	tx.Exec(`INSERT INTO player_device_commands VALUES (?, ?, ?, ?, ?)`, profile, device, db.NewID(), db.JSON(c), tx.Now)
	tx.Exec(`DELETE FROM player_device_commands WHERE profile_id = ?1 AND device_id = ?2 AND id IN (
		SELECT id FROM player_device_commands WHERE device_id = ?2 ORDER BY id DESC LIMIT -1 OFFSET ?3)`, profile, device, mostCommands)
	summon(tx, profile, device)
}

// summon has a device report now.
func summon(tx *db.Tx, profile, device db.ID) {
	events.Append(tx, "player.called", events.Subject{Type: "profile", ID: profile}, events.Audience{ProfileID: profile}, map[string]db.ID{"player_id": device})
}

func isVideo(t catalog.Type) bool {
	return t == catalog.Movie || t == catalog.Episode || t == catalog.Video
}
