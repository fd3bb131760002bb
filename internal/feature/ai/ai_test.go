package ai_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/feature/ai"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/provider/chat/chattest"
	"github.com/alcove-library/alcove/sdk"
)

// Every title, and every answer of the model's, is invented.
const blurb = "A keeper tends the last light on a cold coast, and takes in a stranger whom the winter storms have washed ashore with no name and no memory."

type house struct {
	*apptest.Alcove
	t     *testing.T
	model *chattest.Server
}

// newHouse has a model chosen, and every feature off.
func newHouse(t *testing.T, dialect chattest.Dialect, adjustments ...func(*app.Config)) house {
	t.Parallel()
	model := chattest.New(t, dialect)
	h := house{apptest.New(t, append(adjustments, func(c *app.Config) { c.Receivers, c.AIQuiet = model.Network(), time.Millisecond })...), t, model}
	h.Act(http.MethodPut, "local-ai/server", apptest.Body{"url": model.URL, "model": chattest.Model})
	return h
}

func (h house) switchTo(enabled bool, features ...string) {
	h.t.Helper()
	for _, feature := range features {
		h.Act(http.MethodPut, "local-ai/features/"+feature, apptest.Body{"enabled": enabled})
	}
	h.workOff()
}

// workOff runs what has been queued, and only that.
func (h house) workOff() {
	h.t.Helper()
	apptest.Must(h.t, h.Jobs().WorkOff(h.t.Context(), jobs.Scanning, jobs.AIArrivals, jobs.AIBackground, jobs.Upkeep))
}

func (h house) run(feature string) tasks.TaskRun {
	h.t.Helper()
	apptest.Later()
	h.Work() // background work waits for the scanning lane
	run, err := h.Tasks.Perform(h.t.Context(), feature)
	apptest.Must(h.t, err)
	return run
}

// asks runs a feature's task, and returns how many questions that put.
func (h house) asks(feature string) int {
	h.t.Helper()
	h.heard()
	h.run(feature)
	return len(h.model.Asked())
}

// heard returns, and forgets, all that the model has been told.
func (h house) heard() string {
	var all strings.Builder
	for _, request := range h.model.Asked() {
		fmt.Fprintln(&all, request.Text)
	}
	return all.String()
}

func (h house) outcomes(c *apptest.Client) []string {
	h.t.Helper()
	all := []string{}
	for _, r := range apptest.Items[ai.LocalAIRequest](c, "local-ai/requests") {
		all = append([]string{strings.TrimSpace(fmt.Sprint(r.Kind, " ", r.Key, " ", r.Outcome, " ", r.Message))}, all...)
	}
	return all
}

func (h house) writeBook(title string, facts format.Facts) {
	facts.Title = title
	h.Write("Books/"+title+".epub", apptest.Book(facts, nil))
}

const (
	cosy     = `{"vibes": ["cosy", "gentle", "cosy", "hopeful"]}`
	insights = `{"summary": "A keeper shelters\na stranger.", "themes": ["Memory", "the sea"], "warnings": ["death"]}`
)

// byForm answers each question by the first property of its schema that there is an answer for.
func byForm(answers map[string]string) func(chattest.Request) string {
	return func(r chattest.Request) string {
		for property, answer := range answers {
			if r.Properties[property] != nil {
				return answer
			}
		}
		return "{}"
	}
}

