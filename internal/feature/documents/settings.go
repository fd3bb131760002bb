package documents

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/figures"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

// DocumentOverview is how a space's documents stand for the caller.
type DocumentOverview struct {
	InboxCount int    `json:"inbox_count" doc:"It is counted up to 1,000."`
	Sort       Sort   `json:"sort" enum:"added,document_date,title,correspondent"`
	Locale     string `json:"locale" example:"en-GB"`
	MonthFirst bool   `json:"month_first" doc:"The locale reads 3/10/2016 as the tenth of March."`
	Currency   string `json:"currency" doc:"That of the locale."`
}

func overview(ctx context.Context, call *access.Call, in *struct{ InSpace }) (o DocumentOverview, err error) {
	read := call.Read(ctx)
	found, err := DocumentFilter{InSpace: in.InSpace, State: inbox}.find(read, call.Viewer, byAdded, false)
	if err != nil {
		return o, err
	}
	waiting, err := db.Column[bool](found.rows(read, `true`, `LIMIT 1000`))
	sort, failure := preferredSort(read)
	tag, locale, unread := localeOf(read, found.space.ID)
	return DocumentOverview{len(waiting), sort, tag, locale.MonthFirst, locale.Currency}, cmp.Or(err, failure, unread)
}

func preferredSort(read db.Reader) (Sort, error) {
	sort := byAdded
	_, err := read.Query(`SELECT documents_sort FROM doc_preferences`).Find(&sort)
	return sort, err
}

func setSort(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		Sort Sort `json:"sort" enum:"added,document_date,title,correspondent"`
	}
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`INSERT OR REPLACE INTO doc_preferences VALUES (?, ?)`, call.Profile.ID, in.Body.Sort)
		return nil
	})
}

// localeOf returns that of the household which a space belongs to.
func localeOf(read db.Reader, space db.ID) (tag string, locale figures.Locale, err error) {
	set, err := read.Query(`
		SELECT locale FROM household_locales WHERE household_id = coalesce((SELECT household_id FROM main.profiles WHERE id = ?1), ?1)`, space).Find(&tag)
	if !set && err == nil {
		var lookups provider.Settings
		lookups, err = provider.LoadSettings(read)
		tag = lookups.Language + "-" + lookups.Country
	}
	locale, _ = figures.LocaleOf(tag) // one that is not known reads the day first
	return tag, locale, err
}

func setLocale(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		Locale string `json:"locale" maxLength:"35" example:"en-GB" doc:"A language and a country."`
	}
}) error {
	if _, known := figures.LocaleOf(in.Body.Locale); !known {
		return problem.Invalid("%q is not a language and a country, such as en-GB.", in.Body.Locale)
	}
	return call.Write(ctx, func(tx *db.Tx) error {
		tx.Exec(`INSERT OR REPLACE INTO household_locales VALUES (?, ?)`, call.HouseholdID(), in.Body.Locale)
		return nil
	})
}

func (d *Documents) recognition(ctx context.Context, call *access.Call, _ *struct{}) (view.Recognition, error) {
	return d.Texts.Recognition(ctx, call.Read(ctx))
}

func (d *Documents) setLanguages(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		Languages []string `json:"languages" minItems:"1" maxItems:"5" doc:"Tesseract's names for them, such as eng."`
	}
}) error {
	return call.Write(ctx, func(tx *db.Tx) error { return d.Texts.SetLanguages(ctx, tx, in.Body.Languages) })
}
