//! Keeps one file's Allow rules from lifting the Disallow rules of another.

use std::fmt;

use doorsign::Rules;
use doorsign::robots::RulesBuilder;

use crate::diff::{Change, verdict_changes};
use crate::proof::Budget;
use crate::write::rule_line::RuleLine;

/// What it costs to build one rule, in steps of the budget.
const COST_PER_RULE: usize = 20;

/// A Disallow rule that some added rules would override.
pub(super) enum LiftedBan {
    /// The rule, as text.
    Rule(String),
    /// It could not be proved that no rule is overridden.
    Undecided,
}

impl fmt::Display for LiftedBan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(rule) => write!(formatter, "`{rule}`"),
            Self::Undecided => formatter.write_str("a ban that is too complex to check"),
        }
    }
}

/// The lines to write for an author's rule, so that it lifts no ban of the other files.
///
/// `Allow: /~ann/public/` is longer than `Disallow: /*.log$`, and would lift it. The ban is therefore repeated inside
/// the allowed path, as `Disallow: /~ann/public/*.log$`. If that is not enough, the error names the ban.
pub(super) fn without_lifting_bans(
    rule: &RuleLine,
    other_files: &[&[RuleLine]],
    budget: &Budget,
) -> Result<Vec<RuleLine>, LiftedBan> {
    let mut lines = vec![rule.clone()];
    if rule.is_disallow() || first_lifted_ban(&lines, other_files, budget).is_none() {
        return Ok(lines);
    }
    // Nothing can be appended to a pattern that ends in `$`.
    if !rule.pattern.is_anchored() {
        for other_rule in other_files.iter().copied().flatten() {
            if let Some(ban) = ban_repeated_inside(rule, other_rule) {
                lines.push(ban);
            }
        }
    }
    match first_lifted_ban(&lines, other_files, budget) {
        Some(ban) => Err(ban),
        None => Ok(lines),
    }
}

/// Only a Disallow rule that starts with a wildcard applies in every folder, and so can be repeated in this one.
fn ban_repeated_inside(allow: &RuleLine, other_rule: &RuleLine) -> Option<RuleLine> {
    if other_rule.is_allow {
        return None;
    }
    let pattern = other_rule.value();
    let after_wildcard = pattern.trim_start_matches('/').strip_prefix('*')?;
    RuleLine::disallow(&format!("{}*{after_wildcard}", allow.value()))
}

fn first_lifted_ban(
    added: &[RuleLine],
    files: &[&[RuleLine]],
    budget: &Budget,
) -> Option<LiftedBan> {
    files
        .iter()
        .find_map(|rules| lifted_ban(added, rules, budget))
}

/// A ban among `rules` that the `added` rules lift for some URL.
pub(super) fn lifted_ban(
    added: &[RuleLine],
    rules: &[RuleLine],
    budget: &Budget,
) -> Option<LiftedBan> {
    if !budget.spend(COST_PER_RULE * rules.len()) {
        let has_ban = rules.iter().any(RuleLine::is_disallow);
        return has_ban.then_some(LiftedBan::Undecided);
    }
    let before = build_rules(rules);
    let after = build_rules(rules.iter().chain(added));
    for change in verdict_changes(before, after, budget) {
        let Change::Verdict { old, new, .. } = change else {
            return Some(LiftedBan::Undecided);
        };
        if new.allowed
            && let Some(rule) = old.rule
        {
            return Some(LiftedBan::Rule(rule));
        }
    }
    None
}

fn build_rules<'a>(lines: impl IntoIterator<Item = &'a RuleLine>) -> Rules {
    let mut builder = RulesBuilder::default();
    for line in lines {
        builder.add_pattern(line.is_allow, &line.pattern);
    }
    builder.build()
}
