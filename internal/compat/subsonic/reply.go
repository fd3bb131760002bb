package subsonic

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const protocolVersion = "1.16.1"

// answer is the one element within a reply. Its value's tags serve both JSON and XML.
type answer struct {
	name  string
	value any
	// sent means that the method has written media instead.
	sent bool
}

func answering(name string, value any, err error) (*answer, error) {
	return &answer{name: name, value: value}, err
}

func sending(err error) (*answer, error) { return &answer{sent: true}, err }

// The protocol's error codes.
const (
	generic           = 0
	missingParameter  = 10
	wrongPassword     = 40
	conflictingSignIn = 43
	wrongKey          = 44
	notAllowed        = 50
	notFound          = 70
)

// failure is a refusal with its own code. It wraps a Problem, so it is not logged.
type failure struct {
	error
	code int
}

func (f failure) Unwrap() error { return f.error }

func fail(code int, sentence string, args ...any) error {
	return failure{problem.Invalid(sentence, args...), code}
}

func (s *server) refuse(w http.ResponseWriter, r *http.Request, cause error, told problem.Problem) {
	code := generic
	switch coded, hasCode := errors.AsType[failure](cause); {
	case hasCode:
		code = coded.code
	case errors.Is(cause, access.ErrWrongAppPassword) && r.Form.Get("apiKey") != "":
		code = wrongKey
	case errors.Is(cause, access.ErrWrongAppPassword):
		code = wrongPassword
	case told.Status == http.StatusForbidden, told.Status == http.StatusConflict:
		code = notAllowed
	case told.Status == http.StatusNotFound:
		code = notFound
	}
	w.Header().Del("Content-Disposition")
	s.reply(w, r, "failed", &answer{name: "error", value: struct {
		Code    int    `json:"code" xml:"code,attr"`
		Message string `json:"message" xml:"message,attr"`
	}{code, told.Sentence}})
}

var callbackName = regexp.MustCompile(`^[\w$.]{1,128}$`)

// reply always has the status 200, as the protocol wants.
func (s *server) reply(w http.ResponseWriter, r *http.Request, status string, a *answer) {
	var body bytes.Buffer
	var err error
	mediaType := "application/json"
	switch format, callback := r.Form.Get("f"), r.Form.Get("callback"); {
	case format == "jsonp" && callbackName.MatchString(callback):
		mediaType = "text/javascript"
		body.WriteString(callback + "(")
		err = s.writeJSON(&body, status, a)
		body.WriteString(");")
	case format == "json", format == "jsonp":
		err = s.writeJSON(&body, status, a)
	default:
		mediaType, err = "text/xml", s.writeXML(&body, status, a)
	}
	if err != nil {
		panic(fmt.Errorf("encode %s: %w", a.name, err)) // only a mistake in its type can cause it
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	_, _ = w.Write(body.Bytes()) // fails only if the caller has gone
}

func (s *server) writeJSON(body *bytes.Buffer, status string, a *answer) (err error) {
	fmt.Fprintf(body, `{"subsonic-response":{"status":%q,"version":%q,"type":"alcove","serverVersion":%q,"openSubsonic":true`, status, protocolVersion, s.Version)
	if a != nil {
		fmt.Fprintf(body, `,%q:`, a.name)
		err = json.NewEncoder(body).Encode(a.value)
		body.Truncate(body.Len() - len("\n"))
	}
	body.WriteString("}}")
	return err
}

func (s *server) writeXML(body *bytes.Buffer, status string, a *answer) (err error) {
	fmt.Fprintf(body, `%s<subsonic-response xmlns="http://subsonic.org/restapi" status=%q version=%q type="alcove" serverVersion=%q openSubsonic="true">`,
		xml.Header, status, protocolVersion, s.Version)
	if a != nil {
		err = xml.NewEncoder(body).EncodeElement(a.value, xml.StartElement{Name: xml.Name{Local: a.name}})
	}
	body.WriteString("</subsonic-response>")
	return err
}
