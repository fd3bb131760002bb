package chat_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/alcove-library/alcove/internal/provider/chat"
	"github.com/alcove-library/alcove/internal/provider/chat/chattest"
	"github.com/alcove-library/alcove/internal/provider/receiver"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
)

var question = chat.Question{
	Instructions: "Describe it.", Text: "A heron", MaxTokens: 40,
	Schema: chat.Object(map[string]*chat.Schema{
		"name": chat.Text(5), "legs": chat.Whole(4), "flies": chat.YesOrNo(), "colours": chat.List(chat.OneOf("grey", "white"), 1, 2),
	}),
}

const fitting = `{"name": "Héron", "legs": 2, "flies": true, "colours": ["grey"]}`

func connect(t *testing.T, dialect chattest.Dialect) (*chattest.Server, *chat.Client, chat.Server) {
	model := chattest.New(t, dialect)
	client := chat.New(model.Network(), "test")
	return model, client, chat.Server{URL: model.URL + "/v1", Model: chattest.Model}
}

func TestEachServerAcceptsTheRequest(t *testing.T) {
	for _, dialect := range []chattest.Dialect{chattest.LlamaCpp, chattest.Ollama, chattest.OldOllama} {
		model, client, server := connect(t, dialect)
		model.Say("\n" + fitting + "\n")
		if models, err := client.Models(t.Context(), server); err != nil || !slices.Equal(models, []string{chattest.Model}) {
			t.Errorf("%s lists %q, %v", dialect, models, err)
		}
		if answer, err := client.Ask(t.Context(), server, question); err != nil || string(answer) != fitting {
			t.Errorf("%s answered %s, %v", dialect, answer, err)
		}
		if asked := model.Asked(); len(asked) != 1 || asked[0].Text != "A heron" || !strings.Contains(asked[0].Instructions, `"enum":["grey","white"]`) {
			t.Errorf("%s was asked %+v", dialect, asked)
		}
	}
}

func expectFailure(t *testing.T, err error, unavailable bool, words string) {
	t.Helper()
	if failure, is := errors.AsType[*chat.Failure](err); !is || failure.Unavailable != unavailable || !strings.Contains(failure.Sentence, words) {
		t.Errorf("got %#v, want %q with unavailable %v", err, words, unavailable)
	}
}

var misfits = map[string]string{
	"Sure! Here it is: " + fitting:          "not JSON",
	fitting + " I hope that helps.":         "not JSON",
	"":                                      "not JSON",
	"null":                                  "wrong type",
	"[" + fitting + "]":                     "wrong type",
	`{"name": "Heron"}`:                     "a part missing",
	strings.Replace(fitting, "2", "2.5", 1): "wrong type",
	strings.Replace(fitting, "2", "5", 1):   "out of range",
	strings.Replace(fitting, "true", `"yes"`, 1):       "wrong type",
	strings.Replace(fitting, "grey", "pink", 1):        "not on offer",
	strings.Replace(fitting, `"grey"`, "", 1):          "a list of the wrong length",
	strings.Replace(fitting, "Héron", "Herons", 1):     "a text of the wrong length",
	strings.Replace(fitting, "{", `{"more": 1, `, 1):   "not asked for",
	`{"name": "` + strings.Repeat("long ", 100) + `"}`: "past its length",
}

func TestAnAnswerThatDoesNotFitIsDropped(t *testing.T) {
	model, client, server := connect(t, chattest.Ollama)
	for words, why := range misfits {
		model.Say(words)
		_, err := client.Ask(t.Context(), server, question)
		expectFailure(t, err, false, why)
	}
}

func TestRefusalsAreExplained(t *testing.T) {
	_, client, server := connect(t, chattest.Ollama)
	server.Model = "absent"
	_, err := client.Ask(t.Context(), server, question)
	expectFailure(t, err, true, "no such model")

	model, client, server := connect(t, chattest.LlamaCpp)
	model.RequireKey("open sesame")
	model.Say(fitting)
	_, err = client.Ask(t.Context(), server, question)
	expectFailure(t, err, true, "did not accept the key")
	server.Key = "open sesame"
	if _, err = client.Ask(t.Context(), server, question); err != nil {
		t.Error(err)
	}
	model.Load(true)
	_, err = client.Ask(t.Context(), server, question)
	expectFailure(t, err, true, "still loading")

	_, err = chat.New(receivertest.Nowhere(), "test").Ask(t.Context(), server, question)
	expectFailure(t, err, true, "could not be reached")

	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, model.URL+r.URL.Path, http.StatusTemporaryRedirect)
		} else {
			_, _ = w.Write([]byte("<html>"))
		}
	}))
	defer other.Close()
	client, server.URL = chat.New(receiver.Network{}, "test"), other.URL
	_, err = client.Ask(t.Context(), server, question)
	expectFailure(t, err, true, "redirect")
	_, err = client.Models(t.Context(), server)
	expectFailure(t, err, true, "not an OpenAI-compatible server")
}

func TestLocate(t *testing.T) {
	client := chat.New(receivertest.Nowhere(), "test")
	for typed, want := range map[string]string{
		"http://LocalHost:11434/": "http://localhost:11434/v1", "http://192.168.1.9:8080/v1/": "http://192.168.1.9:8080/v1",
		"https://example.com/ai/v1": "https://example.com/ai/v1",
		"localhost:11434":           "", "http://me:secret@localhost": "", "http://localhost?key=secret": "", "http://203.0.113.7": "",
	} {
		if got, err := client.Locate(" " + typed + " "); (err != nil) != (want == "") || (err == nil && got != want) {
			t.Errorf("%q is %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestASchemaThatWouldNotBindIsRefused(t *testing.T) {
	for _, schema := range []string{
		``, `null`, `{}`, `{"type": "null"}`, `{"type": "array"}`, `{"type": "string", "pattern": "a"}`, `{"type": "number", "maximum": 1}`,
		`{"type": "string", "maxLength": 5000}`, `{"type": "object", "additionalProperties": true}`, `{"type": "object", "required": ["a"]}`,
		`{"type": "object", "properties": {"a": {"$ref": "#"}}}`, `{"type": "object", "properties": {"a": null}}`,
		strings.Repeat(`{"type": "array", "items": `, 10) + `{"type": "string"}` + strings.Repeat("}", 10),
	} {
		if _, err := chat.ParseSchema([]byte(schema)); err == nil {
			t.Errorf("%s was accepted", schema)
		}
	}
}

// FuzzValidate holds our validator to an independent one.
func FuzzValidate(f *testing.F) {
	text, _ := json.Marshal(question.Schema)
	f.Add(string(text), fitting)
	for words := range misfits {
		f.Add(string(text), words)
	}
	f.Fuzz(func(t *testing.T, text, answer string) {
		schema, err := chat.ParseSchema([]byte(text))
		if err != nil {
			return
		}
		ours := schema.Validate([]byte(answer))
		var value any
		if json.Unmarshal([]byte(answer), &value) != nil {
			if ours == nil {
				t.Fatal("what is not JSON fitted")
			}
			return
		}
		sent, _ := json.Marshal(schema)
		document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(sent))
		compiler := jsonschema.NewCompiler()
		_ = compiler.AddResource("schema.json", document)
		if other, err := compiler.Compile("schema.json"); err == nil && (other.Validate(value) == nil) != (ours == nil) {
			t.Errorf("we say %v, and the other says %v", ours, other.Validate(value))
		}
	})
}
