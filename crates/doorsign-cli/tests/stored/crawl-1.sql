-- A crawl as format version 1 stored it. Never edit this file.
PRAGMA application_id = 1146308430;
PRAGMA user_version = 1;
CREATE TABLE crawl (
    agent TEXT NOT NULL,
    indexed_up_to INTEGER NOT NULL DEFAULT 0
);
INSERT INTO crawl VALUES ('doorsign', 0);
CREATE TABLE sites (
    root TEXT PRIMARY KEY,
    is_seeded INTEGER NOT NULL DEFAULT 0,
    has_sitemaps_read INTEGER NOT NULL DEFAULT 0,
    paused_until INTEGER NOT NULL DEFAULT 0,
    robots_status INTEGER,
    robots_error TEXT,
    robots_txt BLOB
);
INSERT INTO sites VALUES ('https://a.test/', 1, 1, 0, 404, NULL, X'');
CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    found_by TEXT NOT NULL,
    found_on TEXT,
    depth INTEGER NOT NULL,
    is_waiting INTEGER NOT NULL,
    outcome TEXT,
    code TEXT,
    reason TEXT,
    status INTEGER,
    leads_to INTEGER REFERENCES urls
);
INSERT INTO urls VALUES (1, 'https://a.test/', 'seed', NULL, 0, 0, 'fetched', 'ok', '', 200, NULL);
INSERT INTO urls VALUES (2, 'https://a.test/gone', 'link', 'https://a.test/', 1, 0, 'failed', 'gone', 'HTTP 404', 404, NULL);
CREATE TABLE pages (
    id INTEGER PRIMARY KEY REFERENCES urls,
    fetched_at INTEGER NOT NULL,
    media_type TEXT,
    etag TEXT,
    last_modified TEXT,
    title TEXT,
    may_index INTEGER NOT NULL,
    may_follow INTEGER NOT NULL,
    may_archive INTEGER NOT NULL,
    max_snippet INTEGER,
    unavailable_after INTEGER,
    revisit_after INTEGER,
    canonical INTEGER REFERENCES urls,
    outer_directives TEXT NOT NULL,
    signs TEXT NOT NULL,
    links TEXT NOT NULL,
    nofollow_links TEXT NOT NULL
);
INSERT INTO pages VALUES (1, 1798882845, 'text/html', NULL, NULL, 'Home', 1, 1, 1, NULL, NULL, NULL, NULL, '', '{}', '[2]', '[]');
CREATE TABLE texts (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    page INTEGER NOT NULL UNIQUE REFERENCES pages,
    description TEXT,
    for_snippets TEXT,
    content TEXT NOT NULL
);
INSERT INTO texts VALUES (1, 1, NULL, NULL, 'harbour
');
CREATE TABLE listings (
    id INTEGER PRIMARY KEY REFERENCES urls,
    sitemap TEXT,
    lastmod TEXT,
    changefreq TEXT
);
CREATE TABLE findings (
    root TEXT NOT NULL,
    url TEXT NOT NULL,
    code TEXT NOT NULL,
    severity TEXT NOT NULL,
    message TEXT NOT NULL,
    line INTEGER NOT NULL
);
INSERT INTO findings VALUES ('https://a.test/', 'https://a.test/robots.txt', 'robots-txt-served-badly', 'note', 'there is no robots.txt (HTTP 404), so everything may be fetched', 1);
CREATE VIRTUAL TABLE words USING fts5(
    title, content, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
