package typeset

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/font/sfnt"
)

// Face is one of the embedded typefaces.
type Face int

// The serif is Literata and the sans is Inter.
const (
	Serif Face = iota
	SerifItalic
	Sans
	SansLight
	SansBlack
)

//go:embed fonts/*.ttf
var fontFiles embed.FS

// The fonts are read on first use and never change.
var (
	embeddedFonts = sync.OnceValue(parseEmbedded)
	systemFonts   = sync.OnceValue(func() []*sfnt.Font { return openFallbacks(fontFolders()) })
)

// parseEmbedded returns the fonts in the order of Face.
func parseEmbedded() []*sfnt.Font {
	var fonts []*sfnt.Font
	for _, name := range []string{"Literata-SemiBold", "Literata-MediumItalic", "Inter-SemiBold", "Inter-Light", "Inter-Black"} {
		data, err := fontFiles.ReadFile("fonts/" + name + ".ttf")
		if err != nil {
			panic(err)
		}
		font, err := sfnt.Parse(data)
		if err != nil {
			panic(err)
		}
		fonts = append(fonts, font)
	}
	return fonts
}

func fontFolders() []string {
	folders := []string{"/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"}
	if windows := os.Getenv("WINDIR"); windows != "" {
		folders = append(folders, filepath.Join(windows, "Fonts"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, ".local", "share", "fonts"), filepath.Join(home, ".fonts"))
	}
	return folders
}

// openFallbacks opens, best first, the installed fonts known to cover scripts
// that the embedded ones lack. They are tens of megabytes each, so they stay
// open and are read a glyph at a time.
func openFallbacks(folders []string) []*sfnt.Font {
	names := []string{
		"notosanscjk-bold.ttc", "notosanscjk-regular.ttc", "sourcehansans-bold.ttc", "sourcehansans-regular.ttc",
		"notoserifcjk-bold.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc", "droidsansfallbackfull.ttf",
		"hiragino sans gb.ttc", "applesdgothicneo.ttc", "arial unicode.ttf",
		"yugothb.ttc", "msyhbd.ttc", "msjhbd.ttc", "malgunbd.ttf",
		"dejavusans-bold.ttf",
	}
	paths := make([]string, len(names))
	for _, folder := range folders {
		// A folder that is missing or unreadable simply has no fonts.
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if i := slices.Index(names, strings.ToLower(filepath.Base(path))); i >= 0 {
				paths[i] = path
			}
			return nil
		})
	}
	var fonts []*sfnt.Font
	for _, path := range paths {
		if font := openFont(path); font != nil {
			fonts = append(fonts, font)
		}
	}
	return fonts
}

func openFont(path string) *sfnt.Font {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
		if font, err := collection.Font(0); err == nil {
			return font
		}
	}
	file.Close()
	return nil
}
