package access

import (
	"regexp"
	"strconv"
	"strings"
)

// Ratings and limits compare as ages, from 0 to AdultsOnly.
const (
	// Unrated is hidden from a profile with a limit, unless it allows the unrated.
	Unrated = -1
	// AdultsOnly is above every limit.
	AdultsOnly = 18
)

var namedRatings = map[string]int{
	"G": 0, "TV-G": 0, "TV-Y": 0, "U": 0, "UC": 0, "E": 0, "EC": 0, "AL": 0, "TP": 0, "BTL": 0,
	"EVERYONE": 0, "ALL": 0, "ALL-AGES": 0, "KIDS": 0, "EARLY-CHILDHOOD": 0,
	"TV-Y7": 6, "TV-Y7-FV": 6, "KIDS-TO-ADULTS": 6,
	"PG": 8, "TV-PG": 8,
	"YA": 12, "T": 13, "TEEN": 13,
	"R": 17, "TV-MA": 17, "M": 17, "MATURE": 17,
	"NC-17": AdultsOnly, "NC17": AdultsOnly, "X": AdultsOnly, "XXX": AdultsOnly, "AO": AdultsOnly,
	"ADULT": AdultsOnly, "EXPLICIT": AdultsOnly,
}

var (
	ratingPrefix = regexp.MustCompile(`^(?:(?:[A-Z]{2,3}[:/]|[A-Z-]+:|RATED\b)-*)+`)
	ratingAsAge  = regexp.MustCompile(
		`^(?:PG|TV|E|EVERYONE|MA|MATURE|ADULTS-ONLY|R|X|M|K|NC|VM|FSK|USK|PEGI|AB|FSK-AB|AGE)?-?(\d{1,2})(?:\+|A|PG)?$`)
	ratingGaps = strings.NewReplacer(" ", "-", "_", "-")
)

// RatingAge returns the age from which a title with that rating is suitable,
// or Unrated if the rating is none that Alcove knows. Of several, written
// "US:R / DE:12", the strictest holds.
func RatingAge(rating string) int {
	age := Unrated
	for one := range strings.SplitSeq(rating, " / ") {
		age = max(age, singleRatingAge(one))
	}
	return age
}

func singleRatingAge(rating string) int {
	if rating == "" {
		return Unrated
	}
	rating, _, _ = strings.Cut(strings.ToUpper(rating), " FOR ") // "Rated R for strong language"
	rating = ratingPrefix.ReplaceAllString(ratingGaps.Replace(strings.TrimSpace(rating)), "")
	if age, named := namedRatings[rating]; named {
		return age
	}
	if match := ratingAsAge.FindStringSubmatch(rating); match != nil {
		age, _ := strconv.Atoi(match[1])
		return min(age, AdultsOnly)
	}
	return Unrated
}
