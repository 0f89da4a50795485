//! One robot's rules, in the form that the search needs.

use std::cell::OnceCell;

use doorsign::robots::{Pattern, Rule};
use doorsign::{Dialect, Rules};

use super::glob::{self, Glob};
use super::reading::ModelReading;
use super::standing::{Standing, TopMatches};

/// The spellings of all the rules together may have about this many symbols, so that they fit in memory.
const MAX_SPELLED_SYMBOLS: usize = 1 << 24;

/// The matcher's index does little for irregular rules, so each this many are charged as one more lookup.
const IRREGULAR_RULES_PER_COST_UNIT: usize = 16;

/// One robot's rules. A rule is named by its position in `rules`, which is also its position in `matcher`.
pub(crate) struct Model {
    pub matcher: Rules,
    pub rules: Vec<ModelRule>,
    /// Each rule's [rank](ModelRule::rank) as one number. These are stored separately from the
    /// rules, so that the search loop stays in the CPU cache.
    ranks: Vec<u32>,
    allow_rules: RulePositions,
    disallow_rules: RulePositions,
    /// Some pattern is beyond the reasoning, so finding no witness proves nothing.
    pub(super) is_doubtful: bool,
    /// For each byte value, this says whether any pattern holds it.
    bytes_used: [bool; 256],
    /// What asking the matcher about a subject costs, relative to a model with only regular rules.
    pub(super) relative_cost: usize,
}

/// The rules that have one verdict.
#[derive(Default)]
struct RulePositions {
    all: Vec<usize>,
    /// Those of them that are [irregular](ModelRule::is_irregular).
    irregular: Vec<usize>,
}

/// One Allow or Disallow rule of a [`Model`].
pub(crate) struct ModelRule {
    pub allow: bool,
    pub pattern: Pattern,
    /// No real URL can match the pattern.
    pub is_unmatchable: bool,
    /// The pattern holds a wildcard.
    pub is_starred: bool,
    /// Between them, these match what the pattern does.
    pub(super) globs: Vec<Glob>,
    /// These belong to the first two globs. Few rules have more.
    pub(super) glob_caches: [GlobCache; 2],
}

/// What matches the two texts of a glob that most lints ask about, so that they share the work.
#[derive(Default)]
pub(super) struct GlobCache {
    /// The matches of the glob's witness.
    pub witness: OnceCell<TopMatches>,
    /// The matches of the first real path that is made from the glob.
    pub first_path: OnceCell<TopMatches>,
}

impl Model {
    pub fn new(matcher: Rules) -> Self {
        let mut speller = Speller::default();
        let rules: Vec<ModelRule> = matcher
            .iter()
            .map(|rule| ModelRule::new(rule, matcher.dialect(), &mut speller))
            .collect();

        let mut allow_rules = RulePositions::default();
        let mut disallow_rules = RulePositions::default();
        let mut bytes_used = [false; 256];
        for (position, rule) in rules.iter().enumerate() {
            if rule.allow {
                allow_rules.add(position, rule);
            } else {
                disallow_rules.add(position, rule);
            }
            for &byte in rule.pattern.text() {
                bytes_used[usize::from(byte)] = true;
            }
        }

        let irregular_count = allow_rules.irregular.len() + disallow_rules.irregular.len();
        Self {
            matcher,
            ranks: rules.iter().map(ModelRule::packed_rank).collect(),
            rules,
            allow_rules,
            disallow_rules,
            is_doubtful: speller.is_doubtful,
            bytes_used,
            relative_cost: 1 + irregular_count / IRREGULAR_RULES_PER_COST_UNIT,
        }
    }

    /// The rules as their own dialect reads them.
    pub fn reading(&self) -> ModelReading<'_> {
        ModelReading {
            model: self,
            first_match_wins: self.matcher.dialect().first_match_wins(),
            without: None,
        }
    }

    /// Whether any pattern holds the byte.
    pub(super) fn uses_byte(&self, byte: u8) -> bool {
        self.bytes_used[usize::from(byte)]
    }

    /// The rules of this model that a search has to pair with `rule`, which may be of another model.
    ///
    /// They are the rules of the opposite verdict. Two regular rules need no pairing, because if
    /// they overlap at all, the witness of the longer one is already a witness of both.
    pub(super) fn opponents(&self, rule: &ModelRule) -> &[usize] {
        let opposite = if rule.allow {
            &self.disallow_rules
        } else {
            &self.allow_rules
        };
        if rule.is_irregular() {
            &opposite.all
        } else {
            &opposite.irregular
        }
    }

    /// A rule's standing where the longest match wins.
    pub(super) fn standing_by_rank(&self, rule: usize) -> Standing {
        Standing::by_rank(rule, self.ranks[rule])
    }

    /// Asks the real matcher which rules match a subject, and keeps the strongest.
    pub(super) fn top_matches(&self, subject: &[u8]) -> TopMatches {
        let mut top = TopMatches::default();
        if subject == b"/robots.txt" && self.matcher.dialect().exempts_robots_txt() {
            return top;
        }
        self.matcher.each_match(subject, |rule| {
            top.longest.add(self.standing_by_rank(rule.position()));
            top.first.add(Standing::by_position(rule.position()));
        });
        top
    }
}

