//! The order of precedence among matching rules, and the strongest rules that match a subject.

/// A rule's strength as one number. Of two rules that match, the one with the greater standing decides.
///
/// The high half is the rule's rank, which is zero where the first match wins. The low half is its
/// position with the bits inverted, so that the earlier rule wins between equal ranks.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing(u64);

impl Standing {
    /// This stands for no rule. It is the default, and is less than the standing of any rule.
    pub const NONE: Self = Self(0);

    /// A rule's standing where the longest match wins.
    pub fn by_rank(rule: usize, rank: u32) -> Self {
        let inverted_position = !(rule as u32);
        Self(u64::from(rank) << 32 | u64::from(inverted_position))
    }

    /// A rule's standing where the first match wins.
    pub fn by_position(rule: usize) -> Self {
        Self::by_rank(rule, 0)
    }

    /// The position of the rule that has this standing.
    pub fn rule(self) -> Option<usize> {
        if self == Self::NONE {
            return None;
        }
        let inverted_position = self.0 as u32;
        Some(!inverted_position as usize)
    }
}

/// The two strongest matching rules. The second decides when the first is left out.
#[derive(Clone, Copy, Default)]
pub(super) struct TopTwo {
    pub best: Standing,
    pub second: Standing,
}

impl TopTwo {
    pub fn add(&mut self, standing: Standing) {
        // The matcher may report a rule twice, and it must not take both places.
        if standing == self.best {
            return;
        }
        let weaker = self.best.min(standing);
        self.best = self.best.max(standing);
        self.second = self.second.max(weaker);
    }
}

/// The strongest rules that match one subject. This is enough to name the winner under any reading.
#[derive(Clone, Copy, Default)]
pub(super) struct TopMatches {
    pub longest: TopTwo,
    pub first: TopTwo,
}
