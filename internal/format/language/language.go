// Package language reduces the many ways in which files name a language to one.
package language

import (
	"cmp"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// Primary returns the lower-case primary subtag for a BCP 47 tag, an ISO 639
// code or a language's name: "en-US", "eng" and "English" all give "en". It has
// two letters where such a code exists, and is empty if tag names no language.
func Primary(tag string) string {
	tag = strings.ToLower(strings.Trim(tag, " \t\r\n\x00"))
	if end := strings.IndexAny(tag, "-_ ,;/(.@"); end >= 0 {
		tag = tag[:end]
	}
	if tag == "" {
		return ""
	}
	if code, ok := aliases()[tag]; ok {
		return code
	}
	base, err := language.ParseBase(tag)
	if err != nil || base.IsPrivateUse() {
		return ""
	}
	switch code := base.String(); code {
	case "und", "mul", "mis", "zxx":
		return ""
	default:
		// The parser maps some three-letter codes to withdrawn ones.
		return cmp.Or(aliases()[code], code)
	}
}

// aliases maps what the standard parser does not know to its code. It is built
// on first use and never changed.
var aliases = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for entry := range strings.SplitSeq(aliasTable, ";") {
		words := strings.Fields(entry)
		for _, alias := range words[1:] {
			codes[alias] = words[0]
		}
	}
	return codes
})

// aliasTable gives each code, then its bibliographic and withdrawn codes and its names.
const aliasTable = `af afrikaans; ar arabic العربية; be belarusian; bg bulgarian български; bn bengali; bo tib tibetan;
bs bosnian; ca catalan català; cs cze czech čeština; cy wel welsh cymraeg; da danish dansk; de ger german deutsch;
el gre greek ελληνικά; en english; eo esperanto; es spanish español espanol castellano; et estonian eesti;
eu baq basque euskara; fa per persian farsi فارسی; fi finnish suomi; fil filipino; fr fre french français francais;
ga irish gaeilge; gl galician galego; gu gujarati; he iw hebrew עברית; hi hindi हिन्दी; hr scr croatian hrvatski;
hu hungarian magyar; hy arm armenian; id in indonesian; is ice icelandic íslenska; it italian italiano;
ja jp japanese 日本語; ka geo georgian; kk kazakh; kn kannada; ko korean 한국어; la latin; lt lithuanian lietuvių;
lv latvian latviešu; mi mao maori; mk mac macedonian; ml malayalam; mn mongolian; mr marathi; ms may malay;
my bur burmese; nb bokmål bokmal; nl dut dutch flemish nederlands; nn nynorsk; no norwegian norsk; pa punjabi;
pl polish polski; pt pob portuguese português portugues brazilian; ro rum mo mol romanian română;
ru russian русский; sk slo slovak slovenčina; sl slovenian slovene slovenščina; sq alb albanian;
sr scc serbian srpski српски; sv swedish svenska; sw swahili; ta tamil; te telugu; th thai ไทย; tl tagalog;
tr turkish türkçe; uk ukrainian українська; ur urdu; vi vietnamese; yi ji yiddish; yue cantonese;
zh chi chs cht cmn chinese mandarin 中文 简体中文 繁體中文`
