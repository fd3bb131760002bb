-- One row, once an administrator has set mail up.
CREATE TABLE mail_settings (
    id              INTEGER PRIMARY KEY CHECK (id = 1),
    host            TEXT NOT NULL,
    port            INTEGER NOT NULL,
    security        TEXT NOT NULL CHECK (security IN ('starttls', 'tls', 'none')),
    username        TEXT NOT NULL,
    sealed_password TEXT,
    sender          TEXT NOT NULL,
    link_address    TEXT NOT NULL -- where the links in a message lead; never taken from the request that causes it
);
