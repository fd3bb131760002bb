package language

import "testing"

func TestPrimary(t *testing.T) {
	for want, tags := range map[string][]string{
		"en":  {"en", "EN", "en-US", "en_GB.UTF-8", "eng", "English", " English (US) ", "eng\x00"},
		"de":  {"ger", "deu", "Deutsch", "de-CH-1996"},
		"fr":  {"fre", "fra", "Français"},
		"zh":  {"zh-Hant-TW", "chi", "zho", "中文"},
		"he":  {"iw", "heb"},
		"nb":  {"nob"},
		"haw": {"haw"},
		"":    {"", "und", "UND", "mul", "zxx", "qaa", "xx", "xxx", "unknown", "123", "-", "\xff\xfe", "x-private"},
	} {
		for _, tag := range tags {
			if got := Primary(tag); got != want {
				t.Errorf("Primary(%q) = %q, want %q", tag, got, want)
			}
		}
	}
}
