package disk

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAShareThatHangsIsAskedOnceAndHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var gauge Gauge
		var asked atomic.Int32
		back := make(chan struct{})
		answers := func(path string) bool {
			_, err := gauge.ask(t.Context(), path, func(path string) (Space, error) {
				if path == "share" {
					asked.Add(1)
					<-back
				}
				return Space{}, nil
			})
			return err == nil
		}
		testenv.Equal(t, "while it hangs", []any{answers("share"), answers("share"), answers("data"), asked.Load()}, []any{false, false, true, int32(1)})
		close(back)
		synctest.Wait()
		testenv.Equal(t, "once it is back", answers("share"), true)
	})
}
