-- The tables and columns of Jellyfin 10.11 that an import reads, with the types that its model gives them.
CREATE TABLE __EFMigrationsHistory (MigrationId TEXT PRIMARY KEY, ProductVersion TEXT NOT NULL);
INSERT INTO __EFMigrationsHistory VALUES ('20250420200000_MigrateLibraryDb', '10.11.0.0'), ('20250925203415_ExtendPeopleMapKey', '9.0.10');
CREATE TABLE Users (Id TEXT PRIMARY KEY, Username TEXT NOT NULL UNIQUE);
CREATE TABLE BaseItems (
    Id TEXT PRIMARY KEY, Type TEXT NOT NULL, Name TEXT, Path TEXT, Size INTEGER, RunTimeTicks INTEGER, ProductionYear INTEGER,
    ParentId TEXT, SeriesId TEXT, ParentIndexNumber INTEGER, IndexNumber INTEGER, Album TEXT, Artists TEXT, AlbumArtists TEXT,
    IsFolder INTEGER NOT NULL DEFAULT 0, IsVirtualItem INTEGER NOT NULL DEFAULT 0, ExtraType INTEGER, DateCreated TEXT);
CREATE TABLE BaseItemProviders (ItemId TEXT, ProviderId TEXT, ProviderValue TEXT NOT NULL, PRIMARY KEY (ItemId, ProviderId));
CREATE TABLE UserData (
    ItemId TEXT, UserId TEXT, CustomDataKey TEXT, Played INTEGER NOT NULL, PlaybackPositionTicks INTEGER NOT NULL, LastPlayedDate TEXT,
    IsFavorite INTEGER NOT NULL, PlayCount INTEGER NOT NULL, PRIMARY KEY (ItemId, UserId, CustomDataKey));
