package charset

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	wide "golang.org/x/text/encoding/unicode/utf32"
)

func encode(t testing.TB, page encoding.Encoding, text string) []byte {
	t.Helper()
	b, err := page.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatalf("%q in %v: %v", text, page, err)
	}
	return b
}

func TestShortTextInLegacyCodePages(t *testing.T) {
	for page, texts := range map[encoding.Encoding]string{
		charmap.Windows1252: "Björk|Motörhead|Mötley Crüe|Sigur Rós|Ágætis byrjun|Beyoncé|Céline Dion|à|É|Été|Ça ira|Déjà vu|" +
			"Größe|Straße|São João|Coração|¿Qué pasó?|¡Olé!|Søren & José|Blåbærsyltetøy|Hyvää yötä|Don’t Stop|“Heroes”|" +
			"© 1999|£5|9½ Weeks|Alien³|20°|Nº 5|Œuvres complètes|Crème brûlée|Così è|Perché no|Þú ert|ÄÖÜ|MØ|Røyksopp|" +
			"Queensrÿche|L’été – déjà…|CAFÉ TACVBA|Mañana|El Niño|Tiësto|µ-Ziq|It´s|Ø|Één|Lætitia|Françoise à Noël|Ciências|Hebræisk|Lineær|Jomfruøyene|Skýring",
		charmap.Windows1250:     "Dvořák|Příliš žluťoučký kůň|Zażółć gęślą jaźń|Łódź|Wałęsa|Árvíztűrő tükörfúrógép|Đorđe Balašević|Točka|Państwo",
		charmap.ISO8859_2:       "Zażółć gęślą jaźń|Příliš žluťoučký kůň",
		charmap.Windows1254:     "Barış Manço|Işığın altında",
		charmap.Windows1251:     "Голая|Кино|Группа крови|ДДТ|Ария|Океан Ельзи|Привет, мир!|01 - Звезда (live)|МАШИНА ВРЕМЕНИ",
		charmap.KOI8R:           "Группа крови|Привет, мир!|Аквариум",
		charmap.CodePage866:     "Группа крови",
		charmap.Windows1253:     "Καλημέρα|Τι κάνεις;|Μίκης Θεοδωράκης|Άσε με να φύγω",
		charmap.ISO8859_7:       "Άσε με να φύγω",
		charmap.Windows1255:     "שלום עולם, מה שלומך היום",
		charmap.Windows1256:     "مرحبا بالعالم",
		charmap.Windows874:      "สวัสดีครับ ยินดีต้อนรับ",
		japanese.ShiftJIS:       "さくら|宇多田ヒカル|東京事変|夜に駆ける",
		japanese.EUCJP:          "ありがとうございます",
		simplifiedchinese.GBK:   "月亮代表我的心|周杰伦|你好，世界|王菲 - 红豆",
		traditionalchinese.Big5: "月亮代表我的心|周杰倫|你好，世界",
		korean.EUCKR:            "이소라|보고보고|사랑해요|쿨(Cool) 11집",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got := Decode(encode(t, page, text)); got != text {
				t.Errorf("%v: got %q, want %q", page, got, text)
			}
		}
	}
}

func TestUnicodeForms(t *testing.T) {
	for _, page := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		wide.UTF32(wide.LittleEndian, wide.UseBOM), wide.UTF32(wide.BigEndian, wide.UseBOM),
	} {
		for _, text := range []string{"Hi", "Καλημέρα", "Привет", "A song 🎵 for you", strings.Repeat("1\n00:00:01,000 --> 00:00:02,000\n一起走吧，你好世界\n\n", 3)} {
			if got := Decode(encode(t, page, text)); got != text {
				t.Errorf("%v: got %q, want %q", page, got, text)
			}
		}
	}
}

func TestFlawedText(t *testing.T) {
	for in, want := range map[string]string{
		"":                         "",
		"abc\x00":                  "abc\x00",
		"Ray\x00Tom\x00Bob\x00":    "Ray\x00Tom\x00Bob\x00",
		"Привет"[:11]:              "Приве",
		"Добрый вечер, caf\xe9 ok": "Добрый вечер, café ok",
		"\xef\xbb\xbfcaf\xe9":      "café",
	} {
		if got := Decode([]byte(in)); got != want {
			t.Errorf("Decode(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestNeighboursSettleAShortField(t *testing.T) {
	piece, whole := encode(t, charmap.Windows1251, "Я"), encode(t, charmap.Windows1251, "Я\nЗемфира")
	if got := DecoderFor(whole)(piece); got != "Я" {
		t.Errorf("got %q", got)
	}
	piece = encode(t, charmap.Windows1252, "Céline")
	if got := DecoderFor(append(whole, piece...))(piece); got != "Céline" {
		t.Errorf("a Western name among Russian ones: got %q", got)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"plain", "caf\xe9", "\xff\xfea\x00\x00\xd8", "\x82\xb3\x82\xad\x82", "\x00\x00\xfe\xff\xff\xff\xff\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		if got := Decode(b); !utf8.ValidString(got) {
			t.Errorf("Decode(%q) = %q, which is not UTF-8", b, got)
		}
	})
}
