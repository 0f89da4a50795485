//! Finds example URLs on which two sets of rules disagree, or proves that there are none.

use std::collections::HashSet;

use doorsign::Rules;
use doorsign::robots::Pattern;

use super::{Change, FileVersion};
use crate::proof::{Budget, Found, Model, Search, Winners};

/// What it costs to prepare one rule for the search, in steps of the budget.
const COST_PER_RULE: usize = 50;

/// Gives an example for each rule that takes part in a change. The broadest comes first.
pub(crate) fn verdict_changes(old: Rules, new: Rules, budget: &Budget) -> Vec<Change> {
    let mut changes = Vec::new();
    // The root needs no search, so a ban on the whole site is reported even when the budget is spent.
    if old.allows("/") != new.allows("/") {
        changes.push(verdict_change("/".to_owned(), &old, &new));
    }
    let rule_count = old.iter().len() + new.iter().len();
    if !budget.spend(COST_PER_RULE * rule_count) {
        changes.push(Change::Undecided);
        return changes;
    }

    let models = Models {
        old: Model::new(old),
        new: Model::new(new),
    };
    let examples = find_examples(&models, budget);
    for path in examples.paths {
        if path != "/" {
            changes.push(verdict_change(
                path,
                &models.old.matcher,
                &models.new.matcher,
            ));
        }
    }
    changes.sort_by_key(Change::narrowness);
    if examples.may_be_incomplete {
        changes.push(Change::Undecided);
    }
    changes
}

fn verdict_change(path: String, old: &Rules, new: &Rules) -> Change {
    Change::Verdict {
        old: old.check(&path).into(),
        new: new.check(&path).into(),
        path,
    }
}

fn find_examples(models: &Models, budget: &Budget) -> Examples {
    let changed_rules = models.changed_rules();
    let mut examples = Examples {
        paths: Vec::new(),
        rules_without_example: changed_rules.iter().copied().collect(),
        may_be_incomplete: false,
    };
    if changed_rules.is_empty() {
        return examples;
    }
    let search = Search::new([models.old.reading(), models.new.reading()], budget);

    // Where verdicts differ, one of the two deciding rules is a changed one, so these searches decide the question.
    for rule in changed_rules {
        if examples.rules_without_example.contains(&rule)
            && let Some(found) = search.against(rule.side(), rule.position, |_| true)
        {
            examples.add(found);
        }
    }
    // A changed prefix may show its effect only on the URL of a longer prefix, which `against` leaves to that rule.
    for rule in models.all_rules() {
        let found = search.alone(rule.side(), rule.position, |winners| {
            search.differ(winners) && examples.lacks_example_for(winners)
        });
        if let Some(found) = found {
            examples.add(found);
        }
    }

    // Doubt about one search does not matter once every changed rule has an example.
    examples.may_be_incomplete = search.is_in_doubt() && !examples.rules_without_example.is_empty();
    examples
}

/// Identifies one rule of one of the files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RuleId {
    file: FileVersion,
    position: usize,
}

impl RuleId {
    /// The position of the rule's file in the pair that was given to the search.
    fn side(self) -> usize {
        match self.file {
            FileVersion::Old => 0,
            FileVersion::New => 1,
        }
    }
}

/// What a rule says, whatever its line and its spelling.
#[derive(PartialEq, Eq, Hash)]
struct RuleMeaning<'a> {
    is_allow: bool,
    pattern: &'a Pattern,
}

struct Models {
    old: Model,
    new: Model,
}

impl Models {
    fn of(&self, file: FileVersion) -> &Model {
        match file {
            FileVersion::Old => &self.old,
            FileVersion::New => &self.new,
        }
    }

    fn rules_of(&self, file: FileVersion) -> impl Iterator<Item = RuleId> {
        (0..self.of(file).rules.len()).map(move |position| RuleId { file, position })
    }

    fn all_rules(&self) -> impl Iterator<Item = RuleId> {
        self.rules_of(FileVersion::Old)
            .chain(self.rules_of(FileVersion::New))
    }

    fn meaning(&self, id: RuleId) -> RuleMeaning<'_> {
        let rule = &self.of(id.file).rules[id.position];
        RuleMeaning {
            is_allow: rule.allow,
            pattern: &rule.pattern,
        }
    }

    fn meanings(&self, file: FileVersion) -> impl Iterator<Item = RuleMeaning<'_>> {
        self.rules_of(file).map(|id| self.meaning(id))
    }

    /// The rules whose effect may have changed. The shortest comes first, so that a broad rule gets a broad example.
    fn changed_rules(&self) -> Vec<RuleId> {
        if self
            .meanings(FileVersion::Old)
            .eq(self.meanings(FileVersion::New))
        {
            return Vec::new();
        }
        let mut changed: Vec<RuleId> = self.all_rules().collect();
        // Where the first match wins, a rule that both files have can change its effect just by moving.
        if !self.old.matcher.dialect().first_match_wins() {
            let old_meanings: HashSet<RuleMeaning> = self.meanings(FileVersion::Old).collect();
            let new_meanings: HashSet<RuleMeaning> = self.meanings(FileVersion::New).collect();
            changed.retain(|&id| match id.file {
                FileVersion::Old => !new_meanings.contains(&self.meaning(id)),
                FileVersion::New => !old_meanings.contains(&self.meaning(id)),
            });
        }
        changed.sort_by_key(|&id| self.meaning(id).pattern.text().len());
        changed
    }
}

/// The paths found so far on which the files disagree.
struct Examples {
    paths: Vec<String>,
    /// The changed rules that decide none of those paths.
    rules_without_example: HashSet<RuleId>,
    may_be_incomplete: bool,
}

impl Examples {
    fn add(&mut self, found: Found) {
        for rule in deciding_rules(found.winners) {
            self.rules_without_example.remove(&rule);
        }
        self.paths.push(found.path);
    }

    fn lacks_example_for(&self, winners: Winners) -> bool {
        deciding_rules(winners).any(|rule| self.rules_without_example.contains(&rule))
    }
}

/// The rule that decides a path in each file, where there is one.
fn deciding_rules([old, new]: Winners) -> impl Iterator<Item = RuleId> {
    let old = old.map(|position| RuleId {
        file: FileVersion::Old,
        position,
    });
    let new = new.map(|position| RuleId {
        file: FileVersion::New,
        position,
    });
    [old, new].into_iter().flatten()
}
