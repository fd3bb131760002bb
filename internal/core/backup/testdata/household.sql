-- Invented rows for the tables that the round trip does not fill through the API. The kept tables must all have one.
-- {owner} and {kit} are profiles, {now} is a time, {id} is a new id, {sealed} is a sealed secret, {media} is the media folder,
-- and {work:TITLE}, {file:TITLE} and {item:FILE NAME} are looked up. Statements end a line with a semicolon.

INSERT INTO account_two_step (account_id, secret_protected, enabled_at) SELECT id, {sealed}, {now} FROM accounts WHERE profile_id = {kit};
INSERT INTO account_passkeys SELECT {id}, x'0102', id, 'Laptop', '{}', {now}, NULL FROM accounts WHERE profile_id = {kit};
INSERT INTO openid_providers VALUES ({id}, 'Login', 'https://login.example', 'alcove', {sealed});
INSERT INTO account_external_logins SELECT {id}, a.id, p.id, 'kit', 'Kit', {now}, NULL FROM accounts a, openid_providers p WHERE a.profile_id = {kit};
INSERT INTO applications VALUES ({id}, 'Remote', 'remote', '[]', 1, {now});
INSERT INTO mail_settings VALUES (1, 'mail.example', 587, 'starttls', 'alcove', {sealed}, 'alcove@example.com', 'https://example.com');
INSERT INTO household_locales SELECT id, 'en-GB' FROM households;
INSERT INTO profile_photos VALUES ({id}, {kit}, x'ffd8ff00');
INSERT INTO profile_credentials VALUES ({owner}, 'a hash', 0, NULL, {now});
INSERT INTO profile_admin_protections VALUES ({owner}, 'fixed_duration', 15);
INSERT INTO profile_given_pins VALUES ({owner});
INSERT INTO profile_library_hidden SELECT {kit}, id, {now} FROM libraries WHERE kind = 'comics';
INSERT INTO library_profile_grants SELECT id, {kit}, {now} FROM libraries WHERE kind = 'books';
INSERT INTO profile_view_policies VALUES ({kit}, 1, 1, 0, 1, 1, 1);
INSERT INTO storage_metadata VALUES ('public_links_allowed', 'true');

INSERT INTO profile_hero_settings VALUES ({kit}, 1, 2, 1, 0, 1, 0, {now});
INSERT INTO profile_hero_plugin_switches VALUES ({kit}, 'alcove.wiki-lore', {now});
INSERT INTO profile_grid_preferences VALUES ({kit}, 'watch', 'year', {now});
INSERT INTO profile_languages VALUES ({kit}, 'de', 'en', 1, {now});
INSERT INTO profile_skip_settings VALUES ({kit}, 1, 0, 0, 1, {now});
INSERT INTO profile_taste_overrides VALUES ({kit}, 'genre', 'seastories', 'Sea Stories', 'added', {now});
INSERT INTO profile_spoiler_settings VALUES ({kit}, 'everything');
INSERT INTO profile_view_preferences VALUES ({kit}, 'mine', 'compact');
INSERT INTO doc_preferences VALUES ({kit}, 'title');
INSERT INTO profile_notice_dismissals VALUES ({kit}, 'tools', '[]');
INSERT INTO person_marks SELECT {kit}, id, {now}, 5 FROM persons WHERE name = 'Ada Marsh';
INSERT INTO resume_bookmarks VALUES ({kit}, {work:Flow}, 3.5, 'here', 0, {now}, {now});
INSERT OR REPLACE INTO music_play_stats VALUES ({kit}, {work:Flow}, 7, {now});
INSERT INTO moved_in_titles VALUES ({kit}, {work:Flow}, 'navidrome', 5, 1, 4, {now});
INSERT INTO moved_in_playlists SELECT profile_id, 'navidrome', hex(collection_id), collection_id, {now} FROM profile_playlists;
INSERT OR REPLACE INTO reader_statistics VALUES ({kit}, {work:Weir}, 90.5, 2, {now});
INSERT INTO personal_activity_artwork VALUES ('a digest', x'ffd8ff01', {now});
INSERT INTO personal_activity (id, profile_id, kind, started_at, ended_at, played_seconds, finished, device_name, work_id, library_id, rating_age, work_type, title, artwork_key)
    VALUES ({id}, {kit}, 'watch', {now}, {now}, 60.0, 1, 'TV', x'0123456789abcdef0123456789abcdef', {id}, -1, 'movie', 'Long Gone', 'a digest');
