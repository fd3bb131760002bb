package ai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/chat"
	"github.com/alcove-library/alcove/sdk"
)

const (
	defaultAnswerTokens = 256
	// refusalsPerRun keeps a plugin that will not take no for an answer from filling the records.
	refusalsPerRun = 10
)

var errOverAllowance = errors.New("the plugin has used its allowance")

// withinAllowance goes by the records, so a restart gives nothing back. A request that never reached the model does not count.
func withinAllowance(read db.Reader, id string, now time.Time) error {
	var questions, busyMS int
	err := read.Query(`
		SELECT count(*), sum(duration_ms) FROM ai_usage_records
		WHERE caller_kind = 'plugin' AND caller_id = ? AND started_at > ? AND engine <> 'none' AND outcome <> 'unavailable'`,
		id, now.Add(-time.Hour)).Scan(&questions, &busyMS)
	if err == nil && (questions >= sdk.QuestionsPerHour || busyMS >= 1000*sdk.BusySecondsPerHour) {
		return errOverAllowance
	}
	return err
}

// Serve lets plugins ask the model.
func (a *AI) Serve(host *plugin.Host) {
	plugin.Handle(host, "ai.infer", sdk.AIInfer, a.infer)
	host.Register(plugin.Service{Removing: func(tx *db.Tx, p *plugin.Plugin, _ plugin.Removal) error {
		tx.Exec(`DELETE FROM main.ai_usage_records WHERE caller_kind = 'plugin' AND caller_id = ?`, p.ID)
		return nil
	}})
}

func (a *AI) infer(ctx context.Context, c *plugin.Call, q sdk.Question) (answer json.RawMessage, err error) {
	switch {
	case q.Text == "" || len(q.Instructions)+len(q.Text)+len(q.Schema) > sdk.MaxQuestionBytes:
		return nil, problem.Invalid("A question needs a text, and has at most %d bytes in all.", sdk.MaxQuestionBytes)
	case q.MaxTokens < 0 || q.MaxTokens > sdk.MaxAnswerTokens:
		return nil, problem.Invalid("An answer has at most %d tokens.", sdk.MaxAnswerTokens)
	}
	schema, err := chat.ParseSchema(q.Schema)
	if err != nil {
		return nil, problem.Invalid("The question cannot be asked: %v.", err)
	}
	asked := chat.Question{Instructions: q.Instructions, Text: q.Text, Schema: schema, MaxTokens: cmp.Or(q.MaxTokens, defaultAnswerTokens)}
	err = a.ask(ctx, caller{id: c.Plugin.ID, rank: fromPlugin, feature: featureCalled(pluginQuestions)}, asked, func(fitting json.RawMessage) error {
		answer = fitting
		return nil
	})
	cause := causeOf(err)
	if cause == "" {
		return answer, err
	}
	if (cause == sdk.LocalAIOff || cause == sdk.LocalAIOverAllowance) && c.Count("ai.refusals") >= refusalsPerRun {
		return nil, c.Stop(ctx, sdk.LimitRequests, "It went on asking Local AI after it had been refused.", "")
	}
	_, sentence := judge(err)
	return nil, sdk.Fail(cause, "%s", sentence)
}

// causeOf is empty for success, and for a fault of Alcove's own.
func causeOf(err error) sdk.Cause {
	switch failure, is := errors.AsType[*chat.Failure](err); {
	case errors.Is(err, errOff):
		return sdk.LocalAIOff
	case errors.Is(err, errOverAllowance):
		return sdk.LocalAIOverAllowance
	case errors.Is(err, errNoTurn), errors.Is(err, errGaveWay):
		return sdk.LocalAIBusy
	case errors.Is(err, errTimedOut), is && failure.Unavailable:
		return sdk.ServiceUnreachable
	case is:
		return sdk.ServiceRefused
	}
	return ""
}
