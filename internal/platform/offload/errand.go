package offload

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"
)

// errand is a job as its worker has it.
type errand struct {
	server    client
	signature atomic.Pointer[string]
	reached   atomic.Uint64
	dir       string
}

// do runs a job that has been claimed, for as long as the server wants it.
func (s *shift) do(ctx context.Context, handler Handler, assigned assignment) {
	e, began := &errand{server: s.server}, time.Now()
	e.signature.Store(&assigned.Signature)
	wanted, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		e.keepInTouch(wanted)
	}()

	var outcome report
	var err error
	if e.dir, err = os.MkdirTemp(s.dir, "job-"); err == nil {
		defer os.RemoveAll(e.dir)
		outcome, err = e.run(wanted, handler, assigned)
	}
	log := s.Log.With("kind", handler.terms().Name, "after", time.Since(began).Round(time.Millisecond))
	if wanted.Err() != nil {
		log.Info("a job was given up, as the server no longer waits for it")
		return
	}
	if err != nil {
		outcome = report{Failure: err.Error()}
	}
	// The report itself ends wanted, perhaps before its answer has come.
	if err = cmp.Or(err, e.server.post(ctx, *e.signature.Load(), "/report", outcome, nil)); err != nil {
		log.Warn("a job failed, and is left to the server", "cause", err)
	} else {
		log.Debug("a job is done")
	}
}

func (e *errand) keepInTouch(ctx context.Context) {
	for {
		var renewed renewal
		if e.server.post(ctx, *e.signature.Load(), "/progress", progress{math.Float64frombits(e.reached.Load())}, &renewed) != nil {
			return
		}
		e.signature.Store(&renewed.Signature)
	}
}

func (e *errand) run(ctx context.Context, handler Handler, assigned assignment) (outcome report, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	output, err := os.Create(filepath.Join(e.dir, "output"))
	if err != nil {
		return outcome, err
	}
	defer output.Close()
	job := Job{Out: output, Path: output.Name(), Dir: e.dir, Reached: func(reached float64) {
		if !math.IsNaN(reached) && !math.IsInf(reached, 0) {
			e.reached.Store(math.Float64bits(reached))
		}
	}}
	for number, shape := range assigned.Inputs {
		var input Input
		switch {
		case handler.terms().Seeks:
			input.URL, err = e.relay(ctx, number, fail)
		case shape == asOpener:
			input.Open = func() (*os.File, error) { return e.download(ctx, number) }
		case shape == asBytes:
			err = e.fetch(ctx, number, func(body io.Reader) (err error) {
				input.Bytes, err = io.ReadAll(body)
				return err
			})
		default:
			if input.File, err = e.download(ctx, number); err == nil {
				defer input.File.Close()
			}
		}
		if err != nil {
			return outcome, err
		}
		job.Inputs = append(job.Inputs, input)
	}
	outcome.Result, err = handler.runJSON(ctx, assigned.Request, job)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return outcome, err
	}
	outcome.OutputSHA256, err = e.upload(ctx, output)
	return outcome, err
}

func (e *errand) ask(ctx context.Context, number int, byteRange string) (*http.Response, error) {
	return e.server.send(ctx, http.MethodGet, *e.signature.Load(), "/inputs/"+strconv.Itoa(number), byteRange, nil)
}

func (e *errand) fetch(ctx context.Context, number int, read func(io.Reader) error) error {
	response, err := e.ask(ctx, number, "")
	if err == nil {
		defer response.Body.Close()
		err = read(response.Body)
	}
	if err != nil {
		return fmt.Errorf("fetch the input: %w", err)
	}
	return nil
}

func (e *errand) download(ctx context.Context, number int) (*os.File, error) {
	file, err := os.CreateTemp(e.dir, "input-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // so that no kill leaves it behind; on Windows it goes with its folder
	err = e.fetch(ctx, number, func(body io.Reader) error {
		_, err := io.Copy(file, body)
		return err
	})
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// upload sends the output, if there is any, and returns its SHA-256.
func (e *errand) upload(ctx context.Context, output *os.File) ([]byte, error) {
	sum := sha256.New()
	size, err := io.Copy(sum, io.NewSectionReader(output, 0, math.MaxInt64))
	if err != nil || size == 0 {
		return sum.Sum(nil), err
	}
	response, err := e.server.send(ctx, http.MethodPut, *e.signature.Load(), "/output", "", io.NewSectionReader(output, 0, size))
	if err != nil {
		return nil, fmt.Errorf("send the output: %w", err)
	}
	return sum.Sum(nil), response.Body.Close()
}
