//! Reads and writes WARC files.
