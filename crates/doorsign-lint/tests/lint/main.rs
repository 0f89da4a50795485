//! Lints, fixes, proofs and written files.

mod corpus;
mod groups;
mod proofs;
mod robots;
mod sitemaps;
mod writing;
