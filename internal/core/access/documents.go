package access

// documentScope shows a name to whoever made it, and to whoever sees an item that has it.
const documentScope = `,
document_spaces AS MATERIALIZED (SELECT id FROM open_spaces WHERE (SELECT documents_enabled FROM own_view_policy)),
doc_item_details AS {view} main.doc_item_details t WHERE {item} t.item_id)),
doc_field_values AS {view} main.doc_field_values t WHERE {item} t.item_id)),
doc_names AS {view} main.doc_names t WHERE +t.space_id IN (SELECT id FROM document_spaces) AND (t.created_by_profile_id = {keeper} OR CASE t.kind
	WHEN 'correspondent' THEN EXISTS (SELECT 1 FROM doc_item_details d WHERE d.correspondent_id = t.id)
	WHEN 'document_type' THEN EXISTS (SELECT 1 FROM doc_item_details d WHERE d.doc_type_id = t.id)
	ELSE EXISTS (SELECT 1 FROM main.tags g CROSS JOIN main.local_item_tag_links l ON l.tag_id = g.id CROSS JOIN local_items i ON i.id = l.item_id
		WHERE g.match_key = t.match_key AND l.source <> 'removed' AND +i.space_id = t.space_id) END)),
doc_field_definitions AS {view} main.doc_field_definitions t WHERE +t.space_id IN (SELECT id FROM document_spaces)
	AND (t.created_by_profile_id = {keeper} OR EXISTS (SELECT 1 FROM doc_field_values v WHERE v.field_id = t.id AND v.value <> ''))),
doc_rules AS {view} main.doc_rules t WHERE ` + ownInDocumentSpace + `),
doc_saved_views AS {view} main.doc_saved_views t WHERE ` + ownInDocumentSpace + `),
doc_preferences AS {view} main.doc_preferences t WHERE t.profile_id = {keeper}),
household_locales AS {view} main.household_locales t WHERE t.household_id = {household})`

// ownInDocumentSpace is for what is as private as its maker's Personal Space, whichever space it is about.
const ownInDocumentSpace = `t.owner_profile_id = {own_space} AND +t.space_id IN (SELECT id FROM document_spaces)`
