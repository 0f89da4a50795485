//! Finds example URLs on which two sets of rules disagree, or proves that there are none.

use std::collections::HashSet;

use doorsign::Rules;
use doorsign::robots::Pattern;

use super::Change;
use crate::proof::{Budget, Found, Model, Search, Winners};

/// What it costs to prepare one rule for the search, in steps of the budget.
const COST_PER_RULE: usize = 50;

/// A rule of the old file (side 0) or of the new one (side 1), as the search numbers them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RuleId {
    side: usize,
    rule: usize,
}

/// An example for each rule that takes part in a change, the broadest first.
pub(crate) fn verdict_changes(old: Rules, new: Rules, budget: &Budget) -> Vec<Change> {
    let mut changes = Vec::new();
    // The root needs no search, so a ban on the whole site is reported even when the budget is spent.
    if old.allows("/") != new.allows("/") {
        changes.push(example("/".to_owned(), &old, &new));
    }
    if !budget.spend(COST_PER_RULE * (old.iter().len() + new.iter().len())) {
        changes.push(Change::Undecided);
        return changes;
    }
    let models = [Model::new(old), Model::new(new)];
    let changed = changed_rules(&models);
    if changed.is_empty() {
        return changes;
    }
    let search = Search::new([models[0].reading(), models[1].reading()], budget);
    let mut examples = Examples {
        unexplained: changed.iter().copied().collect(),
        paths: Vec::new(),
    };

    // Where verdicts differ, one of the two deciding rules is a changed one, so these searches decide the question.
    for id in changed {
        if examples.unexplained.contains(&id) {
            examples.add(search.against(id.side, id.rule, |_| true));
        }
    }
    // A changed prefix may show its effect only on the URL of a longer prefix, which `against` leaves to that rule.
    for id in all_rules(&models) {
        let is_wanted = |winners| search.differ(winners) && examples.would_explain_more(winners);
        examples.add(search.alone(id.side, id.rule, is_wanted));
    }

    for path in examples.paths.into_iter().filter(|path| path != "/") {
        changes.push(example(path, &models[0].matcher, &models[1].matcher));
    }
    changes.sort_by_key(Change::narrowness);
    // Doubt about one search does not matter once every changed rule has an example.
    if search.is_in_doubt() && !examples.unexplained.is_empty() {
        changes.push(Change::Undecided);
    }
    changes
}

fn example(path: String, old: &Rules, new: &Rules) -> Change {
    Change::Verdict {
        old: old.check(&path).into(),
        new: new.check(&path).into(),
        path,
    }
}

fn all_rules(models: &[Model; 2]) -> impl Iterator<Item = RuleId> {
    (0..2).flat_map(|side| (0..models[side].rules.len()).map(move |rule| RuleId { side, rule }))
}

/// The rules that the other file lacks, shortest first, so that a broad rule gets a broad example.
fn changed_rules(models: &[Model; 2]) -> Vec<RuleId> {
    let meanings: [Vec<(bool, &Pattern)>; 2] = models.each_ref().map(|model| {
        model
            .rules
            .iter()
            .map(|rule| (rule.allow, &rule.pattern))
            .collect()
    });
    if meanings[0] == meanings[1] {
        return Vec::new();
    }
    // Where the first match wins, any rule may have changed its effect by moving.
    let order_matters = models[0].reading().first_match_wins;
    let sets = meanings
        .each_ref()
        .map(|rules| rules.iter().collect::<HashSet<_>>());
    let is_changed =
        |id: &RuleId| order_matters || !sets[1 - id.side].contains(&meanings[id.side][id.rule]);
    let mut changed: Vec<RuleId> = all_rules(models).filter(is_changed).collect();
    changed.sort_by_key(|id| models[id.side].rules[id.rule].pattern.text().len());
    changed
}

struct Examples {
    /// The changed rules that decide none of the examples so far.
    unexplained: HashSet<RuleId>,
    paths: Vec<String>,
}

impl Examples {
    fn add(&mut self, found: Option<Found>) {
        let Some(found) = found else { return };
        for id in deciding_rules(found.winners) {
            self.unexplained.remove(&id);
        }
        self.paths.push(found.path);
    }

    fn would_explain_more(&self, winners: Winners) -> bool {
        deciding_rules(winners).any(|id| self.unexplained.contains(&id))
    }
}

fn deciding_rules(winners: Winners) -> impl Iterator<Item = RuleId> {
    (0..2).filter_map(move |side| {
        Some(RuleId {
            side,
            rule: winners[side]?,
        })
    })
}