INSERT INTO ereader_documents VALUES ('an old digest', {file:Weir}, NULL, 'epub', NULL, 1), ('an older digest', NULL, {work:Weir}, 'epub', NULL, NULL);
INSERT INTO ereader_places VALUES ({kit}, 'an old digest', 'kobo', 'Kobo', '/body/p[2]', 0.4, '', {now});
INSERT INTO audiobook_chapter_title_overrides VALUES ({file:Long Walk}, 1, 'The Ford', {now});
INSERT INTO media_segments VALUES ({id}, {file:Lights}, 'intro', 1000, 4000, NULL, NULL, 1, 'applied', {now});
INSERT INTO text_track_rejections VALUES ({file:Lights}, 'subtitles', 'opensubtitles', '17', {now});

INSERT INTO narrative_roots VALUES ('local:coast', 'Coast', NULL, 'Universe', NULL, 'person', NULL, {now});
INSERT INTO narrative_root_user_overrides VALUES ('local:coast', 'The Coast', NULL);
INSERT INTO plugin_lore_sources VALUES ({id}, 'local:coast', 'alcove.wiki-lore', 'Wiki lore', NULL, 'https://wiki.example');
INSERT INTO universe_placements VALUES ({work:Lights}, 'local:coast'), ({work:Weir}, NULL);
INSERT INTO work_links VALUES ({work:Lights}, {work:Weir}, 'adaptation', 'person', 1);
INSERT INTO fictional_entities VALUES ({id}, 'local:pilot', 'Character', 'Pilot', NULL, NULL, NULL, 'person', NULL, {now});
INSERT INTO fictional_entity_aliases SELECT id, 'Old Salt' FROM fictional_entities WHERE label = 'Pilot';
INSERT INTO fictional_entity_user_overrides SELECT id, 'The Pilot', NULL FROM fictional_entities WHERE label = 'Pilot';
INSERT INTO fictional_entity_work_links SELECT id, 'local:' || lower(hex({work:Lights})), 'person', NULL, 10.0, NULL, NULL, 'local:' || lower(hex({work:Weir})), 0
    FROM fictional_entities WHERE label = 'Pilot';
INSERT INTO character_performer_links SELECT id, 'local:' || lower(hex({work:Lights})), 'person', 'Ada Marsh', 'adamarsh', NULL, NULL FROM fictional_entities WHERE label = 'Pilot';
INSERT INTO entity_relationships SELECT 'person|local:pilot|enemy|Q1|' || story, 'local:pilot', 'enemy', 'Q1', story, NULL, NULL, NULL, NULL, 'person'
    FROM (SELECT 'local:' || lower(hex({work:Lights})) AS story);

INSERT INTO ai_server VALUES (1, 'http://localhost:11434/v1', {sealed}, 'invented:1b', 60000);
INSERT INTO ai_features VALUES ('vibe_tags', 'a hash');
INSERT OR REPLACE INTO lookup_settings VALUES (1, 0, 'en', 'GB', 'owner@example.com');
INSERT OR REPLACE INTO metadata_providers VALUES ('tmdb', 1, 1, NULL, NULL, {sealed});
INSERT OR REPLACE INTO folder_first_checks SELECT id, 'kept_going', 20, 11, {now}, {now} FROM library_folders WHERE path = {media} || '/Movies';
INSERT INTO identity_jobs (work_id, outcome, provider_id, provider_key, is_chosen) VALUES ({work:Weir}, 'matched', 'open_library', 'OL1W', 1), ({work:Lights}, 'kept_as_is', NULL, NULL, 0);

