package access

// upkeepScope is for what administrators read of the server's own work. An entry of the Activity
// log outlives its title and its library, but while they last it is seen only by those who see them.
const upkeepScope = `,
scheduled_task_runs AS {view} main.scheduled_task_runs t WHERE {administers}),
transaction_log AS {view} main.transaction_log t WHERE {administers}),
system_activity AS {view} main.system_activity t WHERE {administers}
	AND (t.library_id IS NULL OR +t.library_id IN ({libraries}) OR +t.library_id NOT IN (SELECT id FROM main.libraries))
	AND (t.entity_type IS NOT 'Work' OR {work} t.entity_id)
		OR NOT EXISTS (SELECT 1 FROM main.works w WHERE w.id = t.entity_id AND w.ready_at IS NOT NULL)))`
