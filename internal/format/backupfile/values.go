package backupfile

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Value is one of SQLite's, which JSON carries without loss: nil, int64, float64, string or []byte.
type Value struct{ V any }

// MarshalJSON writes the value as a row has it.
func (v Value) MarshalJSON() ([]byte, error) { return appendValue(nil, v.V), nil }

// UnmarshalJSON reverses MarshalJSON.
func (v *Value) UnmarshalJSON(text []byte) (err error) {
	switch text[0] {
	case 'n':
		v.V = nil
	case '"':
		var s string
		err = json.Unmarshal(text, &s)
		v.V = s
	case '{':
		v.V, err = parseBytes(text)
	default:
		v.V, err = parseNumber(string(text))
	}
	return err
}

func parseBytes(text []byte) (any, error) {
	var wrapped struct{ Blob, Text *string }
	switch err := json.Unmarshal(text, &wrapped); {
	case err != nil || (wrapped.Blob == nil) == (wrapped.Text == nil):
		return nil, errors.New("an object is neither a blob nor a text")
	case wrapped.Blob != nil:
		return hex.AppendDecode([]byte{}, []byte(*wrapped.Blob))
	}
	raw, err := hex.DecodeString(*wrapped.Text)
	return string(raw), err
}

func parseNumber(text string) (any, error) {
	if !strings.ContainsAny(text, ".eE") {
		return strconv.ParseInt(text, 10, 64)
	}
	number, err := strconv.ParseFloat(text, 64)
	if math.IsInf(number, 0) {
		return number, nil
	}
	return number, err
}

// EncodeRow returns a row's line, without its end.
func EncodeRow(values []any) []byte { return appendRow(nil, values) }

func appendRow(line []byte, values []any) []byte {
	line = append(line, '[')
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendValue(line, value)
	}
	return append(line, ']')
}

// DecodeRow reverses EncodeRow.
func DecodeRow(line []byte) ([]any, error) {
	var wrapped []Value
	if err := json.Unmarshal(line, &wrapped); err != nil {
		return nil, err
	}
	values := make([]any, len(wrapped))
	for i, value := range wrapped {
		values[i] = value.V
	}
	return values, nil
}

func appendValue(line []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(line, "null"...)
	case int64:
		return strconv.AppendInt(line, value, 10)
	case float64:
		return appendReal(line, value)
	case []byte:
		return append(hex.AppendEncode(append(line, `{"blob":"`...), value), `"}`...)
	case string:
		return appendText(line, value)
	}
	panic(fmt.Sprintf("SQLite has no %T", value))
}

func appendReal(line []byte, value float64) []byte {
	if math.IsInf(value, 0) {
		return append(strconv.AppendInt(line, int64(math.Copysign(9, value)), 10), "e999"...)
	}
	start := len(line)
	if line = strconv.AppendFloat(line, value, 'g', -1, 64); !bytes.ContainsAny(line[start:], ".e") {
		line = append(line, ".0"...)
	}
	return line
}

func appendText(line []byte, text string) []byte {
	if !utf8.ValidString(text) {
		return append(hex.AppendEncode(append(line, `{"text":"`...), []byte(text)), `"}`...)
	}
	line = append(line, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			line = append(line, '\\', c)
		case c < ' ':
			line = fmt.Appendf(line, `\u%04x`, c)
		default:
			line = append(line, c)
		}
	}
	return append(line, '"')
}
