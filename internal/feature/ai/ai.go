// Package ai is Local AI: a language model that the household runs, asked one question at a time on behalf
// of features that each have a switch. What it says of a title enters the cascade as claims.
package ai

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

// Name is what its claims are credited to.
const Name = "Local AI"

// Config is what Local AI works with.
type Config struct {
	Store    *db.Store
	Key      *secrets.MachineKey
	Client   *chat.Client
	Resolver *metadata.Resolver
	Queue    *jobs.Queue
	Tasks    *tasks.Registry
	Log      *slog.Logger
	// Quiet is how long background work holds back after other work. It is ten seconds, when zero.
	Quiet time.Duration
	// Busy reports whether the machine has better things to do than background work.
	Busy func(context.Context) (bool, error)
	// Renamed queues what follows from a title's having another name.
	Renamed func(context.Context, *db.Tx) error
	// Search is the ordinary search. It finds titles of some types or, given none, people.
	Search func(ctx context.Context, call *access.Call, text string, types []catalog.Type) ([]db.ID, error)
}

// AI has the feature's routes, its tasks and its queue. It holds nothing open while no question is being asked.
type AI struct {
	Config
	turns queue
}

// New returns an AI, and registers its tasks and its job.
func New(c Config) *AI {
	a := &AI{Config: c, turns: queue{quiet: cmp.Or(c.Quiet, 10*time.Second)}}
	for _, f := range features() {
		if f.pose != nil {
			c.Tasks.Add(a.task(f))
		}
	}
	jobs.Handle(c.Queue, a.withdraw)
	return a
}

// AddRoutes adds the administrators' routes, and search by intent.
func (a *AI) AddRoutes(r *access.Router) {
	op := access.Administrators.Operation
	access.Route(r, op("GET /api/v1/local-ai", "get-local-ai", "Get Local AI's server and features"), a.get)
	access.Action(r, op("PUT /api/v1/local-ai/server", "set-local-ai-server", "Name the model and its server"), a.setServer)
	access.Action(r, op("DELETE /api/v1/local-ai/server", "forget-local-ai-server", "Forget the server, and switch every feature off"), forgetServer)
	access.Route(r, op("GET /api/v1/local-ai/models", "list-local-ai-models", "Ask the server which models it has"), a.listModels)
	access.Route(r, op("POST /api/v1/local-ai/test", "test-local-ai", "Ask the model a fixed question"), a.test)
	access.Action(r, op("PUT /api/v1/local-ai/features/{feature}", "switch-local-ai-feature", "Switch a feature on or off"), a.switchFeature)
	withdrawal := op("DELETE /api/v1/local-ai/features/{feature}/claims", "withdraw-local-ai-claims", "Take back all that a feature has said of titles")
	withdrawal.Status = http.StatusAccepted
	access.Action(r, withdrawal, a.requestWithdrawal)
	access.Route(r, op("GET /api/v1/local-ai/usage", "get-local-ai-usage", "Sum up the last 30 days' requests, by who made them"), getUsage)
	access.Route(r, op("GET /api/v1/local-ai/requests", "list-local-ai-requests", "List the requests, newest first"), listRequests)

	access.Route(r, access.SignedIn.Operation("GET /api/v1/search/intent", "search-by-intent", "Have Local AI read a wish, and find titles that fit it"), a.searchByIntent)
}
