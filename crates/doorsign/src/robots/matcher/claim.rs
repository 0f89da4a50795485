//! The order of precedence among matching rules, as one integer.

use super::table::StoredRule;

/// A matching rule's claim to decide a URL. The greatest claim wins.
///
/// Everything that the answer needs is packed into 64 bits, with the weightiest part on top. The
/// search then keeps its best rule with one `max`, which needs no branch.
///
/// | Bits  | Field    | Effect |
/// |-------|----------|--------|
/// | 63–34 | length   | The longer pattern wins. |
/// | 33    | allow    | Between equal lengths, Allow wins. |
/// | 32–1  | position | Otherwise the earlier rule wins, because these bits are inverted. |
/// | 0     | disallow | This is the verdict. It never affects the order, as positions differ. |
///
/// The length and allow fields together are the *rank*. In a dialect where the first match wins,
/// every rule gets the same rank, so the position alone decides.
///
/// Zero means that no rule matched. It loses to every real claim, and its verdict bit says
/// "allowed", which is the right answer for a URL that no rule matches.
///
/// For the URL `/docs/a`, the last of these rules wins:
///
/// ```text
///                        length  allow  position     disallow
/// 0  Disallow: /         1       0      0xFFFF_FFFF  1
/// 1  Disallow: /docs     5       0      0xFFFF_FFFE  1
/// 2  Allow: /docs        5       1      0xFFFF_FFFD  0
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::robots) struct Claim(u64);

const DISALLOW_BIT: u64 = 1;
const POSITION_SHIFT: u32 = 1;
const RANK_SHIFT: u32 = POSITION_SHIFT + u32::BITS;

impl Claim {
    pub const NO_MATCH: Self = Self(0);

    #[inline(always)]
    pub(super) fn new(position: usize, rule: &StoredRule, longest_match_wins: bool) -> Self {
        let length_and_allow = (rule.pattern.len() as u64) << 1 | u64::from(rule.allows);
        let rank = if longest_match_wins {
            length_and_allow
        } else {
            1
        };
        let inverted_position = u64::from(!(position as u32));
        let disallow = u64::from(!rule.allows);
        Self(rank << RANK_SHIFT | inverted_position << POSITION_SHIFT | disallow)
    }

    /// Whether the URL may be fetched if this claim wins.
    #[inline(always)]
    pub fn allows(self) -> bool {
        self.0 & DISALLOW_BIT == 0
    }

    /// The position of the rule that made the claim, or `None` if no rule matched.
    pub fn rule_position(self) -> Option<usize> {
        if self == Self::NO_MATCH {
            return None;
        }
        let inverted_position = (self.0 >> POSITION_SHIFT) as u32;
        Some(!inverted_position as usize)
    }
}
