package subtitle_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/format/subtitle"
)

const ms = time.Millisecond

// These four say the same, each with the faults of its kind.
const (
	srt = `2
1:00:04.5 -> 01:00:06:000 X1:40
{\an8}<I>Το καράβι έφυγε
1999
01:00:08,000 --> 01:00:09,000

1
00:00:01,250 --> 00:00:03,000
<font color="red">Καλημέρα</font>, τι κάνεις σήμερα;

1 < 2 & <γέλια>
42

3
00:00:07,000 --> 00:00:08,000
<b></b>
`
	vtt = `WEBVTT - a title

NOTE unseen

STYLE
::cue { color: red }

first
00:01.250 --> 00:03.000 align:left line:90%
 
<v Anna><c.red>Καλημέρα</c>,<00:00:02.000> τι κάνεις <ruby>σήμερα<rt>x</rt></ruby>;
1 &lt; 2 &amp; &lt;γέλια&gt;
42

01:00:04.500 --> 01:00:06.000 line:10%
<i.soft>Το καράβι έφυγε</i>
`
	ass = `[Script Info]
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Bold, Italic, Alignment
Style: Default,-1,0,2
Style: Thought,0,-1,8

[Events]
Format: Layer, Start, End, Style, Text
Comment: 0,0:00:00.00,0:00:09.00,Default,unseen
Dialogue: 0,1:00:04.50,1:00:06.00,Thought,Το καράβι\hέφυγε
Dialogue: 1,1:00:04.50,1:00:06.00,Default,{\an8\blur2\i1}Το καράβι έφυγε{\r}
Dialogue: 0,0:00:01.25,0:00:03.00,Default,{a note}{\pos(1,2)\bord1}Καλημέρα, τι κάνεις σήμερα;\N\N1 < 2 & <γέλια>\N42
Dialogue: 0,0:00:01.00,0:00:09.00,Default,{\p1}m 0 0 l 9 9{\p0}
`
	ssa = `[SCRIPT INFO]
[V4 STYLES]
[EVENTS]
DIALOGUE: Marked=0,0:00:01.25,0:00:03.00,*Default,,0,0,0,,Καλημέρα, τι κάνεις σήμερα;\N1 < 2 & <γέλια>\N42
DIALOGUE: Marked=0,1:00:04.50,1:00:06.00,*Default,,0,0,0,,{\a6\i1}Το καράβι έφυγε
`
)

const asWebVTT = `WEBVTT

00:00:01.250 --> 00:00:03.000
Καλημέρα, τι κάνεις σήμερα;
1 &lt; 2 &amp; &lt;γέλια&gt;
42

01:00:04.500 --> 01:00:06.000 line:0
<i>Το καράβι έφυγε</i>
`

func TestEveryFormatReadsTheSameHoweverItIsSaved(t *testing.T) {
	cues := []subtitle.Cue{
		{Start: 1250 * ms, End: 3000 * ms, Text: "Καλημέρα, τι κάνεις σήμερα;\n1 < 2 & <γέλια>\n42"},
		{Start: time.Hour + 4500*ms, End: time.Hour + 6000*ms, Text: "Το καράβι έφυγε", Styled: "<i>Το καράβι έφυγε</i>", Top: true},
	}
	for kind, text := range map[subtitle.Format]string{subtitle.SRT: srt, subtitle.VTT: vtt, subtitle.ASS: ass, subtitle.SSA: ssa} {
		for name, file := range rt.Resaved(t, text, charmap.Windows1253) {
			track, err := subtitle.Read(file)
			rt.Must(t, err)
			rt.Equal(t, string(kind)+", "+name, track, subtitle.Track{Format: kind, Cues: cues})
			rt.Equal(t, string(kind)+" as WebVTT", string(track.WebVTT()), asWebVTT)
		}
		for length := range len(text) {
			track, err := subtitle.Read([]byte(text[:length]))
			rt.CheckOutcome(t, track, err)
		}
	}
}

const lrc = `[ti:Un été à la mer]
[OFFSET:+500]
[00:10.50] [01:00.500]<00:10.50>Marée <00:11.00>haute [refrain]
[00:10:50]High [00:11.00]tide
[00:20]
[00:00.20]Départ
`

func TestLyrics(t *testing.T) {
	for name, file := range rt.Resaved(t, lrc, charmap.Windows1252) {
		track, err := subtitle.Read(file)
		rt.Must(t, err)
		rt.Equal(t, name, track, subtitle.Track{Format: subtitle.LRC, Cues: []subtitle.Cue{
			{Start: 0, End: 10000 * ms, Text: "Départ"},
			{Start: 10000 * ms, End: 19500 * ms, Text: "Marée haute [refrain]"},
			{Start: 10000 * ms, End: 19500 * ms, Text: "High tide"},
			{Start: 60000 * ms, End: 65000 * ms, Text: "Marée haute [refrain]"},
		}})
	}
}

