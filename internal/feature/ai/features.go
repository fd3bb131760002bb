package ai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// The keys of the features, which are those of their tasks too.
const (
	nameCleaning        = "name_cleaning"
	typeGuessing        = "type_guessing"
	seriesOrder         = "series_order"
	vibeTags            = "vibe_tags"
	descriptionInsights = "description_insights"
	intentSearch        = "intent_search"
	pluginQuestions     = "plugins"
)

// feature is one use of the model, with its own switch.
type feature struct {
	key, name string
	// does is a sentence for an administrator, and sends says what the model is given.
	does, sends string
	rank        rank
	classifies  bool

	// The rest is for one that makes claims.

	fields   []metadata.Field
	schedule tasks.Schedule
	// worthAsking is a condition on a top-level Work, w, that has not been asked about.
	worthAsking string
	// pose returns nil if there is nothing to ask.
	pose func(db.Reader, title) (*question, error)
}

func features() []feature {
	return []feature{
		{
			key: nameCleaning, name: "Name cleaning", rank: ingestion, schedule: tasks.Every(time.Hour),
			does:   "Picks the title and the year out of an untidy file name, where nothing else names the title.",
			sends:  "the names of such files, and of the folders that they are in",
			fields: []metadata.Field{metadata.Title, metadata.Year}, worthAsking: untidilyNamed, pose: askName,
		},
		{
			key: typeGuessing, name: "Type guessing", rank: ingestion, classifies: true, schedule: tasks.Every(time.Hour),
			does:   "Says when a title seems to be on the wrong shelf, and what a puzzling file in the Import folder may be. It moves nothing.",
			sends:  "the names and lengths of such files, and the names of their folders",
			fields: []metadata.Field{metadata.LikelyType}, worthAsking: doubtfullyTyped, pose: askType,
		},
		{
			key: seriesOrder, name: "Series order", rank: background, schedule: tasks.Daily(3, 0),
			does:   "Numbers the titles of a Series that have no number.",
			sends:  "the name of such a Series, with the names, makers, years and numbers of its titles",
			fields: []metadata.Field{metadata.SeriesPosition}, worthAsking: unnumbered, pose: askOrder,
		},
		{
			key: vibeTags, name: "Vibe tags", rank: background, classifies: true, schedule: tasks.Daily(4, 0),
			does:   "Gives each title a few words for how it feels, such as cosy or tense. Search and recommendations use them.",
			sends:  "each title’s name, makers, year, genres and description",
			fields: []metadata.Field{metadata.Vibe}, worthAsking: described + ` OR ` + hasGenre, pose: askVibes,
		},
		{
			key: descriptionInsights, name: "Description insights", rank: background, schedule: tasks.Every(15 * time.Minute),
			does:   "Reads each description for a one-sentence summary, themes and content warnings. It passes over any that may be TMDB’s.",
			sends:  "each title’s name and description",
			fields: []metadata.Field{metadata.Summary, metadata.Themes, metadata.ContentWarnings}, worthAsking: described, pose: askInsights,
		},
		{
			key: intentSearch, name: "Search by intent", rank: person,
			does:  "Lets anyone search by describing what they feel like, such as “a short, funny film from the 80s”.",
			sends: "what someone has typed in Search, when they ask for that, and nothing of the library",
		},
		{
			key: pluginQuestions, name: "Plugins’ questions", rank: fromPlugin,
			does: fmt.Sprintf("Lets the plugins that were approved for Local AI ask it. Each gets %d questions or %d minutes an hour.",
				sdk.QuestionsPerHour, sdk.BusySecondsPerHour/60),
			sends: "whatever such a plugin writes, which may hold anything that it is allowed to read",
		},
	}
}

// featureCalled returns the zero feature for a key that is none's.
func featureCalled(key string) feature {
	for _, f := range features() {
		if f.key == key {
			return f
		}
	}
	return feature{}
}

// statement names the whole address, so that any change of it is asked about.
func (f feature) statement(serverURL string) approval.Statement {
	said := approval.Statement{Title: f.name, KindLabel: Name, Can: []string{"Send the model " + f.sends}, Notes: []string{
		"The model is at " + serverURL + ". Alcove cannot tell whether that server keeps what it is sent, or passes it on.",
		"Alcove sends it nothing of the Vault or of anyone’s photos and documents, and no text of TMDB’s. It stores no question.",
	}}
	if at, err := url.Parse(serverURL); err == nil {
		said.SendsTo = at.Host
	}
	if f.pose != nil {
		said.Can = append(said.Can, "Show its answers on titles, marked as guesses and never over what you have locked")
	}
	return said
}

// The states of a feature.
const (
	off           = "off"
	on            = "on"
	needsApproval = "needs_approval"
)

func (f feature) state(read db.Reader) (string, error) {
	var approved, serverURL string
	found, err := read.Query(`SELECT f.statement_hash, s.url FROM ai_features f, ai_server s WHERE f.feature_key = ?`, f.key).Find(&approved, &serverURL)
	switch {
	case !found:
		return off, err
	case approved != f.statement(serverURL).Hash():
		return needsApproval, nil
	}
	return on, nil
}

var errOff = errors.New("the feature is off")

// mustBeOn returns errOff unless it is.
func (f feature) mustBeOn(read db.Reader) error {
	if state, err := f.state(read); state != on {
		return cmp.Or(err, errOff)
	}
	return nil
}

// LocalAIFeature is one use of the model.
type LocalAIFeature struct {
	Key         string `json:"key" doc:"That of its scheduled task too, if it has one."`
	Name        string `json:"name"`
	Description string `json:"description"`
	State       string `json:"state" enum:"off,on,needs_approval" doc:"One that needs approval was on when the server's address changed, and does nothing meanwhile."`
	HasAsked    bool   `json:"has_asked" doc:"It has asked about titles, so it may have claims to take back."`
}

// LocalAISwitch turns a feature on or off.
type LocalAISwitch struct {
	Enabled bool `json:"enabled" doc:"Switching on starts its task. Switching off keeps what it has said."`
	approval.Answer
}

// FeatureKey is the input of a route about one feature.
type FeatureKey struct {
	Key string `path:"feature"`
}

func (a *AI) switchFeature(ctx context.Context, call *access.Call, in *struct {
	FeatureKey
	Body LocalAISwitch
}) error {
	f := featureCalled(in.Key)
	if f.key == "" {
		return problem.ErrNotFound
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		if !in.Body.Enabled {
			tx.Exec(`DELETE FROM ai_features WHERE feature_key = ?`, f.key)
			return nil
		}
		s, err := loadServer(tx)
		if err = cmp.Or(err, s.mustHaveModel(), call.RequireProof()); err != nil {
			return err
		}
		said := f.statement(s.url)
		if err := approval.Require(tx, approval.By(call.Viewer), approval.Item{Kind: approval.AIFeature, ID: f.key}, said, in.Body.Answer); err != nil {
			return err
		}
		if tx.Exec(`INSERT OR REPLACE INTO ai_features VALUES (?, ?)`, f.key, said.Hash()); f.pose == nil {
			return nil
		}
		return a.Tasks.RunNow(ctx, tx, f.key)
	})
}

// Arrived starts the features that deal with new files, if they are on.
func (a *AI) Arrived(ctx context.Context, tx *db.Tx) error {
	for _, f := range slices.DeleteFunc(features(), func(f feature) bool { return f.rank != ingestion }) {
		state, err := f.state(tx)
		if state == on {
			err = a.Tasks.RunNow(ctx, tx, f.key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