impl RulePositions {
    fn add(&mut self, position: usize, rule: &ModelRule) {
        self.all.push(position);
        if rule.is_irregular() {
            self.irregular.push(position);
        }
    }
}

impl ModelRule {
    fn new(rule: Rule, dialect: Dialect, speller: &mut Speller) -> Self {
        let pattern = rule.pattern();
        let is_unmatchable = is_unmatchable(&pattern, dialect);
        let globs = if is_unmatchable {
            Vec::new()
        } else if pattern.decodes_query() {
            speller.globs_of(&pattern)
        } else {
            glob::of_pattern(&pattern)
        };
        let is_starred = pattern.pieces().nth(1).is_some();
        Self {
            allow: rule.allows(),
            pattern,
            is_unmatchable,
            is_starred,
            globs,
            glob_caches: Default::default(),
        }
    }

    /// The text that every subject which the rule matches starts with.
    pub(super) fn fixed_start(&self) -> &[u8] {
        let first_piece = first_piece(&self.pattern);
        let path = before_query(first_piece);
        // A query that is compared in its decoded form has more than one spelling.
        if path.len() < first_piece.len() && self.pattern.decodes_query() {
            path
        } else {
            first_piece
        }
    }

    /// Whether the rule has a star or several spellings. A *regular* rule is one literal text.
    fn is_irregular(&self) -> bool {
        self.is_starred || self.globs.len() > 1
    }

    /// The pattern's length, and whether the rule allows. Where the longest match wins, the greater rank does.
    pub fn rank(&self) -> (usize, bool) {
        (self.pattern.text().len(), self.allow)
    }

    /// The rank as one number that sorts the same way.
    fn packed_rank(&self) -> u32 {
        let (length, allow) = self.rank();
        (length as u32) << 1 | u32::from(allow)
    }
}

/// Spells out the patterns that are compared with the decoded query, within a limit for the whole model.
#[derive(Default)]
struct Speller {
    symbols_spelled: usize,
    /// The globs of some pattern do not match exactly what the pattern does.
    is_doubtful: bool,
}

impl Speller {
    fn globs_of(&mut self, pattern: &Pattern) -> Vec<Glob> {
        if can_split_an_escape(pattern) {
            self.is_doubtful = true;
        }
        let mut globs = glob::of_pattern(pattern);
        match self.all_spellings(&globs) {
            Some(spellings) => globs = spellings,
            None => self.is_doubtful = true,
        }
        self.symbols_spelled += globs.iter().map(Vec::len).sum::<usize>();
        globs
    }

    fn all_spellings(&self, globs: &[Glob]) -> Option<Vec<Glob>> {
        if self.symbols_spelled >= MAX_SPELLED_SYMBOLS {
            return None;
        }
        let mut all = Vec::new();
        for glob in globs {
            all.extend(glob::spellings(glob)?);
        }
        Some(all)
    }
}

/// Whether a piece of the pattern could match part of a `%2F` or `%3A`, or one that follows a star.
///
/// Such a pattern can match a witness, and yet not the decoded URL that the witness stands for.
fn can_split_an_escape(pattern: &Pattern) -> bool {
    for (position, piece) in pattern.pieces().enumerate() {
        if matches!(piece, [.., b'%'] | [.., b'%', b'2' | b'3']) {
            return true;
        }
        let follows_star = position > 0;
        if follows_star && (starts_like_end_of_escape(piece) || holds_delimiter_escape(piece)) {
            return true;
        }
    }
    false
}

fn starts_like_end_of_escape(piece: &[u8]) -> bool {
    matches!(
        piece,
        [b'F' | b'A', ..] | [b'2', b'F', ..] | [b'3', b'A', ..]
    )
}

fn holds_delimiter_escape(piece: &[u8]) -> bool {
    piece
        .windows(3)
        .any(|bytes| matches!(bytes, b"%2F" | b"%3A"))
}

/// Whether the pattern demands something that the dialect removes from every URL before comparing.
fn is_unmatchable(pattern: &Pattern, dialect: Dialect) -> bool {
    match dialect {
        // Google escapes spaces and controls in a URL, but not in a pattern.
        Dialect::Google => !pattern.text().iter().all(u8::is_ascii_graphic),
        Dialect::Standard => demands_dot_segment(pattern),
        Dialect::Draft1996 | Dialect::Original1994 => false,
    }
}

/// Whether the path before the first star has a whole segment `.` or `..`.
fn demands_dot_segment(pattern: &Pattern) -> bool {
    let first_piece = first_piece(pattern);
    let path = before_query(first_piece);
    let has_query = path.len() < first_piece.len();
    let is_exact = pattern.is_anchored() && pattern.pieces().count() == 1;

    let mut segments = path.rsplit(|&byte| byte == b'/');
    if !has_query && !is_exact {
        // The last segment may go on in the URL: `/.` matches `/.git`.
        segments.next();
    }
    segments.any(|segment| matches!(segment, b"." | b".."))
}

fn first_piece(pattern: &Pattern) -> &[u8] {
    pattern.pieces().next().unwrap_or_default()
}

fn before_query(text: &[u8]) -> &[u8] {
    match text.iter().position(|&byte| byte == b'?') {
        Some(query_start) => &text[..query_start],
        None => text,
    }
}
