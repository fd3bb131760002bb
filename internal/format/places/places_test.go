package places

import (
	"math"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestPositionsAreNamedAndGivenTheirZone(t *testing.T) {
	var atlas Atlas
	for name, c := range map[string]struct {
		latitude, longitude float64
		want                Place
		zone                string
	}{
		"a town":                  {43.46745, 11.88513, Place{"Arezzo", "Tuscany", "Italy", "IT"}, "Europe/Rome"},
		"within a city":           {48.8584, 2.2945, Place{"Paris", "Île-de-France", "France", "FR"}, "Europe/Paris"},
		"a town beside that city": {48.8049, 2.1204, Place{"Versailles", "Île-de-France", "France", "FR"}, "Europe/Paris"},
		"south and west":          {-22.9519, -43.2105, Place{"Rio de Janeiro", "Rio de Janeiro", "Brazil", "BR"}, "America/Sao_Paulo"},
		"far from any town":       {65.05558, -16.6257, Place{"", "Northeast", "Iceland", "IS"}, "Atlantic/Reykjavik"},
		"across the date line":    {-16.8, -179.95, Place{"", "Northern", "Fiji", "FJ"}, "Pacific/Fiji"},
		"at sea":                  {30, -40, Place{}, ""},
		"nowhere":                 {math.NaN(), 1, Place{}, ""},
	} {
		place, found := atlas.Find(c.latitude, c.longitude)
		testenv.Equal(t, name, place, c.want)
		testenv.Equal(t, name+" is found", found, c.want != Place{})
		if zone := atlas.Zone(c.latitude, c.longitude); (zone == nil) != (c.zone == "") || (zone != nil && zone.String() != c.zone) {
			t.Errorf("%s: the zone is %v, want %s", name, zone, c.zone)
		}
	}
	for _, area := range atlas.areas {
		if area.zone() == nil || area.Country == "" {
			t.Errorf("%v lacks a zone or a country", area.Place)
		}
	}
}

func BenchmarkUnpack(b *testing.B) {
	for b.Loop() {
		new(Atlas).unpack()
	}
}

func BenchmarkFindAndZone(b *testing.B) {
	var atlas Atlas
	atlas.Find(0, 0)
	for b.Loop() {
		atlas.Find(48.8584, 2.2945)
		atlas.Zone(48.8584, 2.2945)
	}
}
