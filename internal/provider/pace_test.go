package provider

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestRequestsAreSpaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pacer
		began, turns := time.Now(), make(chan time.Duration)
		for range 3 {
			go func() {
				testenv.Equal(t, "waiting", p.wait(t.Context(), time.Second, false), nil)
				turns <- time.Since(began)
			}()
		}
		testenv.Equal(t, "turns", []time.Duration{<-turns, <-turns, <-turns}, []time.Duration{0, time.Second, 2 * time.Second})

		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		testenv.Equal(t, "a wait cut short", p.wait(ctx, time.Second, false), context.DeadlineExceeded)

		time.Sleep(time.Minute)
		began = time.Now()
		testenv.Must(t, p.wait(t.Context(), time.Second, false))
		testenv.Equal(t, "the wait after a lull", time.Since(began), 0)
	})
}

func resting(err error) bool {
	failure, failed := errors.AsType[*Failure](err)
	return failed && failure.Resting
}

func TestRestsDoubleUntilTheServiceAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pacer
		for _, seconds := range []time.Duration{5, 10, 20, 40, 80, 160, 300, 300} {
			p.fail(&Failure{})
			time.Sleep(seconds*time.Second - time.Nanosecond)
			testenv.Equal(t, "resting just before the end", resting(p.wait(t.Context(), 0, false)), true)
			time.Sleep(time.Nanosecond)
			testenv.Equal(t, "waiting at the end", p.wait(t.Context(), 0, false), nil)
		}
		p.recover()
		failure := &Failure{}
		testenv.Equal(t, "failures in a row", p.fail(failure), 1)
		testenv.Equal(t, "the rest after recovering", time.Until(failure.RetryAt), firstRest)
	})
}

func TestOnlyOurOwnRestYieldsToATest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pacer
		p.fail(&Failure{})
		testenv.Equal(t, "testing after a failure", p.wait(t.Context(), 0, true), nil)
		p.fail(&Failure{throttled: true, wait: time.Hour})
		time.Sleep(59 * time.Minute)
		testenv.Equal(t, "resting when asked to", resting(p.wait(t.Context(), 0, true)), true)
	})
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := func(d time.Duration) string { return time.Now().Add(d).UTC().Format(http.TimeFormat) }
		for value, want := range map[string]time.Duration{
			"120": 2 * time.Minute, in(time.Hour): time.Hour, "": 0, "soon": 0, "999999999": longestRetryAfter, in(1000 * time.Hour): longestRetryAfter,
		} {
			testenv.Equal(t, value, retryAfter(http.Header{"Retry-After": {value}}), want)
		}
	})
}
