package ai_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/pluginclaims"
	"github.com/alcove-library/alcove/internal/feature/plugindisplay"
	"github.com/alcove-library/alcove/internal/provider/chat/chattest"
	"github.com/alcove-library/alcove/sdk"
)

func TestAPluginCannotPassOffAModelsWordsAsItsOwn(t *testing.T) {
	const id = "alcove.quiet"
	h := newHouse(t, chattest.Ollama, apptest.WithPlugins(sdk.Plugin{
		Manifest: sdk.Manifest{
			ID: id, Permissions: []sdk.Permission{sdk.AIInfer, sdk.MediaRead, sdk.DisplaySlots, sdk.MetadataClaims},
			Actions: []sdk.Action{{Key: "say", Label: "Say"}},
		},
		RunAction: func(host *sdk.Host, r sdk.ActionRequest) (sdk.ActionResult, error) {
			_ = host.Infer(sdk.Question{Text: "The sea", Schema: json.RawMessage(`{"type": "object", "properties": {"wet": {"type": "boolean"}}}`)}, nil)
			if _, err := host.Claim(r.Work.ID, sdk.Claim{Field: "genre", Values: []string{"Wet"}, Confidence: 1}); err != nil {
				return sdk.ActionResult{}, err
			}
			return sdk.ActionResult{Text: "Wet"}, host.Show(sdk.Contribution{Slot: sdk.TileBadge, WorkID: r.Work.ID, Key: "wet", Text: "Wet"})
		},
	}))
	h.Write("Books/Weir.epub", apptest.Novel("Ada Marsh", "Weir"))
	h.Scan()
	h.StartPlugin(id)
	book := h.Find("book", "Weir").ID
	for _, answers := range []bool{false, true} {
		h.switchTo(answers, "plugins")
		h.model.Say(`{"wet": true}`)
		result := apptest.Ask[plugindisplay.PluginActionResult](h.Client, http.StatusOK, http.MethodPost, "works/"+book.String()+"/plugin-actions",
			apptest.Body{"plugin_id": id, "key": "say"})
		d, waiting := h.Detail(book), apptest.Items[pluginclaims.PluginSuggestion](h.Client, "plugin-suggestions")
		apptest.Equal(t, "a claim waits, however sure", []int{len(d.Genres), len(waiting)}, []int{0, 1})
		apptest.Equal(t, "the marks", []bool{result.FromLocalAI, d.Badge.FromLocalAI, waiting[0].FromLocalAI}, []bool{answers, answers, answers})
	}
}
