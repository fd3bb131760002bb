package db

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/ncruces/go-sqlite3"
)

const (
	checkpointEvery = 250 * time.Millisecond
	// restartPastPages is 64 MB of 4 KB pages.
	restartPastPages = 16_384
)

// RunCheckpoints copies the write-ahead log into the database until ctx ends,
// on a connection of its own, so that no one's commit has to do it.
func (s *Store) RunCheckpoints(ctx context.Context, log *slog.Logger) error {
	checkpointer, err := connect(s.path, sqlite3.OPEN_READWRITE)
	if err != nil {
		return err
	}
	defer checkpointer.close()
	// A connection finds the log on its first read. A slow reader must not make
	// a restart hold the writer up for long.
	if err := checkpointer.raw.Exec(`PRAGMA schema_version; PRAGMA busy_timeout = 200`); err != nil {
		return err
	}
	ticker := time.NewTicker(checkpointEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		err := s.checkpoint(ctx, checkpointer.raw, restartPastPages)
		if s.noteFailure(err); err != nil && ctx.Err() == nil && !IsFull(err) && !errors.Is(err, sqlite3.BUSY) {
			log.Warn("checkpoint failed", "error", err)
		}
	}
}

func (s *Store) checkpoint(ctx context.Context, checkpointer *sqlite3.Conn, restartPast int) error {
	pages, _, err := checkpointer.WALCheckpoint("main", sqlite3.CHECKPOINT_PASSIVE)
	if err != nil || pages < restartPast {
		return err
	}
	// Under steady writing the log never gets the pause that it needs to start over.
	writer, err := s.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer writer.Close()
	_, _, err = checkpointer.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE)
	return err
}
