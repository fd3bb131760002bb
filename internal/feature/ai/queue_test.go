package ai

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// rehearse runs a script against a queue on a clock that moves only when all are waiting, and returns what happened when.
func rehearse(t *testing.T, script func(ask func(name string, r rank, takes time.Duration))) (told []string) {
	synctest.Test(t, func(t *testing.T) {
		q, began := &queue{quiet: 10 * time.Second}, time.Now()
		var asking sync.WaitGroup
		var mutex sync.Mutex
		tell := func(what string) {
			mutex.Lock()
			defer mutex.Unlock()
			told = append(told, fmt.Sprint(time.Since(began), " ", what))
		}
		script(func(name string, r rank, takes time.Duration) {
			asking.Go(func() {
				turn, leave, err := q.take(t.Context(), r)
				if err != nil {
					tell(name + ": " + err.Error())
					return
				}
				defer leave()
				tell(name)
				select {
				case <-time.After(takes):
				case <-turn.Done():
					tell(name + ": " + context.Cause(turn).Error())
				}
			})
			synctest.Wait()
		})
		asking.Wait()
	})
	return told
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestOneIsServedAtATimeByRank(t *testing.T) {
	expect(t, rehearse(t, func(ask func(string, rank, time.Duration)) {
		ask("first", background, time.Second)
		ask("plugin", fromPlugin, time.Second)
		ask("second", background, time.Second)
		ask("third", background, time.Second)
	}), "0s first", "1s second", "2s third", "3s plugin")

	expect(t, rehearse(t, func(ask func(string, rank, time.Duration)) {
		ask("arrival", ingestion, time.Second)
		ask("vibes", background, time.Second)
		ask("plugin", fromPlugin, time.Second)
		ask("another arrival", ingestion, time.Second)
		ask("search", person, time.Second)
	}), "0s arrival", "1s search", "2s another arrival", "3s plugin", "13s vibes")
}

func TestAPersonCancelsBackgroundAndPluginWork(t *testing.T) {
	for _, lesser := range []rank{background, fromPlugin} {
		expect(t, rehearse(t, func(ask func(string, rank, time.Duration)) {
			ask("lesser", lesser, time.Minute)
			ask("search", person, time.Second)
		}), "0s lesser", "0s lesser: a person needed the model", "0s search")
	}
}

func TestBackgroundWorkNeedsTenQuietSeconds(t *testing.T) {
	expect(t, rehearse(t, func(ask func(string, rank, time.Duration)) {
		ask("search", person, time.Second)
		ask("vibes", background, time.Second)
		time.Sleep(8 * time.Second)
		ask("search again", person, time.Second)
	}), "0s search", "8s search again", "19s vibes")
}

func TestOnlyAlcovesOwnWorkWaitsForEver(t *testing.T) {
	expect(t, rehearse(t, func(ask func(string, rank, time.Duration)) {
		ask("slow", ingestion, 5*time.Minute)
		ask("plugin", fromPlugin, time.Second)
		ask("arrival", ingestion, time.Second)
	}), "0s slow", "2m0s plugin: the model stayed busy", "5m0s arrival")

	told := rehearse(t, func(ask func(string, rank, time.Duration)) {
		for range mostPeople + 2 {
			ask("search", person, time.Second)
		}
	})
	expect(t, told[:3], "0s search", "0s search: the model stayed busy", "1s search")
}

func TestWhoeverHangsUpLosesTheirPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &queue{}
		_, leave, _ := q.take(t.Context(), ingestion)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, _, err := q.take(ctx, person); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		leave()
		if _, _, err := q.take(t.Context(), fromPlugin); err != nil {
			t.Errorf("the next in line got %v", err)
		}
	})
}
