-- Each row is keyed by its owner's search_key, and holds tokens that
-- feature/search has already folded and cut.
CREATE VIRTUAL TABLE search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
-- A library's or a type's token lists most rows. Small pages let a match skip through it, rather than read it.
INSERT INTO search_index (search_index, rank) VALUES ('pgsz', 500);
CREATE VIRTUAL TABLE person_search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
CREATE VIRTUAL TABLE collection_search_index USING fts5 (tokens, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

CREATE TRIGGER search_goes_with_work AFTER DELETE ON works BEGIN
    DELETE FROM search_index WHERE rowid = old.search_key;
END;

CREATE TRIGGER search_goes_with_person AFTER DELETE ON persons BEGIN
    DELETE FROM person_search_index WHERE rowid = old.search_key;
END;

CREATE TRIGGER search_goes_with_collection AFTER DELETE ON collections BEGIN
    DELETE FROM collection_search_index WHERE rowid = old.search_key;
END;