INSERT INTO vault_lookup_servers VALUES ({id}, 'Box', 'https://box.example/graphql', {sealed}, 0);
INSERT INTO vault_library_lookups SELECT library_id, id FROM vault_libraries, vault_lookup_servers;
INSERT INTO vault_matches SELECT {work:Secret Renamed}, id, 'Secret record', 'identify', 'identify', {now} FROM vault_lookup_servers;
INSERT INTO vault_field_sources SELECT {work:Secret Renamed}, 'title', id, 'Secret record', 'identify', 'identify', {now} FROM vault_lookup_servers;
UPDATE media_assets SET placement_locked = 1 WHERE id = {file:Secret Two};
INSERT INTO vault_lookup_waits VALUES ({work:Secret Two}, NULL);
INSERT INTO vault_artwork (id, performer_id, image) SELECT {id}, id, x'ffd8ff02' FROM vault_performers;

INSERT INTO view_gallery_shares SELECT id, {owner}, 'view', 0 FROM view_galleries;
INSERT OR IGNORE INTO view_gallery_items SELECT id, {item:beach.jpg}, 1, {now} FROM view_galleries;
INSERT INTO collection_view_sources SELECT {id}, collection_id, g.id, NULL, NULL FROM custom_collections, view_galleries g;
INSERT INTO view_space_notices VALUES ({id}, {kit}, 'pin', 'Owner', {now});
INSERT INTO view_discarded_files SELECT id, 17, 18 FROM view_sources WHERE content_kind = 'photos';
INSERT INTO view_duplicate_groups VALUES ({item:beach.jpg}, 2);
INSERT INTO view_tidy_schedules SELECT id FROM view_sources WHERE name = 'Kept';
INSERT INTO view_tidy_jobs SELECT id, 'completed', 1, 1, 0, {now} FROM view_sources WHERE name = 'Kept';
INSERT INTO view_tidy_moves SELECT {id}, id, {id}, 'a.jpg', 'b.jpg', 'moved' FROM view_sources WHERE name = 'Kept';
INSERT INTO view_received_files VALUES ({kit}, 'a digest');
INSERT INTO view_sent_names SELECT id, '/Camera/', 'IMG_1.jpg', 10, {now}, NULL FROM app_passwords;
INSERT INTO view_devices SELECT {kit}, id, 'Phone', 1, {now} FROM app_passwords;

INSERT INTO doc_names VALUES ({id}, {kit}, 'correspondent', 'Waterworks', 'waterworks', NULL, {kit}, {now});
INSERT INTO doc_field_definitions VALUES ({id}, {kit}, 'Amount', 'amount', 'money', '[]', {kit}, {now});
INSERT INTO doc_field_values SELECT {item:bill.txt}, id, '12.50', 'EUR', 'person' FROM doc_field_definitions;
INSERT INTO doc_rules VALUES ({id}, {kit}, {kit}, 'Water', 0, 'all', '[]', 0, 1, {now}, {now});
INSERT INTO doc_rule_actions SELECT r.id, 1, 'set_correspondent', n.id, NULL, '', '' FROM doc_rules r, doc_names n WHERE n.name = 'Waterworks';
INSERT INTO doc_saved_views VALUES ({id}, {kit}, {kit}, 'Bills', '{}', {now});

INSERT INTO naming_templates SELECT id, '{Title}' FROM libraries WHERE kind = 'books';
INSERT INTO organise_runs SELECT {id}, id, 'ended', NULL, 0, {now} FROM library_folders WHERE path LIKE '%/Movies';
INSERT INTO folder_organise_log (operation_id, action, source_id, old_path, target_id, new_path, outcome, is_merging, keeps_original, at)
    SELECT {id}, 'rename', id, iif(path LIKE '%/Closed', 'Secret was.mp4', 'was.mp4'), id, 'is.mp4', 'moved', 0, 0, {now} FROM library_folders;
