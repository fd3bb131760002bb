package access

// aiScope shows a record of Local AI's work only to an administrator who sees all of the library, or the space, that it was for.
const aiScope = `,
ai_asked_titles AS {view} main.ai_asked_titles t WHERE {administers} AND {work} t.work_id)),
ai_usage_records AS {view} main.ai_usage_records t WHERE {administers}
	AND (t.library_id IS NULL OR ({unlimited} AND +t.library_id IN ({libraries})))
	AND (t.space_id IS NULL OR +t.space_id IN (SELECT id FROM open_spaces)))`