func TestSettingUp(t *testing.T) {
	h := newHouse(t, chattest.LlamaCpp)
	states := func() (all []string) {
		for _, f := range apptest.Get[ai.LocalAI](h.Client, "local-ai").Features {
			if f.State != "off" {
				all = append(all, f.Key+" "+f.State)
			}
		}
		return all
	}
	test := func() string {
		return apptest.Ask[ai.LocalAITest](h.Client, http.StatusOK, http.MethodPost, "local-ai/test", nil).Result
	}
	h.writeBook("The Last Light", format.Facts{Description: blurb})
	h.Scan()
	h.workOff()
	apptest.Equal(t, "at first", []any{states(), h.run("vibe_tags").Outcome, h.heard()}, []any{[]string(nil), tasks.Skipped, ""})

	h.model.RequireKey("open-sesame")
	apptest.Equal(t, "a test with no key", test(), "The model’s server did not accept the key. It said: Invalid API Key")
	h.model.Load(true)
	h.Refused(http.StatusBadGateway, "still loading", http.MethodGet, "local-ai/models", nil)
	h.model.Load(false)
	h.Act(http.MethodPut, "local-ai/server", apptest.Body{"url": h.model.URL, "key": "open-sesame"})
	apptest.Equal(t, "the models", apptest.Items[string](h.Client, "local-ai/models"), []string{chattest.Model})
	apptest.Equal(t, "the key is readable", strings.Contains(h.Strings(`SELECT sealed_key FROM ai_server`)[0], "sesame"), false)
	h.model.Say(`{"title": "The Lighthouse Keeper", "year": 1962}`)
	apptest.Equal(t, "a good test", test(), "The model answered, and kept to the form that it was given.")
	h.model.Say("Certainly!")
	apptest.Equal(t, "a bad one", test(), "The answer was dropped: it was not JSON.")

	on := apptest.Body{"enabled": true}
	said := h.Statement(http.MethodPut, "local-ai/features/vibe_tags", on)
	apptest.Equal(t, "until it is approved", []any{"http://" + said.SendsTo, states()}, []any{h.model.URL, []string(nil)})
	h.Act(http.MethodPut, "local-ai/features/vibe_tags", on)
	apptest.Equal(t, "once it is", states(), []string{"vibe_tags on"})

	h.heard()
	h.Act(http.MethodPut, "local-ai/server", apptest.Body{"url": "http://localhost:8080"})
	h.workOff()
	apptest.Equal(t, "at another address", []any{states(), h.heard(), *apptest.Get[ai.LocalAI](h.Client, "local-ai").Server},
		[]any{[]string{"vibe_tags needs_approval"}, "", ai.LocalAIServer{URL: "http://localhost:8080/v1", Model: chattest.Model, TimeoutSeconds: 60}})
	h.Refused(http.StatusForbidden, "localhost:8080", http.MethodPut, "local-ai/features/vibe_tags", on)

	h.Act(http.MethodDelete, "local-ai/server", nil)
	h.Refused(http.StatusConflict, "Choose a server", http.MethodPut, "local-ai/features/vibe_tags", on)
	h.Refused(http.StatusUnprocessableEntity, "should look like", http.MethodPut, "local-ai/server", apptest.Body{"url": "localhost:11434"})
}

func TestWhatGoesWrongIsRecordedAndCostsOnlyItself(t *testing.T) {
	h := newHouse(t, chattest.Ollama)
	for _, title := range []string{"Alder", "Birch", "Cedar"} {
		h.writeBook(title, format.Facts{Description: blurb})
	}
	h.Scan()
	h.model.Load(true)
	h.switchTo(true, "vibe_tags")
	run := h.run("vibe_tags")
	apptest.Equal(t, "while the server is away", []any{run.Outcome, run.Message}, []any{tasks.Failed, "The model’s server is busy, or is still loading the model."})
	shown := func() []int {
		failing, err := h.Tasks.Failing(h.Store.Read(t.Context()))
		apptest.Must(t, err)
		listed := apptest.Items[tasks.ScheduledTask](h.Client, "system/scheduled-tasks")
		return []int{len(slices.DeleteFunc(listed, func(task tasks.ScheduledTask) bool { return !strings.HasPrefix(task.Name, ai.Name) })), len(failing)}
	}
	apptest.Equal(t, "its tasks that are listed, and failing", shown(), []int{1, 1})
	h.switchTo(false, "vibe_tags")
	apptest.Equal(t, "those, once it is off", shown(), []int{0, 0})
	h.switchTo(true, "vibe_tags")

	h.model.Load(false)
	h.Exec(`DELETE FROM ai_usage_records`)
	h.model.Answer(func(r chattest.Request) string {
		if strings.Contains(r.Text, "Birch") {
			return `{"vibes": ["cosy", "woody", "calm"]}`
		}
		return cosy
	})
	run = h.run("vibe_tags")
	apptest.Equal(t, "the run, which counts no title", []any{run.Outcome, run.Message, run.ItemsProcessed}, []any{tasks.Succeeded, "It has been through the library.", 0})
	apptest.Equal(t, "the vibes", []int{len(h.Find("book", "Birch").Vibes), len(h.Find("book", "Cedar").Vibes)}, []int{0, 3})
	apptest.Equal(t, "the next run", h.asks("vibe_tags"), 0)

	h.Act(http.MethodPut, "local-ai/server", apptest.Body{"url": h.model.URL})
	h.Exec(`UPDATE ai_server SET timeout_ms = 20`)
	h.model.Answer(func(r chattest.Request) string {
		<-r.Context.Done()
		return cosy
	})
	h.run("vibe_tags")
	apptest.Equal(t, "the records", h.outcomes(h.Client), []string{
		"library_background vibe_tags succeeded",
		"library_background vibe_tags failed The answer was dropped: it had a word that was not on offer.",
		"library_background vibe_tags succeeded",
		"library_background vibe_tags timed_out The model did not answer in time.",
	})
	usage := apptest.Items[ai.LocalAIUsage](h.Client, "local-ai/usage")
	apptest.Equal(t, "the usage", []any{len(usage), usage[0].Name, usage[0].Requests, usage[0].Succeeded}, []any{1, "Vibe tags", 4, 2})

	h.Limit(h.Client, 12, true)
	apptest.Equal(t, "what an administrator with a limit sees", h.outcomes(h.Client), []string{})
	h.Exec(`UPDATE ai_usage_records SET started_at = '2001' || substr(started_at, 5) WHERE outcome = 'succeeded'`)
	h.run("prune_records")
	apptest.Equal(t, "after 90 days", h.Strings(`SELECT outcome FROM ai_usage_records ORDER BY id`), []string{"failed", "timed_out"})
}

