use crate::file::{File, Report};
use crate::proof::{Found, Search};
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "overruled-rule",
    Severity::Warning,
    "The rule never decides, because a longer rule with the opposite verdict matches every URL that it\n\
     does. `*` and `$` count towards the length, so `Disallow: /a*` beats `Allow: /a`.",
    "remove the rule, or make it longer than the one that beats it",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for audience in file
        .audiences
        .iter()
        .filter(|audience| audience.model.rules.iter().any(|rule| rule.allow))
    {
        let (rules, search) = (
            &audience.model.rules,
            Search::new([audience.model.reading(); 2], &file.budget),
        );
        for (at, rule) in rules.iter().enumerate() {
            let beaten = |winner: Option<usize>| {
                winner.is_some_and(|winner| {
                    rules[winner].allow != rule.allow && rules[winner].pattern != rule.pattern
                })
            };
            let Some(Found {
                winners: [Some(winner), _],
                ..
            }) = search.alone(0, at, |winners| beaten(winners[0]))
            else {
                continue;
            };
            if search.alone(0, at, |winners| !beaten(winners[0])).is_none() && !search.is_in_doubt()
            {
                let message = format!(
                    "this never decides for {}: a longer rule matches all that it does",
                    audience.describe()
                );
                report
                    .add(audience.record(at).span(), message)
                    .related(file.place(audience.record(winner).span()), "this wins");
            }
        }
    }
}
