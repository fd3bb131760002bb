package db

import (
	"errors"
	"sync"

	"github.com/ncruces/go-sqlite3"
)

// idleReaders hands out the connection that was used last, which has the schema parsed,
// the statements prepared and the pages cached. Another is opened only when two are wanted at once.
type idleReaders struct {
	mutex sync.Mutex
	conns []*conn
}

// take is nil if there is none.
func (r *idleReaders) take() (c *conn) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if last := len(r.conns) - 1; last >= 0 {
		c, r.conns = r.conns[last], r.conns[:last]
	}
	return c
}

func (r *idleReaders) put(c *conn) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.conns = append(r.conns, c)
}

func (r *idleReaders) close() (err error) {
	for c := r.take(); c != nil; c = r.take() {
		err = errors.Join(err, c.close())
	}
	return err
}

// connectReader's cache is filled only as it is used. At SQLite's 2 MB, one page of a list would push out the next one's indexes.
func connectReader(path string) (*conn, error) {
	c, err := connect(path, sqlite3.OPEN_READONLY)
	if err != nil {
		return nil, err
	}
	if err := c.raw.Exec(`PRAGMA cache_size = -32000`); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}
