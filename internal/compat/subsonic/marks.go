package subsonic

import (
	"slices"

	"github.com/alcove-library/alcove/internal/feature/personal"
)

// star finds everything first, so that one unknown id changes nothing.
func (s *server) star(r *request) (*answer, error) {
	ids := slices.Concat(r.list("id"), r.list("albumId"), r.list("artistId"))
	if len(ids) == 0 {
		r.require("id")
	}
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	subjects := make([]subject, len(ids))
	for i, id := range ids {
		if subjects[i], err = subjectOf(shelf, id); err != nil {
			return nil, err
		}
	}
	for _, about := range subjects {
		if err := s.mark(r, about, new(r.method == "star"), nil); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (s *server) setRating(r *request) (*answer, error) {
	r.require("rating")
	rating := r.number("rating", 0)
	if !slices.Contains([]float64{0, 1, 2, 3, 4, 5}, rating) {
		r.note(fail(generic, "A rating is 1 to 5 stars, or 0 for none."))
	}
	_, about, err := r.subject()
	if err != nil {
		return nil, err
	}
	return nil, s.mark(r, about, nil, new(int(rating)))
}

func (s *server) mark(r *request, about subject, liked *bool, rating *int) error {
	if about.work.IsZero() {
		return personal.MarkPerson(r.ctx, r.Call, about.artist, personal.PersonMarks{Liked: liked, Rating: rating})
	}
	_, err := s.Keeper.Mark(r.ctx, r.Call, about.work, personal.MarksChange{Liked: liked, Rating: rating})
	return err
}
