// Package movein brings people's plays, stars, playlists and places from the database of another server.
package movein

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Mover imports into a store. Its functions are those of the features whose tables it adds to.
type Mover struct {
	Store       *db.Store
	Plays       func(tx *db.Tx, profile, song db.ID, count int, last time.Time)
	Marks       func(tx *db.Tx, profile, work db.ID, liked time.Time, rating int)
	PersonMarks func(tx *db.Tx, profile, person db.ID, liked time.Time, rating int)
	Playlist    func(tx *db.Tx, owner, id db.ID, title, comment string, songs []db.ID, unresolved []string) (saved db.ID, changed bool, err error)
}

// Options say how to import.
type Options struct {
	// Users gives users of the other server a profile, by its name or id, or none if that is empty. The rest go to their namesakes.
	Users  map[string]string
	DryRun bool
}

// Import gives each profile what its users did on the other server. If it is cut short, another run does the rest.
func (m *Mover) Import(ctx context.Context, source *Source, options Options) (Report, error) {
	report := Report{Server: strings.ToLower(source.server), DryRun: options.DryRun, Users: []UserReport{}}
	moves, err := m.pair(ctx, source, options.Users)
	if err != nil {
		return report, err
	}
	err = m.Store.ReadApart(ctx, func(read db.Reader) error {
		x, err := newIndex(read, source.users)
		for _, one := range moves {
			if err != nil || one.profile.IsZero() {
				continue
			}
			if one.viewer, err = access.OnBehalfOf(ctx, m.Store, one.profile); err == nil {
				one.viewer = one.viewer.ListingUnmatched()
				err = one.plan(ctx, x)
			}
		}
		return err
	})
	for _, one := range moves {
		if err == nil && !one.profile.IsZero() {
			err = (&arrival{Mover: m, move: one, server: report.Server, dryRun: options.DryRun}).store(ctx)
		}
		report.Users = append(report.Users, one.report)
	}
	return report, err
}

// pair returns a move for each profile that someone maps to, and for each user who maps to none.
func (m *Mover) pair(ctx context.Context, source *Source, chosen map[string]string) (moves []*move, err error) {
	given, err := source.usersNamed(chosen)
	if err != nil {
		return nil, err
	}
	for _, u := range source.users {
		name, isGiven := given[u]
		if !isGiven {
			name = u.name
		}
		var member household.Member
		if name != "" {
			member, err = household.Named(m.Store.Read(ctx), name)
			if _, noSoleNamesake := errors.AsType[*problem.Problem](err); err != nil && (isGiven || !noSoleNamesake) {
				return nil, err
			}
		}
		at := slices.IndexFunc(moves, func(one *move) bool { return one.profile == member.ID })
		if at < 0 || member.ID.IsZero() {
			at, moves = len(moves), append(moves, &move{profile: member.ID, report: UserReport{Unmatched: []Unmatched{}}})
		}
		one := moves[at]
		one.users, one.report.Names = append(one.users, u), append(one.report.Names, u.name)
		if !member.ID.IsZero() {
			one.report.Profile = &member.Name
		}
	}
	return moves, nil
}

func (s *Source) usersNamed(chosen map[string]string) (map[*user]string, error) {
	given := map[*user]string{}
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		at := slices.IndexFunc(s.users, func(u *user) bool { return strings.EqualFold(u.name, name) })
		if at < 0 {
			var all []string
			for _, u := range s.users {
				all = append(all, fmt.Sprintf("%q", u.name))
			}
			return nil, fmt.Errorf("no user of that %s is called %q; it has %s", s.server, name, strings.Join(all, ", "))
		}
		given[s.users[at]] = chosen[name]
	}
	return given, nil
}