func TestBrokenCueCostsThatCueAlone(t *testing.T) {
	track, err := subtitle.Read([]byte("00:00:01,000 --> 00:00:02,000\nOne\n\n00:00:03,000 -->\nLost\n\n" +
		"00:00:09,000 --> 00:00:08,000\nBackwards\n\n00:00:05,000 --> 00:00:06,000\n<b>T<i>w</b>o</i>\nA --> B"))
	rt.Must(t, err)
	rt.Equal(t, "track", track, subtitle.Track{Format: subtitle.SRT, BrokenLines: []int{4, 7}, Cues: []subtitle.Cue{
		{Start: 1000 * ms, End: 2000 * ms, Text: "One"},
		{Start: 5000 * ms, End: 6000 * ms, Text: "Two\nA --> B", Styled: "<b>T</b><i><b>w</b></i><i>o</i>\nA --&gt; B"},
	}})
}

func TestSamples(t *testing.T) {
	for name, want := range map[string][]any{
		"go-astisub/example-in-non-utf8.srt": {subtitle.SRT, 6, 99000 * ms, 101040 * ms, "(deep rumbling)"},
		"go-astisub/example-in-styled.srt":   {subtitle.SRT, 10, 17985 * ms, 20521 * ms, "[instrumental music]"},
		"go-astisub/example-in.vtt":          {subtitle.VTT, 6, 99000 * ms, 101040 * ms, "(deep rumbling)"},
		"jellyfin/example.ass":               {subtitle.ASS, 1, 1180 * ms, 6850 * ms, "Like an Angel with pity on nobody\nThe second line in subtitle"},
		"navidrome/auld-lang-syne.lrc":       {subtitle.LRC, 24, 0 * ms, 4500 * ms, "Should auld acquaintance be forgot,"},
		"navidrome/bom-utf16-test.lrc":       {subtitle.LRC, 2, 18800 * ms, 22801 * ms, "We're no strangers to love"},
	} {
		track, err := subtitle.Read(rt.Sample(t, "sidecars/"+name))
		rt.Must(t, err)
		rt.Equal(t, name, []any{track.Format, len(track.Cues), track.Cues[0].Start, track.Cues[0].End, track.Cues[0].Text}, want)
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":            {nil, format.ErrUnknownFormat},
		"prose":            {[]byte("[Chorus]\nNo times here -> none"), format.ErrUnknownFormat},
		"no readable time": {[]byte("1\n00:00:xx --> soon\nText"), format.ErrDamaged},
		"no text column":   {[]byte("[Events]\nFormat: Start, End\nDialogue: 0:00:01,0:00:02"), format.ErrDamaged},
		"oversized":        {make([]byte, format.MaxDocumentBytes+1), format.ErrOverLimit},
		"too many cues":    {bytes.Repeat([]byte("0:1-->0:2\na\n"), 1<<20), format.ErrOverLimit},
		"endless refrain":  {[]byte(strings.Repeat("[0:1]", 100_000) + strings.Repeat("a", 10_000)), format.ErrOverLimit},
	} {
		rt.AllocatesAtMost(t, 256, func() {
			_, err := subtitle.Read(c.file)
			rt.Is(t, name, err, c.want)
		})
	}
}

func TestParseName(t *testing.T) {
	for name, want := range map[string]subtitle.Label{
		"Café.srt":                   {},
		"CAFE\u0301.LRC":             {},
		"Café.en.forced.srt":         {Language: "en", Forced: true},
		"Café.English.sdh.srt":       {Language: "en", HearingImpaired: true},
		"Café.default.ger.ass":       {Language: "de", Default: true},
		"Café.hi.srt":                {Language: "hi"},
		"Café.hi-IN.srt":             {Language: "hi", Title: "IN"},
		"Café.en.hi.vtt":             {Language: "en", HearingImpaired: true},
		"Café.hi.en.vtt":             {Language: "en", HearingImpaired: true},
		"Café.pt-BR.srt":             {Language: "pt", Title: "BR"},
		"Café_fre.ssa":               {Language: "fr"},
		"Café - French (Forced).srt": {Language: "fr", Forced: true},
		"Café.Commentary.en.srt":     {Language: "en", Title: "Commentary"},
	} {
		label, ok := subtitle.ParseName("Café", name)
		rt.Equal(t, name, []any{label, ok}, []any{want, true})
	}
	for _, name := range []string{"Café.nfo", "Cafés.srt", "Caf.srt", "Café 2.srt", "Café.Returns.en.srt", "Café.It.Returns.srt", "Café.war.srt", "Other.en.srt"} {
		if _, ok := subtitle.ParseName("Café", name); ok {
			t.Errorf("%s was taken to belong to Café", name)
		}
	}
}

// FuzzRead also checks that the WebVTT written from any file reads back as the same cues.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{srt, vtt, ass, ssa, lrc} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		track, err := subtitle.Read(file)
		rt.CheckOutcome(t, track, err)
		again, err := subtitle.Read(track.WebVTT())
		rt.Must(t, err)
		if !slices.Equal(again.Cues, track.Cues) {
			t.Fatalf("wrote %+v, read back %+v", track.Cues, again.Cues)
		}
	})
}
