//! Lints, fixes, proofs and written files.

mod corpus;
mod proofs;
mod robots;
mod sitemaps;
mod writing;