func TestAPersonGoesBeforeBackgroundWorkWhichThenCarriesOn(t *testing.T) {
	h := newHouse(t, chattest.LlamaCpp)
	h.writeBook("Alder", format.Facts{Description: blurb})
	h.Scan()
	h.Act(http.MethodPut, "local-ai/features/vibe_tags", apptest.Body{"enabled": true})
	thinking, done := make(chan struct{}), make(chan struct{})
	h.model.Answer(func(r chattest.Request) string {
		h.model.Answer(byForm(map[string]string{"vibes": cosy, "year": `{"title": "Keeper", "year": 0}`}))
		close(thinking)
		<-r.Context.Done()
		return cosy
	})
	go func() {
		defer close(done)
		if _, err := h.Tasks.Perform(t.Context(), "vibe_tags"); err != nil {
			t.Error(err)
		}
	}()
	<-thinking
	h.Expect(http.StatusOK, http.MethodPost, "/api/v1/local-ai/test", nil)
	<-done
	apptest.Equal(t, "the records", h.outcomes(h.Client), []string{
		"library_background vibe_tags cancelled It gave way to a person.", "person test succeeded", "library_background vibe_tags succeeded",
	})
}

func TestAPluginAsksWithinItsAllowance(t *testing.T) {
	const id = "alcove.curious"
	question, times := sdk.Question{Instructions: "Is it wet?", Text: "The sea", Schema: json.RawMessage(
		`{"type": "object", "properties": {"wet": {"type": "boolean"}}, "required": ["wet"]}`)}, 1
	var got string
	h := newHouse(t, chattest.Ollama, apptest.WithPlugins(sdk.Plugin{
		Manifest: sdk.Manifest{ID: id, Permissions: []sdk.Permission{sdk.AIInfer}},
		Health: func(host *sdk.Host) error {
			for range times {
				var answer struct{ Wet bool }
				if err := host.Infer(question, &answer); err == nil {
					got = fmt.Sprint(answer.Wet)
				} else if got = string(sdk.CauseOf(err)); got == "" {
					got = err.Error()
				}
			}
			return nil
		},
	}))
	h.StartPlugin(id)
	expect := func(when, want string) {
		t.Helper()
		apptest.Must(t, h.Plugins.Invoke(t.Context(), id, plugin.Run{Hook: "health"}, nil))
		apptest.Equal(t, when, got, want)
	}
	expect("while the switch is off", "local_ai_off")
	h.switchTo(true, "plugins")
	h.model.Say(`{"wet": true}`)
	expect("once it is on", "true")
	h.model.Say(`{"wet": "very"}`)
	expect("of a malformed answer", "service_refused")
	h.model.Load(true)
	expect("while the server is away", "service_unreachable")
	h.model.Load(false)

	h.model.Say(`{"wet": false}`)
	h.Exec(`
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO ai_usage_records SELECT randomblob(16), started_at, caller_kind, caller_id, ability, engine, 0, 0, outcome, NULL, NULL, NULL
		FROM n, ai_usage_records WHERE outcome = 'succeeded'`, sdk.QuestionsPerHour-3)
	expect("of its 120th question", "false")
	expect("of its 121st", "local_ai_over_allowance")
	h.Exec(`UPDATE ai_usage_records SET started_at = '2001' || substr(started_at, 5)`)
	expect("an hour later", "false")
	fitting := question.Schema
	question.Schema = json.RawMessage(`{"type": "string", "format": "email"}`)
	expect("with a schema that would not bind", `The question cannot be asked: the schema cannot be used: json: unknown field "format".`)
	question.Schema = fitting
	h.Exec(`UPDATE ai_usage_records SET duration_ms = ?`, 1000*sdk.BusySecondsPerHour)
	expect("after ten busy minutes", "local_ai_over_allowance")

	times = 50
	_ = h.Plugins.Invoke(t.Context(), id, plugin.Run{Hook: "health"}, nil)
	apptest.Equal(t, "of one that will not stop", []any{string(h.Plugin(id).State), h.PluginActivity(id)}, []any{"needs_attention", []string{"failure limit_requests"}})
}
