package photo

import (
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func sidecar[T string | []byte](t *testing.T, contents T) Facts {
	t.Helper()
	facts, err := ReadSidecar([]byte(contents))
	testenv.Must(t, err)
	return facts
}

var regions = xmpOf(`xmp:Rating="4" exif:GPSLatitude="34,30.0S" exif:GPSLongitude="10,15,0W" photoshop:DateCreated="1987-06-05T10:11+02:00"`, `
<dc:title><rdf:Alt><rdf:li xml:lang="de">Kai</rdf:li><rdf:li xml:lang="x-default">Café &amp; quay</rdf:li></rdf:Alt></dc:title>
<crs:Look><rdf:Description crs:Name="Vivid" dc:description="Not ours"/></crs:Look>
<mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag>
  <rdf:li><rdf:Description mwg-rs:Name="Ada Vell" mwg-rs:Type="Face"><mwg-rs:Area stArea:x="0.5"/></rdf:Description></rdf:li>
  <rdf:li rdf:parseType="Resource"><mwg-rs:Name>Zoë Marsh</mwg-rs:Name><mwg-rs:Type>Face</mwg-rs:Type></rdf:li>
  <rdf:li mwg-rs:Name="Biscuit" mwg-rs:Type="Pet"/><rdf:li mwg-rs:Type="Face"/>
</rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>
<MP:RegionInfo><rdf:Description><MPRI:Regions><rdf:Bag>
  <rdf:li MPReg:PersonDisplayName="ada vell"/><rdf:li><rdf:Description><MPReg:PersonDisplayName>Tom Reed</MPReg:PersonDisplayName></rdf:Description></rdf:li>
</rdf:Bag></MPRI:Regions></rdf:Description></MP:RegionInfo>`)

const takeout = `{"title": "IMG_1.jpg", "description": "At the café", "favorited": true,
"creationTime": {"timestamp": "1700000000"}, "photoTakenTime": {"timestamp": "1672963747"},
"geoData": {"latitude": 0.0, "longitude": 0.0}, "geoDataExif": {"latitude": 37.5, "longitude": -122.25}, "people": [{"name": "Ada Vell"}]}`

func TestAnXMPSidecarIsReadHoweverItWasSaved(t *testing.T) {
	for name, file := range readertest.Resaved(t, string(regions), charmap.Windows1252) {
		f := sidecar(t, file)
		testenv.Equal(t, name, []any{f.Title, f.Description, f.Rating, f.People, f.Position, told(f.Taken)},
			[]any{"Café & quay", "", 4, []string{"Ada Vell", "Zoë Marsh", "Tom Reed"}, &Position{-34.5, -10.25}, "1987-06-05T10:11:00+02:00 xmp_sidecar stated"})
	}
}

func TestATakeoutSidecarIsReadHoweverItWasSaved(t *testing.T) {
	for name, file := range readertest.Resaved(t, takeout, charmap.Windows1252) {
		f := sidecar(t, file)
		testenv.Equal(t, name, []any{f.Title, f.Description, f.Favorite, f.People, f.Position, told(f.Taken)},
			[]any{"", "At the café", true, []string{"Ada Vell"}, &Position{37.5, -122.25}, "2023-01-06T00:09:07Z takeout_sidecar utc"})
	}
}

func TestOtherDocumentsAreNoSidecars(t *testing.T) {
	for contents, want := range map[string]error{
		`{"title": "An album", "date": {}}`: format.ErrUnknownFormat, "<movie/>": format.ErrUnknownFormat,
		takeout[:90]: format.ErrDamaged, string(regions[:400]): format.ErrDamaged,
	} {
		_, err := ReadSidecar([]byte(contents))
		readertest.Is(t, contents, err, want)
	}
}

func FuzzReadSidecar(f *testing.F) {
	f.Add(regions)
	f.Add([]byte(takeout))
	f.Fuzz(func(t *testing.T, contents []byte) {
		facts, err := ReadSidecar(contents)
		checkFacts(t, facts, err)
	})
}
