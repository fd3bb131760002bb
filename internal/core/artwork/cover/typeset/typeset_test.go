package typeset

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLines(t *testing.T) {
	style := Style{Size: 10, Smallest: 5}
	for _, test := range []struct {
		text          string
		width, height float64
		want          string
	}{
		{"Emma", 60, 40, "Emma"},
		{"The Left Hand of Darkness", 90, 40, "The Left Hand|of Darkness"},
		{" Don't\t\"look\"\x00 🎸 ", 200, 10, "Don’t “look”"},
		{"Cafe\u0301 Οδύσσεια Маяк", 200, 10, "Café Οδύσσεια Маяк"},
		{"mmmmmmmmmmmm", 30, 11, "mmmmmm|mmmmmm"},
		{"one two three four five six", 40, 5, "one two three…"},
		{"Nights ألف ليلة", 200, 40, ""},
		{"हिन्दी", 200, 40, ""},
		{" ", 200, 40, ""},
	} {
		if got := strings.Join(Fit(test.text, style, test.width, test.height).Lines(), "|"); got != test.want {
			t.Errorf("%q is set as %q, want %q", test.text, got, test.want)
		}
	}
}

func TestEveryFaceKernsAndCoversThreeAlphabets(t *testing.T) {
	for face := range SansBlack + 1 {
		glyphs := shape("AVłőệάΩяї", Style{Face: face})
		if len(glyphs) != 9 || glyphs[0].gap >= 0 {
			t.Fatalf("face %d gives %d glyphs, or does not kern", face, len(glyphs))
		}
		for _, g := range glyphs {
			if g.font != embeddedFonts()[face] {
				t.Errorf("face %d lacks %c", face, g.char)
			}
		}
	}
}

func TestJapaneseUsesAnInstalledFont(t *testing.T) {
	if shape("森", Style{}) == nil {
		t.Skip("skipped: no Japanese font is installed")
	}
	block := Fit("雨の図書館。", Style{Size: 10}, 31, 40)
	if got := strings.Join(block.Lines(), "|"); got != "雨の図|書館。" || len(block.Path(0, 0)) < 6 {
		t.Errorf("set as %q, in %d outlines", got, len(block.Path(0, 0)))
	}
}

func TestDamagedFallbackIsPassedOver(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "NotoSansCJK-Bold.ttc"), []byte("not a font"), 0o600); err != nil {
		t.Fatal(err)
	}
	if fonts := openFallbacks([]string{folder, filepath.Join(folder, "absent")}); len(fonts) != 0 {
		t.Errorf("opened %d fonts", len(fonts))
	}
}

func FuzzFitStaysInItsSpace(f *testing.F) {
	for _, text := range []string{"A", "a - b", "((((((((((((((((((((((((((((((((", strings.Repeat("long ", 200), strings.Repeat("森", 500), "\xff…"} {
		f.Add(text, uint8(20), uint8(10))
	}
	f.Fuzz(func(t *testing.T, text string, w, h uint8) {
		width, height := float64(w)+1, float64(h)+1
		block := Fit(text, Style{Size: 12, Smallest: 4, Capitals: w%2 == 0}, width, height)
		block.Path(0, 0)
		if block.Width > width+1e-6 || block.Height > height+1e-6 {
			t.Errorf("%q takes %v by %v of %v by %v", text, block.Width, block.Height, width, height)
		}
	})
}
