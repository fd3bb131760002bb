package httpx

import (
	"cmp"
	"net/http"
	"strings"
	"time"
)

// Cookie returns one that only Alcove's own routes are sent, and no script can read.
func Cookie(r *http.Request, name, value string, lifetime time.Duration) *http.Cookie {
	site := SiteOf(r)
	return &http.Cookie{
		Name: name, Value: value, Path: site.BasePath + "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// A forged header can only make the sender's own cookie stricter.
		Secure: site.Secure() || r.Header.Get("X-Forwarded-Proto") == "https",
	}
}

// BrowserOf names the caller's browser and system, well enough for a person to know their own.
func BrowserOf(r *http.Request) string {
	// Each claims to be those after it, too.
	first := func(marksAndNames ...string) string {
		for i := 0; i < len(marksAndNames); i += 2 {
			if strings.Contains(r.UserAgent(), marksAndNames[i]) {
				return marksAndNames[i+1]
			}
		}
		return ""
	}
	browser := first("Edg", "Edge", "OPR/", "Opera", "Firefox/", "Firefox", "FxiOS", "Firefox", "Chrome/", "Chrome", "CriOS", "Chrome", "Safari/", "Safari")
	system := first("iPhone", "iPhone", "iPad", "iPad", "Android", "Android", "CrOS", "ChromeOS", "Windows", "Windows", "Macintosh", "Mac", "Linux", "Linux")
	if browser == "" || system == "" {
		return cmp.Or(browser, system, "A program")
	}
	return browser + " on " + system
}
