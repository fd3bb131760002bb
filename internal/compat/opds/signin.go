package opds

import (
	"encoding/json"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const authenticationType = "application/opds-authentication+json"

var errSignIn = problem.New(http.StatusUnauthorized, "Sign in with an app password. Make one in Alcove, under Connect an app.")

func basicProof(r *http.Request) (access.AppProof, error) {
	user, password, given := r.BasicAuth()
	if !given {
		return access.AppProof{}, errSignIn
	}
	return access.AppProof{User: user, Password: password}, nil
}

// refuse asks for a password in both ways: most apps go by the header, and Thorium by the document.
func refuse(w http.ResponseWriter, r *http.Request, _ error, told problem.Problem) {
	if told.Status != http.StatusUnauthorized {
		http.Error(w, told.Sentence, told.Status)
		return
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="Alcove", charset="UTF-8"`)
	w.Header().Set("Link", "<"+addressOf(r)+authenticationPath+`>; rel="http://opds-spec.org/auth/document"; type="`+authenticationType+`"`)
	describeSignIn(w, r, told.Status, told.Sentence)
}

// describeSignIn sends an Authentication Document, from which an app draws its sign-in form.
func describeSignIn(w http.ResponseWriter, r *http.Request, status int, advice string) {
	w.Header().Set("Content-Type", authenticationType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{ // fails only if the caller has gone
		"id": addressOf(r) + authenticationPath, "title": catalogueName, "description": advice,
		"authentication": []map[string]any{{
			"type":   "http://opds-spec.org/auth/basic",
			"labels": map[string]string{"login": "User name", "password": "App password"},
		}},
	})
}
