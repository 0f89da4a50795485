//! Stores the Allow and Disallow rules that bind one robot, and finds the one that decides a URL.
//!
//! - [`builder`] turns records into rules, and [`table`] packs those into one allocation.
//! - [`rule_set`] searches them. Each rule that matches makes a [`claim`], and the greatest wins.
//! - Once a set has been asked a few times it builds an [`index`], which skips nearly all the rules
//!   that cannot match by their [`signature`]s or, in a large set, with a [`trie`].

mod builder;
mod claim;
mod index;
mod rule_set;
mod signature;
mod table;
mod trie;

pub(super) use builder::RuleSetBuilder;
pub(super) use claim::Claim;
pub(super) use rule_set::{PatternFilter, RuleSet};
pub(super) use table::StoredRule;
