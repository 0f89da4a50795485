//! The crawl database and full-text search in it.
