//! One robot's rules, in the form that the search needs.

use std::cmp::Reverse;

use doorsign::robots::Pattern;
use doorsign::{Dialect, Rules};

use super::glob::{self, Glob};

pub(crate) struct ModelRule {
    pub allow: bool,
    pub line: u32,
    pub pattern: Pattern,
    /// No real URL can match it.
    pub is_unmatchable: bool,
    pub is_starred: bool,
    /// Between them, they match what the pattern does.
    pub(super) globs: Vec<Glob>,
}

pub(crate) struct Model {
    pub matcher: Rules,
    pub rules: Vec<ModelRule>,
    /// The rules with a star or several spellings. Two others overlap in the longer one or not at all.
    pub(super) irregular: Vec<usize>,
    /// Some pattern is beyond the reasoning, so finding no witness proves nothing.
    pub(super) is_doubtful: bool,
    pub(super) bytes_used: [bool; 256],
    /// What one look at all the starred rules costs, for each byte of the subject.
    pub(super) cost: usize,
}

impl ModelRule {
    pub(super) fn head(&self) -> &[u8] {
        let head = self.pattern.pieces().next().unwrap_or_default();
        &head[..head
            .iter()
            .position(|&byte| byte == b'?')
            .filter(|_| self.pattern.decodes_query())
            .unwrap_or(head.len())]
    }

    pub fn rank(&self) -> (usize, bool) {
        (self.pattern.text().len(), self.allow)
    }
}

impl Model {
    pub fn new(matcher: Rules) -> Self {
        let (mut is_doubtful, mut bytes_used, mut spelled) = (false, [false; 256], 0);
        let model = |rule: doorsign::robots::Rule| {
            let pattern = rule.pattern();
            pattern.text().iter().for_each(|&byte| bytes_used[usize::from(byte)] = true);
            let is_unmatchable = is_unmatchable(&pattern, matcher.dialect());
            let mut globs = if is_unmatchable { Vec::new() } else { glob::of_pattern(&pattern) };
            if pattern.decodes_query() && !is_unmatchable {
                // The spellings of all the rules together must fit in memory too.
                let all = (spelled < 1 << 24)
                    .then(|| globs.iter().map(glob::spellings).collect::<Option<Vec<_>>>())
                    .flatten();
                is_doubtful |= all.is_none() || can_split_an_escape(&pattern);
                globs = all.map_or(globs, |all| all.concat());
                spelled += globs.iter().map(Vec::len).sum::<usize>();
            }
            let is_starred = pattern.pieces().nth(1).is_some();
            ModelRule { allow: rule.allows(), line: rule.line(), pattern, is_unmatchable, is_starred, globs }
        };
        let rules: Vec<ModelRule> = matcher.iter().map(model).collect();
        let irregular: Vec<usize> =
            (0..rules.len()).filter(|&at| rules[at].is_starred || rules[at].globs.len() > 1).collect();
        Self { cost: 1 + irregular.len() / 16, matcher, rules, irregular, is_doubtful, bytes_used }
    }

    /// As the dialect reads it.
    pub fn reading(&self) -> Reading<'_> {
        Reading { model: self, first_match_wins: self.matcher.dialect().first_match_wins(), without: None }
    }
}

fn is_unmatchable(pattern: &Pattern, dialect: Dialect) -> bool {
    let head = pattern.pieces().next().unwrap_or_default();
    let path = head.split(|&byte| byte == b'?').next().unwrap_or_default();
    let path_is_whole = path.len() < head.len() || pattern.is_anchored() && pattern.pieces().count() == 1;
    match dialect {
        Dialect::Google => !pattern.text().iter().all(u8::is_ascii_graphic),
        Dialect::Standard => {
            let whole_segments = path.rsplit(|&byte| byte == b'/').skip(usize::from(!path_is_whole));
            whole_segments.into_iter().any(|segment| matches!(segment, b"." | b".."))
        }
        _ => false,
    }
}

/// Such a pattern can match part of a `%2F` in a witness, but not in the decoded URL that the witness stands for.
fn can_split_an_escape(pattern: &Pattern) -> bool {
    pattern.pieces().enumerate().any(|(position, piece)| {
        let holds_escape = || piece.windows(3).any(|three| matches!(three, b"%2F" | b"%3A"));
        let ends_within = [&b"%"[..], b"%2", b"%3"].iter().any(|end| piece.ends_with(end));
        ends_within
            || position > 0
                && (holds_escape()
                    || [&b"F"[..], b"A", b"2F", b"3A"].iter().any(|start| piece.starts_with(start)))
    })
}

/// A way to pick the deciding rule of a [`Model`].
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub model: &'a Model,
    pub first_match_wins: bool,
    /// A rule to do without.
    pub without: Option<usize>,
}

impl Reading<'_> {
    pub(super) fn winner(&self, subject: &[u8]) -> Option<usize> {
        let (mut best, model) = (None, self.model);
        if subject == b"/robots.txt" && model.matcher.dialect().exempts_robots_txt() {
            return None;
        }
        model.matcher.each_match(subject, |rule| {
            let position = rule.position();
            let rank = if self.first_match_wins { (0, false) } else { model.rules[position].rank() };
            best = best.max((self.without != Some(position)).then_some((rank, Reverse(position))));
        });
        best.map(|(_, Reverse(position))| position)
    }

    pub fn allows(&self, winner: Option<usize>) -> bool {
        winner.is_none_or(|rule| self.model.rules[rule].allow)
    }
}
