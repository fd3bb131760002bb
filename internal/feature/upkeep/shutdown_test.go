package upkeep_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/upkeep"
)

// serve runs a server until stop is called, which returns what waits for it to end.
func serve(t *testing.T, a *apptest.Alcove) (address string, stop func() (wait func())) {
	ports, err := app.Listen("127.0.0.1:0", "")
	apptest.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- a.Serve(ctx, ports, apptest.Brisk()) }()
	return ports.Main.Addr().String(), func() func() {
		cancel()
		return func() { apptest.Must(t, <-ended) }
	}
}

func TestAStopLetsARequestFinishAndATaskCarryOnNextTime(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	chore := tasks.Task{Key: "chore", Name: "Chore", Run: func(ctx context.Context) (tasks.Result, error) {
		<-ctx.Done()
		return tasks.Result{}, ctx.Err()
	}}
	a.Tasks.Add(chore)
	address, stop := serve(t, a)
	a.Act(http.MethodPost, "system/scheduled-tasks/chore/runs", nil)
	apptest.Eventually(t, "the task began", func() bool { return len(choreOutcomes(a)) == 1 })

	connection, err := net.Dial("tcp", address)
	apptest.Must(t, err)
	defer connection.Close()
	const body = `{"title": "Made in time"}`
	fmt.Fprintf(connection, "POST /api/v1/playlists HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"+
		"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", address, a.Key, len(body))
	replies := bufio.NewReader(connection)
	status := func() int {
		reply, err := http.ReadResponse(replies, nil)
		apptest.Must(t, err)
		defer reply.Body.Close()
		return reply.StatusCode
	}
	apptest.Equal(t, "the request is under way", status(), http.StatusContinue)
	wait := stop()
	fmt.Fprint(connection, body)
	apptest.Equal(t, "its answer", status(), http.StatusCreated)
	wait()
	apptest.Equal(t, "the task", choreOutcomes(a), []tasks.Outcome{tasks.Interrupted})

	a.Version = "next"
	a.Restart()
	chore.Run = func(context.Context) (tasks.Result, error) { return tasks.Result{}, nil }
	a.Tasks.Add(chore)
	_, stop = serve(t, a)
	apptest.Eventually(t, "the task was done", func() bool { return choreOutcomes(a)[0] == tasks.Succeeded })
	stop()()
	a.Change(a.Upkeep.Started) // and is killed
	a.Change(a.Upkeep.Started)
	var told []string
	for _, entry := range apptest.Items[upkeep.SystemActivity](a.Client, "system/activity?category=system") {
		told = append(told, fmt.Sprint(entry.Action, " ", strings.Contains(entry.Detail, "in place of test"), strings.Contains(entry.Detail, "not been stopped properly")))
	}
	apptest.Equal(t, "the log, with whether each tells of an upgrade and of a kill", told, []string{
		"ServerStarted false true", "ServerStarted false false", "ServerStopped false false",
		"ServerStarted true false", "ServerStopped false false", "ServerStarted false false",
	})
}