INSERT INTO excluded_source_files SELECT {id}, id, iif(path LIKE '%/Closed', 'Secret out.mp4', 'out.mp4'), library_id, 1, 2, NULL, 'Out', 'as_is', {now}, 'Owner'
    FROM library_folders WHERE path LIKE '%/Closed' OR path LIKE '%/Movies';
INSERT INTO recycled_titles SELECT {id}, 'Binned', 'movie', library_id, {now}, 'Owner', '2999-01-01T00:00:00.000Z' FROM library_folders WHERE path LIKE '%/Movies';
INSERT INTO recycled_files SELECT t.id, f.id, 'Binned.mp4', 1, NULL, {now} FROM recycled_titles t JOIN library_folders f USING (library_id);
INSERT INTO write_back_libraries SELECT id, {now} FROM libraries WHERE kind = 'comics';
UPDATE file_write_runs SET run_interval_minutes = 0;
INSERT INTO file_written_values VALUES ({file:Flow}, 'genre', '[]', '["Folk"]');
INSERT INTO file_written_sidecars VALUES ({file:Lights}, 'a digest');
INSERT INTO import_folder VALUES (1, {media} || '/Inbox', {now});

INSERT OR REPLACE INTO notification_settings VALUES ('quiet_hours', '{}', {now});
INSERT INTO notification_channels VALUES ('phone', 'ntfy', 'Phone', 'ntfy.example', {sealed}, 0, {now});
INSERT INTO notification_channel_state (channel_id) VALUES ('phone');
INSERT INTO application_webhooks VALUES ({id}, {owner}, 'Lights', 'hub.example', {sealed}, {sealed}, '[]', 0, 0, {now});
INSERT INTO plugin_library_limits SELECT 'source:tmdb', id FROM libraries WHERE kind = 'books';
INSERT INTO plugin_records VALUES ('alcove.listenbrainz', 'notes', 'first', 2, 0, {now}, '{}'), ('alcove.listenbrainz', 'Secret notes', 'Secret One', 12, 1, {now}, '"Secret Two"');
INSERT INTO plugin_secrets VALUES ('alcove.listenbrainz', 'session', 8, 0, {sealed}), ('alcove.listenbrainz', 'Secret One', 8, 1, {sealed});
INSERT INTO webhook_playback_consents SELECT id, {kit} FROM application_webhooks;
INSERT INTO approval_records SELECT {id}, 'webhook', hex(id), 'a digest', '{}', NULL, {owner}, NULL, 'Owner', {now} FROM application_webhooks;

-- What an earlier restore left waiting.
INSERT INTO backup_settings VALUES (1, 'weekly', 3, '03:15', 4, {sealed}, {now});
INSERT INTO backup_destinations VALUES ({id}, 'Attic', 's3', 'alcove', 'https://storage.example', 'household', NULL, 'a key', {sealed}, 1);
INSERT INTO backup_copies SELECT {id}, id, 'earlier.alcove-backup', 10, 'a digest', 1, 'verified', {now}, NULL, {now} FROM backup_destinations;
INSERT INTO backup_restores (id, restored_at, settled_at, backup_file_name, backup_created_at) VALUES ({id}, {now}, {now}, 'earlier', {now});
INSERT INTO waiting_titles SELECT id, id, 'works', 0, '{"type":"movie","key":"never"}' FROM backup_restores;
INSERT INTO waiting_personal_state SELECT 1, id, id, 'user_marks', {kit}, 0, '{"table":"user_marks","values":{}}', {now} FROM backup_restores;
INSERT INTO waiting_dates VALUES (NULL, 17, 18, {now}, {now});
