package youtube

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

const inventedVideo = `{"type":"video","title":"Walking the\nSalt Road","author_name":"Ann Walks","author_url":"https://www.youtube.com/@ann","thumbnail_url":"https://i.ytimg.com/vi/a.jpg"}`

func TestInventedVideo(t *testing.T) {
	stage := providertest.NewStage(t, Service())
	query := providertest.ByID(provider.Video, format.YouTubeID, "a1B2c3D4-_0")
	query.Title = "What the file is called"
	testenv.Equal(t, "the video", providertest.Search(t, Client{stage.Play(providertest.On("", inventedVideo))}, query, 1)[0], provider.Record{
		Key: "a1B2c3D4-_0", Kind: provider.Video, PageURL: "https://www.youtube.com/watch?v=a1B2c3D4-_0",
		CoverURL: "https://i.ytimg.com/vi/a.jpg", ThumbnailURL: "https://i.ytimg.com/vi/a.jpg",
		Facts: format.Facts{Title: "Walking the Salt Road", Series: "Ann Walks", IDs: query.IDs},
	})
	testenv.Equal(t, "all that was sent", stage.Heard()[0].Address, "/oembed?format=json&url=https://www.youtube.com/watch?v=a1B2c3D4-_0")
	for _, status := range []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound} {
		client := Client{stage.Play(providertest.On("", http.StatusText(status)).As(status))}
		_, err := client.Get(t.Context(), provider.Video, "a1B2c3D4-_0")
		testenv.Equal(t, http.StatusText(status), err, provider.ErrAbsent)
		providertest.Failed(t, client.Test(t.Context()), strconv.Itoa(status))
	}
}

func TestFaults(t *testing.T) {
	providertest.CheckCatalogue[Client](providertest.NewStage(t, Service()), []providertest.Answer{providertest.On("", inventedVideo)}, "a1B2c3D4-_0", providertest.ByID(provider.Video, format.YouTubeID, "a1B2c3D4-_0"))
}
