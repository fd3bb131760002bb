package access

// tasteScope hides a learned taste whole once any title that it was learned from is hidden or gone.
// The check of a Work in listed_by_trait is no EXISTS, which SQLite would make a join and then sort every row.
const tasteScope = `
work_traits AS {view} main.work_traits t WHERE {work} t.work_id)),
listed_by_trait AS {view} main.work_traits t INDEXED BY work_traits_by_trait
	WHERE t.library_id IN ({libraries}) AND t.rating_age IN ({ages}) AND (SELECT true FROM works w WHERE w.id = t.work_id)),
user_taste_profiles AS {view} main.user_taste_profiles t
	WHERE {own} AND NOT EXISTS (SELECT 1 FROM json_each(t.learned_from) source WHERE NOT {work} unhex(source.key)))),
profile_taste_overrides AS {view} main.profile_taste_overrides t WHERE {own}),`
