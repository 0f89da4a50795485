//! Reasons about all URLs at once. `diff`, the safety of fixes, and the lints about meaning all rest on this.
//!
//! Suppose that on some URL rule `a` decides under one reading and rule `b` under another. Replace each stretch of the
//! URL that neither pattern's literal text covers with a symbol that occurs in no pattern. `a` and `b` still match,
//! and no rule matches that did not before, so they still decide. It is therefore enough to try, for each pair of
//! rules, the finitely many ways in which their literal pieces can interleave or overlap. These are the *witnesses*.
//!
//! Witnesses range over more strings than URLs do, so finding none is a proof. One that is found is turned into a
//! real path and confirmed with the matcher; if that fails, or the budget runs out, the answer is "undecided".
//!
//! - [`model`] prepares one robot's rules, and writes each pattern as one or more [`glob`]s.
//! - [`reading`] says which of the matching rules decides, by their [`standing`]s.
//! - [`search`] looks for witnesses. It gets those of a pair of rules from [`merge`], and turns one into a real
//!   path with [`example`].

mod budget;
mod example;
mod glob;
mod merge;
mod model;
mod reading;
mod search;
mod standing;

pub(crate) use budget::Budget;
pub(crate) use model::Model;
pub(crate) use reading::ModelReading;
pub(crate) use search::{Found, Search, Winners};
