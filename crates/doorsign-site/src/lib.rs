//! A site's build folder and its sitemaps, with no network and no database.
