package db

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/platform/disk"
)

const (
	// reserveBytes is held in a file while there is room, and given up when there is none, so that
	// people can still sign in, the administrator can be told, and the server can start.
	reserveBytes = 8 << 20
	// fullBelow is so little that the next write may well fail.
	fullBelow = 1 << 20
)

// IsFull reports whether a change failed because the store's disk has no room.
func IsFull(err error) bool {
	cause, isOurs := errors.AsType[*sqlite3.Error](err)
	// The second is the log's index failing to grow, which does not always come with its cause.
	return errors.Is(err, sqlite3.FULL) || errors.Is(err, sqlite3.IOERR_SHMSIZE) || (isOurs && disk.IsFull(cause))
}

// FullSince returns when the store's disk filled up, or the zero time while it has room.
func (s *Store) FullSince() time.Time {
	if since := s.fullSince.Load(); since != nil {
		return *since
	}
	return time.Time{}
}

// Full reports whether the store's disk is full. What little room it has is then for people's own changes.
func (s *Store) Full() bool { return s.fullSince.Load() != nil }

func (s *Store) reservePath() string { return s.path + ".reserve" }

// noteFailure takes notice of an error that means that the disk is full. Only a
// process that calls LookForRoom would ever see it have room again.
func (s *Store) noteFailure(err error) {
	if err != nil && IsFull(err) && s.looksForRoom.Load() {
		s.becomeFull()
	}
}

func (s *Store) becomeFull() {
	s.fullSince.CompareAndSwap(nil, new(time.Now().UTC()))
	_ = os.Remove(s.reservePath()) // it may have gone already
}

// makeRoomToOpen comes first, since even to be read the store needs a small file beside it.
func (s *Store) makeRoomToOpen() {
	if disk.Lacks(filepath.Dir(s.path), fullBelow) {
		_ = os.Remove(s.reservePath()) // likewise
	}
}

// LookForRoom keeps the reserve, and finds out whether the disk has filled up or has room again. A server calls it often.
func (s *Store) LookForRoom() {
	s.looksForRoom.Store(true)
	dir := filepath.Dir(s.path)
	if reserve, err := os.Stat(s.reservePath()); err == nil && reserve.Size() == reserveBytes && !s.Full() {
		if disk.Lacks(dir, fullBelow) {
			s.becomeFull()
		}
		return
	}
	// The room that the reserve itself left proves nothing, and a quota shows only when it is met.
	proof := int64(reserveBytes)
	if s.Full() {
		proof *= 2
	}
	if disk.Lacks(dir, proof+2*fullBelow) || disk.IsFull(s.writeReserve(proof)) {
		s.becomeFull()
	} else {
		s.fullSince.Store(nil)
	}
}

// writeReserve writes noise, which no file system can compress.
func (s *Store) writeReserve(proof int64) error {
	reserve, err := os.OpenFile(s.reservePath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(reserve, rand.Reader, proof)
	return errors.Join(err, reserve.Truncate(reserveBytes), reserve.Close())
}
