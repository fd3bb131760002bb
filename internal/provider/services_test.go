package provider_test

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/apple"
	"github.com/alcove-library/alcove/internal/provider/audnexus"
	"github.com/alcove-library/alcove/internal/provider/comicvine"
	"github.com/alcove-library/alcove/internal/provider/commons"
	"github.com/alcove-library/alcove/internal/provider/coverart"
	"github.com/alcove-library/alcove/internal/provider/lrclib"
	"github.com/alcove-library/alcove/internal/provider/musicbrainz"
	"github.com/alcove-library/alcove/internal/provider/openlibrary"
	"github.com/alcove-library/alcove/internal/provider/opensubtitles"
	"github.com/alcove-library/alcove/internal/provider/tmdb"
	"github.com/alcove-library/alcove/internal/provider/tvmaze"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
	"github.com/alcove-library/alcove/internal/provider/wikipedia"
	"github.com/alcove-library/alcove/internal/provider/youtube"
)

func TestEveryServiceIsDescribed(t *testing.T) {
	var ids []string
	for _, s := range []provider.Service{
		wikidata.Service(), wikipedia.Service(), commons.Service(), openlibrary.Service(), apple.Service(), audnexus.Service(), musicbrainz.Service(),
		coverart.Service(), tmdb.Service(), tvmaze.Service(), comicvine.Service(), youtube.Service(), lrclib.Service(), opensubtitles.Service(),
	} {
		testenv.Equal(t, "whether "+s.ID+" is taken", slices.Contains(ids, s.ID), false)
		ids = append(ids, s.ID)
		if s.Gap <= 0 || s.KeepFor <= 0 || s.KeepFor > 7*24*time.Hour {
			t.Errorf("%s is asked every %v and kept for %v", s.ID, s.Gap, s.KeepFor)
		}
		if !strings.HasPrefix(s.BaseURL, "https://") || strings.HasSuffix(s.BaseURL, "/") || !strings.HasPrefix(s.Home, "https://") {
			t.Errorf("%s is at %s and %s", s.ID, s.BaseURL, s.Home)
		}
		for _, sentence := range []string{s.Gives, s.Sends, s.Credit} {
			testenv.Equal(t, s.ID+" ends a sentence: "+sentence, strings.HasSuffix(sentence, "."), true)
		}
	}
}

func FuzzTextIsSafeToStoreAndToSend(f *testing.F) {
	for _, seed := range []string{"Don’t “Panic”: a/b AND -c*", "<p>One</p>\x00\xff two", strings.Repeat("é. ", 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if text := provider.Text(raw); !utf8.ValidString(text) || utf8.RuneCountInString(text) > 500 || strings.ContainsFunc(text, unicode.IsControl) {
			t.Errorf("Text gave %q", text)
		}
		if prose := provider.Prose(raw); !utf8.ValidString(prose) || utf8.RuneCountInString(prose) > 5000 {
			t.Errorf("Prose gave %q", prose)
		}
		if words := provider.Words(raw); strings.ContainsAny(words, `+-&|!(){}[]^"~*?:\/=<>ANDORT`) {
			t.Errorf("Words gave %q", words)
		}
	})
}
