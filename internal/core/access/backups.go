package access

const backupScope = `,
backup_settings AS {view} main.backup_settings t WHERE {administers}),
backup_destinations AS {view} main.backup_destinations t WHERE {administers}),
backup_copies AS {view} main.backup_copies t WHERE {administers})`
