package db

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"os"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestCheckpointsCopyTheLogIntoTheDatabase(t *testing.T) {
	s := newStore(t)
	copied := func() bool {
		contents, err := os.ReadFile(s.path)
		testenv.Must(t, err)
		return bytes.Contains(contents, []byte("needle"))
	}
	testenv.Must(t, s.Write(t.Context(), "", noting("needle")))
	testenv.Equal(t, "copied by the commit", copied(), false)

	var logged bytes.Buffer
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- s.RunCheckpoints(ctx, slog.New(slog.NewTextHandler(&logged, nil))) }()
	testenv.Eventually(t, "the note reached the database file", copied)
	stop()
	testenv.Must(t, <-stopped)
	testenv.Equal(t, "log", logged.String(), "")
}

func TestLongLogStartsOverOnceNoReaderNeedsIt(t *testing.T) {
	s := newStore(t)
	checkpointer, err := connect(s.path, sqlite3.OPEN_READWRITE)
	testenv.Must(t, err)
	defer func() { testenv.Must(t, checkpointer.close()) }()
	testenv.Must(t, checkpointer.raw.Exec(`PRAGMA schema_version; PRAGMA busy_timeout = 0`))
	const limitPages = 100
	logIsEmpty := func() bool {
		info, err := os.Stat(s.path + "-wal")
		testenv.Must(t, err)
		return info.Size() == 0
	}

	testenv.Must(t, s.checkpoint(t.Context(), checkpointer.raw, limitPages))
	testenv.Equal(t, "a short log is emptied", logIsEmpty(), false)

	exec(t, s, `INSERT INTO notes VALUES (zeroblob(?))`, limitPages*4096)
	testenv.Must(t, s.Read(t.Context()).Query(`SELECT rowid FROM notes`).Each(func(Row) error {
		if err := s.checkpoint(t.Context(), checkpointer.raw, limitPages); !errors.Is(err, sqlite3.BUSY) {
			t.Errorf("under a reader: %v", err)
		}
		return s.Write(t.Context(), "", noting("the writer is free again"))
	}))
	testenv.Must(t, s.checkpoint(t.Context(), checkpointer.raw, limitPages))
	testenv.Equal(t, "a long log is emptied", logIsEmpty(), true)
	testenv.Equal(t, "notes", len(notes(t, s)), 2)
}
