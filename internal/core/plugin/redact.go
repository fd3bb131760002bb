package plugin

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	longestLine = 400
	// shortestSecret keeps a secret such as "a" from blotting out every line.
	shortestSecret = 4
)

type redaction struct {
	pattern *regexp.Regexp
	with    string
}

var redactions = sync.OnceValue(func() []redaction {
	return []redaction{
		// Of an address, only the scheme and the host are sure to hold no key.
		{regexp.MustCompile(`(?i)\b([a-z][a-z0-9+.-]*://)(?:[^\s/@]*@)?([^\s/?#"']*)[/?#][^\s"']*`), "$1$2/…"},
		{regexp.MustCompile(`(?i)(://)[^\s/@]*@`), "$1"},
		{regexp.MustCompile(`(?i)\b(bearer|basic|token) +[\w.~+/=-]*[\d=][\w.~+/=-]*`), "$1 [hidden]"},
		{regexp.MustCompile(`(?i)((?:key|token|secret|password|passphrase)"? *[=:] *"?)[^\s"&,]+`), "$1[hidden]"},
		{regexp.MustCompile(`\b[A-Za-z0-9_-]{32,}\b`), "[hidden]"},
		// A path may hold spaces, so it runs to the next colon or quotation mark.
		{regexp.MustCompile(`(^|[\s"'(=])(?:~?/[^\s/]+/|[A-Za-z]:\\|\\\\)[^:"]*`), "$1[path]"},
	}
})

// redact makes one short line of text, without secrets or what looks like a key or a path.
func redact(text string, secrets []string) string {
	if text == "" {
		return ""
	}
	for _, secret := range secrets {
		text = strings.NewReplacer(secret, "[hidden]", url.QueryEscape(secret), "[hidden]").Replace(text)
	}
	text = strings.Join(strings.FieldsFunc(clip(text, 4*longestLine), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	for _, r := range redactions() {
		text = r.pattern.ReplaceAllString(text, r.with)
	}
	return clip(text, longestLine)
}

func clip(text string, most int) string {
	count := 0
	for at := range text {
		if count++; count >= most && len(text)-at > len("…") {
			return strings.ToValidUTF8(text[:at], "") + "…"
		}
	}
	return strings.ToValidUTF8(text, "")
}

// Conceal keeps a secret that the plugin is handed out of whatever this run records.
func (c *Call) Conceal(secret string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(secret) >= shortestSecret && !slices.Contains(c.secrets, secret) {
		c.secrets = append(c.secrets, secret)
	}
}

func (s *shared) concealed() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.secrets)
}

// OwnWords returns what may be recorded of a plugin's text. That is nothing if it sees the Vault, as any word might be a title.
func (c *Call) OwnWords(text string) string {
	if c.Plugin.UsesVault {
		return ""
	}
	return redact(text, c.concealed())
}
