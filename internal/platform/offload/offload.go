// Package offload lets other machines do heavy work, without ever depending on them.
//
// The server remains the only record of what is to be done. It offers a piece of work on a NATS
// JetStream queue, as a signature and nothing more. A worker claims it, reads its inputs and returns
// its result over HTTP. Whatever goes wrong on the way, the caller is told only that the work is
// not done, and does it itself with the same handler. So every verdict on a file is the server's.
package offload

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

// Terms is what the server and its workers know of a kind of work, apart from how to do it.
type Terms struct {
	// Name is part of a NATS subject.
	Name     string
	Programs []tools.Tool
	// Abilities, if set, lists what this machine has of the things that an Order may need.
	Abilities func(context.Context) []string
	// Awaited means that a person is waiting, so a worker is given seconds, and no second one is tried.
	Awaited bool
	// Seeks means that a worker is given each input as a URL, and fetches only what it reads.
	Seeks bool
}

// Kind is a kind of work. Its Request and Result travel as JSON.
type Kind[Request, Result any] struct {
	Terms
	// Run does it, on the server or a worker. It must not need the store.
	Run func(context.Context, Request, Job) (Result, error)
}

// Input is something that a job reads. One of its fields is set, and a worker
// is handed the same one as the server would be, unless the kind Seeks.
type Input struct {
	// File is not the job's to close.
	File *os.File
	// Open is for one of many files. The job closes what it opens.
	Open  func() (*os.File, error)
	Bytes []byte
	URL   string
}

// Job is what one run works with. The server sets only what its kind uses.
type Job struct {
	Inputs []Input
	// Out and Path are two ways to one output, for a result that is too large for JSON.
	Out  io.Writer
	Path string
	// Dir is for work in progress.
	Dir string
	// Reached is told how far the work has got, in units of the kind's own.
	Reached func(float64)
}

// Order is a piece of work that may leave the server.
type Order[Request, Result any] struct {
	Request Request
	Inputs  []Input
	// Needs are the Abilities that a worker must have.
	Needs []string
	// Output returns an empty place for the output of one attempt, which may take up to MostBytes.
	// Nothing is written there once the attempt has ended.
	Output    func() (io.Writer, error)
	MostBytes int64
	Reached   func(float64)
	// Check says why a worker's result, with its output, must not be kept.
	Check func(Result) error
}

// Handler is a Kind of any Request and Result.
type Handler interface {
	terms() Terms
	runJSON(ctx context.Context, request []byte, job Job) (result []byte, err error)
}

func (k Kind[Request, Result]) terms() Terms { return k.Terms }

func (k Kind[Request, Result]) runJSON(ctx context.Context, encoded []byte, job Job) (_ []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Alcove: %v", cause)
		}
	}()
	var request Request
	if err := decodeStrictly(encoded, &request); err != nil {
		return nil, err
	}
	result, err := k.Run(ctx, request, job)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// decodeStrictly tells apart two builds that have one version, as those from source do.
func decodeStrictly(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Offer has a worker do the work, if one is free now. Unless done is true, the caller must Run it.
// pool may be nil. Once Offer returns, no worker can read the inputs or send a result.
func (k Kind[Request, Result]) Offer(ctx context.Context, pool *Pool, order Order[Request, Result]) (result Result, done bool) {
	if !pool.HasRoom(k.Terms, order.Needs...) {
		return result, false
	}
	request, err := json.Marshal(order.Request)
	if err != nil { // as for a number that is not one
		return result, false
	}
	done = pool.offer(ctx, work{
		Terms: k.Terms, request: request, inputs: order.Inputs, needs: order.Needs,
		output: order.Output, mostBytes: order.MostBytes, reached: order.Reached,
		accept: func(encoded []byte) error {
			var returned Result
			err := decodeStrictly(encoded, &returned)
			if err == nil {
				err = order.Check(returned)
			}
			if err == nil {
				result = returned
			}
			return err
		},
	})
	return result, done
}
