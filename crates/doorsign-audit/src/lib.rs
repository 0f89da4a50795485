//! Checks a whole site for contradictions between its signs, links and sitemaps.
