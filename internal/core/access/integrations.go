package access

// integrationScope is for what tells other programs, and administrators, of what happens.
const integrationScope = `,
notifications AS {view} main.notifications t WHERE {administers}),
approval_records AS {view} main.approval_records t WHERE {administers}),
application_webhooks AS {view} main.application_webhooks t WHERE {administers}),
application_webhook_deliveries AS {view} main.application_webhook_deliveries t WHERE {administers}),
application_webhook_attempts AS {view} main.application_webhook_attempts t WHERE {administers}),
webhook_playback_consents AS {view} main.webhook_playback_consents t WHERE {own})` + pluginServiceScope
