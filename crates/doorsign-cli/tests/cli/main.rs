//! The `doorsign` binary, run as users run it.

mod check;
mod docs;
mod lint;
mod page;
mod run;
mod sitemap;
