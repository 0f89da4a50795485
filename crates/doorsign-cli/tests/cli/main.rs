//! The `doorsign` binary, run as users run it.

mod check;
mod docs;
mod page;
mod run;
mod sitemap;
