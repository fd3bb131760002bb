package commons

import (
	"context"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const inventedFile = `{"query":{"pages":{"7":{"pageid":7,"imageinfo":[{"url":"https://upload.wikimedia.org/a.tif","thumburl":"https://upload.wikimedia.org/500px-a.jpg",
"extmetadata":{"Artist":{"value":"<p><a href=\"//x\">Ann</a></p><p>Reed &amp; Co</p>"},"LicenseShortName":{"value":"CC0"}}}]}}}}`

func TestRecordedPictures(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("File:Nirvana", providertest.Recording(t, "commons/imageinfo-nirvana.json")), providertest.On("File:KBS", providertest.Recording(t, "commons/imageinfo-via-wikidata.json")))}
	picture, err := client.Picture(t.Context(), "Nirvana around 1992.jpg")
	testenv.Must(t, err)
	testenv.Equal(t, "the picture", picture, Picture{
		"https://upload.wikimedia.org/wikipedia/commons/1/19/Nirvana_around_1992.jpg", "P.B. Rage from USA, CC BY-SA 2.0",
		"https://commons.wikimedia.org/wiki/File:Nirvana_around_1992.jpg",
	})
	picture, err = client.Picture(t.Context(), `KBS "The Producers" press conference, 11 May 2015 10.jpg`)
	testenv.Must(t, err)
	testenv.Equal(t, "one marked missing", picture.URL, "https://upload.wikimedia.org/wikipedia/commons/6/60/KBS_%22The_Producers%22_press_conference%2C_11_May_2015_10.jpg")
}

func TestInventedPictures(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	client := Client{stage.Play(providertest.On("File:A b.tif", inventedFile), providertest.On("File:Gone", `{"query":{"pages":{"-1":{"missing":""}}}}`), providertest.On("", `{"error":{"code":"ratelimited"}}`))}
	picture, err := client.Picture(t.Context(), "A b.tif")
	testenv.Must(t, err)
	testenv.Equal(t, "the picture", picture, Picture{"https://upload.wikimedia.org/500px-a.jpg", "Ann Reed & Co, CC0", "https://commons.wikimedia.org/wiki/File:A_b.tif"})
	for _, name := range []string{"Gone.jpg", "", "a.jpg|File:b.jpg"} {
		_, err := client.Picture(t.Context(), name)
		testenv.Equal(t, name, err, provider.ErrAbsent)
	}
	testenv.Equal(t, "widths asked for", stage.Asked("iiurlwidth"), []string{"500", "500"})
	_, err = client.Picture(t.Context(), "Busy.jpg")
	providertest.Failed(t, err, "fewer requests")
}

func TestFaults(t *testing.T) {
	providertest.NewStage(t, Service()).CheckFaults([]providertest.Answer{providertest.On("", inventedFile)}, map[string]providertest.Call{
		"Test":    func(ctx context.Context, l *provider.Line) error { return Client{l}.Test(ctx) },
		"Picture": providertest.Calling(func(ctx context.Context, l *provider.Line) (any, error) { return Client{l}.Picture(ctx, "a.tif") }),
	})
}
