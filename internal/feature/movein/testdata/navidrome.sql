-- The tables and columns of Navidrome 0.63 that an import reads.
CREATE TABLE goose_db_version (id INTEGER PRIMARY KEY, version_id INTEGER NOT NULL, is_applied INTEGER NOT NULL);
INSERT INTO goose_db_version (version_id, is_applied) VALUES (0, 1), (20260703013908, 1);
CREATE TABLE user (id varchar PRIMARY KEY, user_name varchar NOT NULL UNIQUE);
CREATE TABLE library (id INTEGER PRIMARY KEY, path TEXT NOT NULL);
CREATE TABLE artist (id varchar PRIMARY KEY, name varchar NOT NULL);
CREATE TABLE album (id varchar PRIMARY KEY, name varchar NOT NULL, album_artist varchar NOT NULL, mbz_album_id varchar DEFAULT '');
CREATE TABLE media_file (
    id varchar PRIMARY KEY, library_id INTEGER DEFAULT 1, path varchar NOT NULL, size INTEGER DEFAULT 0, duration REAL DEFAULT 10,
    title varchar DEFAULT '', album varchar DEFAULT '', album_id varchar DEFAULT '', artist varchar DEFAULT '', album_artist varchar DEFAULT '',
    disc_number INTEGER DEFAULT 0, track_number INTEGER DEFAULT 0, mbz_recording_id varchar DEFAULT '');
CREATE TABLE media_file_artists (media_file_id varchar, artist_id varchar, role varchar);
CREATE TABLE annotation (
    user_id varchar, item_id varchar, item_type varchar DEFAULT 'media_file', play_count INTEGER DEFAULT 0, play_date datetime,
    rating INTEGER DEFAULT 0, starred bool DEFAULT FALSE, starred_at datetime, UNIQUE (user_id, item_id, item_type));
CREATE TABLE playlist (
    id varchar PRIMARY KEY, name varchar, comment varchar DEFAULT '', owner_id varchar, created_at datetime,
    path varchar DEFAULT '', sync bool DEFAULT FALSE, rules varchar);
CREATE TABLE playlist_tracks (id INTEGER, playlist_id varchar, media_file_id varchar);
