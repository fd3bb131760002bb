package access

// upkeepScope is for what administrators read of the server's own work. An entry of the Activity log
// outlives its title and its library, but while they last it is seen only by those who see them.
// What has no rating to go by, as a count or a title that has gone, is kept from anyone with a limit.
const upkeepScope = `,
scheduled_task_runs AS {view} main.scheduled_task_runs t WHERE {administers}),
transaction_log AS {view} main.transaction_log t WHERE {administers} AND {unlimited}),
system_activity AS {view} main.system_activity t WHERE {administers}
	AND (t.library_id IS NULL OR +t.library_id IN ({libraries}) OR +t.library_id NOT IN (SELECT id FROM main.libraries))
	AND CASE t.entity_type
		WHEN 'Work' THEN {unlimited} OR {work} t.entity_id)
		WHEN 'Titles' THEN {unlimited}
		WHEN 'PersonalMedia' THEN t.entity_id IN (SELECT id FROM open_spaces)
		ELSE true
	END)`
