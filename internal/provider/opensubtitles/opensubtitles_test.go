package opensubtitles

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

func found(t *testing.T, line *provider.Line, query Query) (ids []string) {
	t.Helper()
	subtitles, err := Client{line}.Search(t.Context(), query)
	testenv.Must(t, err)
	for _, subtitle := range subtitles {
		ids = append(ids, subtitle.ID)
	}
	return ids
}

func TestRecordedSearches(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	line := stage.Play(
		providertest.On("/subtitles?imdb_id=770828&languages=de", providertest.Recording(t, "opensubtitles/search-imdb-man-of-steel.json")),
		providertest.On("moviehash=5b8f8f4e41ccb21e", providertest.Recording(t, "opensubtitles/search-hash-man-of-steel.json")),
		providertest.On("query=the fall", providertest.Recording(t, "opensubtitles/search-empty.json")),
		providertest.On("season_number=7", providertest.Recording(t, "opensubtitles/search-episode-big-bang-s07e05.json")),
		providertest.On("/download", providertest.Recording(t, "opensubtitles/error-login-401.json")).As(http.StatusUnauthorized))
	testenv.Equal(t, "by IMDb id, most used first", found(t, line, Query{IMDbID: "tt0770828", Language: "de"}), []string{"961964", "965287", "962352", "5276290", "965292", "7601680"})
	byHash := found(t, line, Query{Title: "Man of Steel", Year: 2013, Hash: "5B8F8F4E41CCB21E"})
	testenv.Equal(t, "by hash, less another title's", []any{len(byHash), byHash[0], slices.Contains(byHash, "3249003")}, []any{11, "957714", false})
	testenv.Equal(t, "nothing", found(t, line, Query{Title: "The Fall", Language: "pt", Season: new(3), Episode: new(1)}), nil)

	subtitles, err := Client{line}.Search(t.Context(), Query{Title: "The Big Bang Theory", Language: "de", Year: 2007, Season: new(7), Episode: new(5)})
	testenv.Must(t, err)
	testenv.Equal(t, "an episode", subtitles, []Subtitle{
		{"2822058", "de", "The.Big.Bang.Theory.S07E05.720p.HDTV.X264-DIMENSION.de-SC+TV4U", false},
		{"4785161", "de", "The.Big.Bang.Theory.S07E05.German.DL.1080p.BluRay.x264", true},
	})
	testenv.Equal(t, "by the show's id", found(t, line, Query{IMDbID: "tt0898266", Language: "de", Season: new(7), Episode: new(5)}), []string{"2822058", "4785161"})
	testenv.Equal(t, "another episode", found(t, line, Query{IMDbID: "tt0898266", Language: "de", Season: new(7), Episode: new(6)}), nil)
	_, err = Client{line}.Download(t.Context(), "1")
	providertest.Failed(t, err, "does not accept the key")
}

const inventedFile = "1\n00:00:01,000 --> 00:00:02,000\nOlá\n"

func inventedScript() []providertest.Answer {
	var hits []string
	for i, particulars := range []string{
		`"download_count":5`, `"download_count":9,"ai_translated":true`, `"moviehash_match":true`, `"foreign_parts_only":true`, `"language":"es"`,
		`"files":[{"file_id":60},{"file_id":61}]`, `"moviehash_match":true,"feature_details":{"year":1950}`, `"moviehash_match":true,"feature_details":{"title":"Sand"}`,
	} {
		hits = append(hits, fmt.Sprintf(`{"attributes":{"language":"pt-BR","files":[{"file_id":%d}],
"feature_details":{"feature_type":"Movie","title":"The Salt Road","year":1999},%s}}`, i+1, particulars))
	}
	return []providertest.Answer{
		providertest.On("/subtitles?", `{"data":[`+strings.Join(hits, ",")+`]}`),
		providertest.On("/download?", `{"link":"https://www.opensubtitles.com/files/a.srt","remaining":4}`), providertest.On("/files/a.srt", inventedFile),
	}
}

func TestInventedSearchAndDownload(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	line := stage.Play(inventedScript()...)
	testenv.Equal(t, "subtitles", found(t, line, Query{Title: "The Salt Road", Year: 2000, Language: "pt", Hash: "malformed"}), []string{"3", "1", "2"})
	testenv.Equal(t, "by a hash alone", found(t, line, Query{Hash: "0123456789abcdef"}), nil)
	file, err := Client{line}.Download(t.Context(), "3")
	testenv.Must(t, err)
	testenv.Equal(t, "the file", string(file), inventedFile)
	_, err = Client{line}.Download(t.Context(), "3,")
	testenv.Equal(t, "a malformed id", err, provider.ErrAbsent)
	heard := stage.Heard()
	testenv.Equal(t, "what was sent", []any{len(heard), heard[0].Address, heard[1].Body}, []any{3, "/subtitles?languages=pt-br,pt-pt&query=the salt road", `{"file_id":3}`})
	testenv.Equal(t, "keys sent", []string{heard[0].Header.Get("Api-Key"), heard[1].Header.Get("Api-Key"), heard[2].Header.Get("Api-Key")}, []string{providertest.Key, providertest.Key, ""})

	_, err = Client{stage.Play(providertest.On("", `{"link":"https://elsewhere.invalid/a.srt"}`))}.Download(t.Context(), "3")
	testenv.Equal(t, "a link to elsewhere", err, provider.ErrUntrusted)
	_, err = Client{stage.Play(providertest.On("", `{"remaining":-1}`).As(http.StatusNotAcceptable))}.Download(t.Context(), "3")
	providertest.Failed(t, err, "OpenSubtitles allows no more downloads today")
}

func TestHash(t *testing.T) {
	file := make([]byte, 3*hashedBytes)
	file[0], file[9], file[hashedBytes] = 1, 2, 3
	copy(file[len(file)-8:], bytes.Repeat([]byte{0xff}, 8))
	hash, err := Hash(bytes.NewReader(file), int64(len(file)))
	testenv.Must(t, err)
	testenv.Equal(t, "the size, plus 1, plus 0x200, less 1, and nothing of the middle", hash, "0000000000030200")
	hash, err = Hash(bytes.NewReader(file), 2*hashedBytes-1)
	testenv.Must(t, err)
	testenv.Equal(t, "a short file's", hash, "")
	_, err = Hash(bytes.NewReader(file), int64(len(file))+1)
	testenv.Equal(t, "a file that has shrunk", err, io.ErrUnexpectedEOF)
}

func TestFaults(t *testing.T) {
	providertest.NewStage(t, Service()).CheckFaults(inventedScript(), map[string]providertest.Call{
		"Test": func(ctx context.Context, l *provider.Line) error { return Client{l}.Test(ctx) },
		"Search": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) {
			return Client{l}.Search(ctx, Query{Title: "Salt"})
		}),
		"Download": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Download(ctx, "3") }),
	})
}
