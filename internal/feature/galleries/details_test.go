package galleries_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/galleries"
	"github.com/alcove-library/alcove/internal/format/synth"
)

func TestHiddenDetailsAreInNoReplyHeaderOrByte(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	wren, root := a.Member("Wren"), filepath.Join(apptest.RealTempDir(t), "SecretFolder")
	video := filepath.Join(root, "Clips", "SecretClip.mov")
	a.Encode(video, "-f lavfi -i color=size=32x18 -f lavfi -i sine -t 0.2 -c:v libx264 -c:a aac -metadata location=+48.8600+002.3500/ -metadata title=SecretTitle "+
		"-metadata:s handler_name=SecretTrack -bsf:v h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+SecretFrame")
	clip, err := os.ReadFile(video)
	apptest.Must(t, err)
	a.Encode(filepath.Join(root, "Clips", "SecretOld.avi"), "-f lavfi -i color=size=32x18 -t 0.1 -c:v mjpeg")
	taken := synth.Photo{Latitude: 48.86, Longitude: 2.35, Model: "SecretCamera", Description: "SecretCaption", People: []string{"SecretFriend"}}
	a.Write(filepath.Join(root, "Own", "SecretLive.jpg"), apptest.Photo(taken))
	a.Write(filepath.Join(root, "Own", "SecretLive.mov"), clip)
	taken.Motion = clip
	a.Write(filepath.Join(root, "Own", "SecretMotion.jpg"), taken.JPEG())
	a.LinkView(a.Profile, func() (string, string) { return filepath.Join(root, "Own"), filepath.Join(root, "Clips") })
	a.Scan()
	id := a.NewGallery(body{"name": "Trip", "rule": apptest.Rule("file_type", "neq", "SecretRule")})

	// found returns which of the details are anywhere in what a visitor can fetch, and how many videos they were given.
	details := []string{"SecretLive", "SecretClip", "SecretCamera", "SecretCaption", "SecretTitle", "SecretTrack", "SecretFrame", "France", "+48.86", "Exif", "Secret"}
	found := func(c *apptest.Client, path string) (leaked []string, videos int) {
		targets := []string{"/api/v1/" + path, "/api/v1/" + path + "/items", "/api/v1/" + path + "/months", "/stream/" + path + "/zip"}
		items := apptest.Items[galleries.GalleryItem](c, path+"/items?q=nowhere&place=Peru")
		apptest.Equal(t, "items, whatever is searched for", len(items), 4)
		for _, item := range items {
			at := path + "/items/" + item.ID.String()
			targets = append(targets, "/api/v1/"+at, "/stream/"+at+"/picture", "/stream/"+at+"/picture?size=full", "/stream/"+at+"/original?download=true", "/stream/"+at+"/motion")
		}
		var told strings.Builder
		for _, target := range targets {
			reply := c.Do(get, target, nil)
			fmt.Fprint(&told, reply.Header(), reply.Body)
			if strings.HasPrefix(reply.Header().Get("Content-Type"), "video/") && strings.Contains(reply.Body.String(), "avc1") {
				videos++
			}
		}
		return slices.DeleteFunc(slices.Clone(details), func(word string) bool { return !strings.Contains(told.String(), word) }), videos
	}
	shown := a.PublicLink(a.Client, id, body{"days": 1, "allow_downloads": true, "show_details": true})
	leaked, _ := found(shown.Client, shown.Path)
	apptest.Equal(t, "with details shown", leaked, details)

	hidden := a.PublicLink(a.Client, id, body{"days": 1, "allow_downloads": true})
	a.Act(put, pathOf(id)+"/shares", body{"shares": []body{{"profile_id": wren.Profile, "permission": "view"}}})
	for path, c := range map[string]*apptest.Client{hidden.Path: hidden.Client, pathOf(id): wren} {
		leaked, videos := found(c, path)
		apptest.Equal(t, "details, and videos, at "+path, fmt.Sprint(leaked, videos), "[] 3")
	}
	zipped := hidden.Do(get, "/stream/"+hidden.Path+"/zip", nil).Body.Bytes()
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	apptest.Must(t, err)
	var endings []string
	for _, file := range archive.File {
		endings = append(endings, filepath.Ext(file.Name))
	}
	apptest.Equal(t, "the zip, which names the video that is held back", slices.Sorted(slices.Values(endings)), []string{".jpg", ".jpg", ".mp4", ".txt"})
	opened := hidden.Expect(200, post, "/api/v1/public-link-visits", body{"token": hidden.Token})
	apptest.Equal(t, "the page's head has a detail", strings.Contains(opened, "Secret"), false)
}
