package resumable

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

var errCutShort = problem.New(http.StatusBadRequest, "The connection broke before all of it had arrived.")

// Body is for a file that comes in one piece. It ends the request if that falls silent, and with tooLarge if it runs past its room.
func Body(w http.ResponseWriter, r *http.Request, room int64, tooLarge error) io.Reader {
	return &patient{http.NewResponseController(w), r.Body, room, tooLarge}
}

type patient struct {
	socket   *http.ResponseController
	body     io.Reader
	room     int64
	tooLarge error
}

func (p *patient) Read(into []byte) (int, error) {
	_ = p.socket.SetReadDeadline(time.Now().Add(SilentFor)) // one that is not on a socket has none
	n, err := p.body.Read(into)
	if p.room -= int64(n); p.room < 0 {
		return 0, p.tooLarge
	} else if err != nil && !errors.Is(err, io.EOF) {
		return n, errCutShort
	}
	return n, err
}
