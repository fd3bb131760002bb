package access

// pluginServiceScope keeps a person's connections to plugins, and what waits to be sent for them, from everyone else.
const pluginServiceScope = `,
plugin_task_queue AS {view} main.plugin_task_queue t WHERE {administers}),
plugin_profile_connections AS {view} main.plugin_profile_connections t WHERE {own}),
plugin_outbox AS {view} main.plugin_outbox t WHERE {own})`
