package browse

import (
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
)

// Insights are what Local AI, or a person correcting it, has made of a title.
type Insights struct {
	Summary         string           `json:"summary,omitempty" doc:"In one sentence."`
	Vibes           []string         `json:"vibes,omitempty"`
	Themes          []string         `json:"themes,omitempty"`
	ContentWarnings []string         `json:"content_warnings,omitempty"`
	LikelyType      catalog.Type     `json:"likely_type,omitempty" doc:"What it seems to be, if that is not its type."`
	FromLocalAI     []metadata.Field `json:"from_local_ai,omitempty" doc:"The fields whose value is a model's guess, such as title, series_position or vibe."`
}

func insightsOf(values metadata.Values) Insights {
	insights := Insights{
		Summary: values.One(metadata.Summary), Vibes: values.All(metadata.Vibe), Themes: values.All(metadata.Themes),
		ContentWarnings: values.All(metadata.ContentWarnings), LikelyType: catalog.Type(values.One(metadata.LikelyType)),
	}
	for _, value := range values {
		if value.Source == metadata.LocalAI {
			insights.FromLocalAI = append(insights.FromLocalAI, value.Field)
		}
	}
	return insights
}
