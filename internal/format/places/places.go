// Package places names the town nearest to a position, and gives its time zone,
// with no network. Its list of towns is from GeoNames; see README.md here.
package places

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files
)

// Credit is the acknowledgement that the list's licence asks for, wherever its names are shown.
const Credit = "Place names from GeoNames (geonames.org), under CC BY 4.0"

// How far from a town its name, its region and its time zone are taken to hold.
const (
	townWithinKM   = 30
	regionWithinKM = 100
	zoneWithinKM   = 300
)

const kmPerDegree = 111.2

//go:embed towns.tsv.gz
var packedTowns []byte

// Place is where a position is, in English. Far from any town it has only a Region and a Country.
type Place struct {
	Town, Region, Country string
	// CountryCode is ISO 3166's two letters.
	CountryCode string
}

// Atlas answers from the list, which it unpacks when first asked. Its zero value
// is ready, and safe for concurrent use.
type Atlas struct {
	once sync.Once
	// towns is in order of latitude.
	towns []town
	areas []area
	names string
}

type town struct {
	latitude, longitude float32
	nameStart, nameEnd  uint32
	area                uint16
	// reachKM is a guess, from its population, at how far the town spreads.
	reachKM uint8
}

// area is the towns of one region that keep one time.
type area struct {
	Place
	zone func() *time.Location
}

// Find returns the place at a position; false if that is at sea or in a wilderness.
func (a *Atlas) Find(latitude, longitude float64) (Place, bool) {
	// A city's outskirts are nearer to the next village than to its centre, so being within a town's
	// reach comes before nearness, and the deeper within the better.
	found := a.best(latitude, longitude, townWithinKM, func(t *town, km float64) float64 {
		if reach := float64(t.reachKM); km < reach {
			return km/reach - 1
		}
		return km - float64(t.reachKM)
	})
	if found != nil {
		place := a.areas[found.area].Place
		place.Town = a.names[found.nameStart:found.nameEnd]
		return place, true
	}
	if found = a.best(latitude, longitude, regionWithinKM, byDistance); found != nil {
		return a.areas[found.area].Place, true
	}
	return Place{}, false
}

// Zone returns the time zone of the town nearest to a position, or nil if none is near.
func (a *Atlas) Zone(latitude, longitude float64) *time.Location {
	for _, withinKM := range []float64{townWithinKM / 3, zoneWithinKM / 5, zoneWithinKM} {
		if found := a.best(latitude, longitude, withinKM, byDistance); found != nil {
			return a.areas[found.area].zone()
		}
	}
	return nil
}

func byDistance(_ *town, km float64) float64 { return km }

// best returns the town of lowest cost within a distance, or nil.
func (a *Atlas) best(latitude, longitude, withinKM float64, cost func(t *town, km float64) float64) (found *town) {
	a.once.Do(a.unpack)
	band, squeeze, lowest := withinKM/kmPerDegree, math.Cos(latitude*math.Pi/180), math.Inf(1)
	first, _ := slices.BinarySearchFunc(a.towns, latitude-band, func(t town, south float64) int { return cmp.Compare(float64(t.latitude), south) })
	for i := first; i < len(a.towns) && float64(a.towns[i].latitude) <= latitude+band; i++ {
		t := &a.towns[i]
		east := math.Abs(float64(t.longitude) - longitude)
		if east > 180 {
			east = 360 - east
		}
		if east *= squeeze; east > band {
			continue
		}
		if km := kmPerDegree * math.Hypot(east, float64(t.latitude)-latitude); km <= withinKM && cost(t, km) < lowest {
			found, lowest = t, cost(t, km)
		}
	}
	return found
}

// unpack reads what tools/places wrote. That is part of the program, so a fault in it is a panic.
func (a *Atlas) unpack() {
	text := string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packedTowns))))))
	var names strings.Builder
	zones := map[string]func() *time.Location{}
	for line := range strings.Lines(text) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		code, country, region, zone, towns := strings.Clone(fields[0]), strings.Clone(fields[1]), strings.Clone(fields[2]), strings.Clone(fields[3]), fields[4:]
		if zones[zone] == nil {
			zones[zone] = sync.OnceValue(func() *time.Location {
				location, _ := time.LoadLocation(zone) // a zone that this system lacks is no zone
				return location
			})
		}
		count, latitude, longitude := len(towns)/4, 0, 0
		for i, name := range towns[:count] {
			latitude, longitude = latitude+must(strconv.Atoi(towns[count+i])), longitude+must(strconv.Atoi(towns[2*count+i]))
			a.towns = append(a.towns, town{
				float32(latitude) / 1000, float32(longitude) / 1000, uint32(names.Len()), uint32(names.Len() + len(name)),
				uint16(len(a.areas)), uint8(must(strconv.Atoi(towns[3*count+i]))),
			})
			names.WriteString(name)
		}
		a.areas = append(a.areas, area{Place{Region: region, Country: country, CountryCode: code}, zones[zone]})
	}
	a.names = names.String()
	slices.SortFunc(a.towns, func(a, b town) int { return cmp.Compare(a.latitude, b.latitude) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("places: " + err.Error())
	}
	return value
}
