-- The tables and columns of Audiobookshelf 2.36 that an import reads, with the types that its models give them.
CREATE TABLE migrationsMeta (key VARCHAR(255) NOT NULL, value VARCHAR(255) NOT NULL);
INSERT INTO migrationsMeta VALUES ('version', '2.36.0'), ('maxVersion', '2.36.0');
CREATE TABLE users (id UUID PRIMARY KEY, username VARCHAR(255));
CREATE TABLE books (id UUID PRIMARY KEY, title VARCHAR(255), isbn VARCHAR(255), asin VARCHAR(255), audioFiles JSON, ebookFile JSON);
CREATE TABLE authors (id UUID PRIMARY KEY, name VARCHAR(255));
CREATE TABLE bookAuthors (id UUID PRIMARY KEY, bookId UUID, authorId UUID);
CREATE TABLE podcasts (id UUID PRIMARY KEY, title VARCHAR(255));
CREATE TABLE podcastEpisodes (id UUID PRIMARY KEY, podcastId UUID, title VARCHAR(255), audioFile JSON);
CREATE TABLE libraryItems (id UUID PRIMARY KEY, mediaId UUID, relPath VARCHAR(255), isFile TINYINT(1));
CREATE TABLE mediaProgresses (
    id UUID PRIMARY KEY, userId UUID, mediaItemId UUID, mediaItemType VARCHAR(255), currentTime FLOAT, isFinished TINYINT(1),
    ebookLocation VARCHAR(255), ebookProgress FLOAT, updatedAt DATETIME NOT NULL);
