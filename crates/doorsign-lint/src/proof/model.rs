//! One robot's rules, in the form that the search needs.

use std::cell::OnceCell;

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
    /// For the first two globs. Most lints ask about a glob's most general string, and then about its first real path.
    pub(super) leaders: [[OnceCell<Leaders>; 2]; 2],
}

pub(crate) struct Model {
    pub matcher: Rules,
    pub rules: Vec<ModelRule>,
    /// Each rule's rank as one number. Apart from the rules, they stay in the cache.
    ranks: Vec<u32>,
    /// The Disallow rules and the Allow rules: all of them, and the irregular ones.
    by_verdict: [[Vec<usize>; 2]; 2],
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

    /// Two rules with no star and one spelling overlap in the longer one or not at all.
    fn is_irregular(&self) -> bool {
        self.is_starred || self.globs.len() > 1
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
            pattern
                .text()
                .iter()
                .for_each(|&byte| bytes_used[usize::from(byte)] = true);
            let is_unmatchable = is_unmatchable(&pattern, matcher.dialect());
            let mut globs = if is_unmatchable {
                Vec::new()
            } else {
                glob::of_pattern(&pattern)
            };
            if pattern.decodes_query() && !is_unmatchable {
                // The spellings of all the rules together must fit in memory too.
                let all = (spelled < 1 << 24)
                    .then(|| {
                        globs
                            .iter()
                            .map(glob::spellings)
                            .collect::<Option<Vec<_>>>()
                    })
                    .flatten();
                is_doubtful |= all.is_none() || can_split_an_escape(&pattern);
                globs = all.map_or(globs, |all| all.concat());
                spelled += globs.iter().map(Vec::len).sum::<usize>();
            }
            let is_starred = pattern.pieces().nth(1).is_some();
            ModelRule {
                allow: rule.allows(),
                line: rule.line(),
                pattern,
                is_unmatchable,
                is_starred,
                globs,
                leaders: Default::default(),
            }
        };
        let rules: Vec<ModelRule> = matcher.iter().map(model).collect();
        let by_verdict = [false, true].map(|allow| {
            let all = (0..rules.len()).filter(|&at| rules[at].allow == allow);
            [
                all.clone().collect(),
                all.filter(|&at| rules[at].is_irregular())
                    .collect::<Vec<_>>(),
            ]
        });
        let cost = 1 + rules.iter().filter(|rule| rule.is_irregular()).count() / 16;
        let ranks = rules
            .iter()
            .map(ModelRule::rank)
            .map(|(length, allow)| length as u32 * 2 + u32::from(allow))
            .collect();
        Self {
            cost,
            ranks,
            matcher,
            rules,
            by_verdict,
            is_doubtful,
            bytes_used,
        }
    }

    /// The rules of the opposite verdict that may overlap a rule elsewhere than in the longer one's own text.
    pub(super) fn opponents(&self, rule: &ModelRule) -> &[usize] {
        &self.by_verdict[usize::from(!rule.allow)][usize::from(!rule.is_irregular())]
    }

    /// Of two rules that match, the one with the greater standing decides. It is never zero.
    fn standing(&self, rule: usize, first_match_wins: bool) -> u64 {
        u64::from(if first_match_wins {
            0
        } else {
            self.ranks[rule]
        }) << 32
            | u64::from(!(rule as u32))
    }

    pub(super) fn leaders(&self, subject: &[u8]) -> Leaders {
        let mut leaders = Leaders::default();
        if subject != b"/robots.txt" || !self.matcher.dialect().exempts_robots_txt() {
            self.matcher.each_match(subject, |rule| {
                let position = rule.position();
                let [longest, first] = &mut leaders.0;
                for (podium, first_match_wins) in [(longest, false), (first, true)] {
                    let standing = self.standing(position, first_match_wins);
                    if standing != podium[0] {
                        *podium = [
                            podium[0].max(standing),
                            podium[1].max(podium[0].min(standing)),
                        ];
                    }
                }
            });
        }
        leaders
    }

    /// As the dialect reads it.
    pub fn reading(&self) -> Reading<'_> {
        Reading {
            model: self,
            first_match_wins: self.matcher.dialect().first_match_wins(),
            without: None,
        }
    }
}

fn is_unmatchable(pattern: &Pattern, dialect: Dialect) -> bool {
    let head = pattern.pieces().next().unwrap_or_default();
    let path = head.split(|&byte| byte == b'?').next().unwrap_or_default();
    let path_is_whole =
        path.len() < head.len() || pattern.is_anchored() && pattern.pieces().count() == 1;
    match dialect {
        Dialect::Google => !pattern.text().iter().all(u8::is_ascii_graphic),
        Dialect::Standard => {
            let whole_segments = path
                .rsplit(|&byte| byte == b'/')
                .skip(usize::from(!path_is_whole));
            whole_segments
                .into_iter()
                .any(|segment| matches!(segment, b"." | b".."))
        }
        _ => false,
    }
}

/// Such a pattern can match part of a `%2F` in a witness, but not in the decoded URL that the witness stands for.
fn can_split_an_escape(pattern: &Pattern) -> bool {
    pattern.pieces().enumerate().any(|(position, piece)| {
        let holds_escape = || {
            piece
                .windows(3)
                .any(|three| matches!(three, b"%2F" | b"%3A"))
        };
        let ends_within = [&b"%"[..], b"%2", b"%3"]
            .iter()
            .any(|end| piece.ends_with(end));
        ends_within
            || position > 0
                && (holds_escape()
                    || [&b"F"[..], b"A", b"2F", b"3A"]
                        .iter()
                        .any(|start| piece.starts_with(start)))
    })
}

/// The standings of the two strongest rules that match a text: where the longest wins, and where the first does.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaders([[u64; 2]; 2]);

/// A way to pick the deciding rule of a [`Model`].
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub model: &'a Model,
    pub first_match_wins: bool,
    /// A rule to do without.
    pub without: Option<usize>,
}

impl Reading<'_> {
    /// Whether one rule decides where both match.
    pub(super) fn prefers(&self, one: usize, other: usize) -> bool {
        let standing = |rule| {
            (self.without != Some(rule)).then(|| self.model.standing(rule, self.first_match_wins))
        };
        standing(one) > standing(other)
    }

    pub(super) fn winner(&self, leaders: Leaders) -> Option<usize> {
        let rule = |standing: u64| (standing != 0).then_some(!(standing as u32) as usize);
        let [best, next] = leaders.0[usize::from(self.first_match_wins)].map(rule);
        if best == self.without { next } else { best }
    }

    pub fn allows(&self, winner: Option<usize>) -> bool {
        winner.is_none_or(|rule| self.model.rules[rule].allow)
    }
}
