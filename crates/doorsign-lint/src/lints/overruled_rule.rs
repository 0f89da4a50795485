use crate::audience::{Audience, AudienceRule};
use crate::linted_file::LintedFile;
use crate::path_search::{DecidingRules, PathSearch};
use crate::run::Findings;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "overruled-rule",
    Severity::Warning,
    "The rule has no effect, because a longer rule with the opposite verdict matches every URL that it\n\
     matches. `*` and `$` count towards the length, so `Disallow: /a*` overrides `Allow: /a`.",
    "remove the rule, or make it longer than the one that overrides it",
);

pub(super) fn check(file: &LintedFile, findings: &mut Findings) {
    for audience in &file.audiences {
        if !audience.has_allow_rule() {
            continue;
        }
        let search = PathSearch::within(audience, &file.budget);
        for rule in audience.rules() {
            let Some(winner) = rule_that_always_overrides(audience, rule, &search) else {
                continue;
            };
            let message = format!(
                "this rule has no effect for {}, because a longer rule overrides it on every URL",
                audience.describe()
            );
            let finding = findings.add(rule.record.span(), message);
            let winner_span = audience.rule(winner).record.span();
            finding.relate_to(file.place(winner_span), "this rule wins");
        }
    }
}

/// The position of a rule that overrides `rule`, if it is proved that `rule` is overridden wherever it matches.
fn rule_that_always_overrides(
    audience: &Audience,
    rule: AudienceRule,
    search: &PathSearch,
) -> Option<usize> {
    let overridden = search.path_matched_by(rule.position, |deciding| {
        is_overridden(audience, rule, deciding)
    })?;
    let counterexample = search.path_matched_by(rule.position, |deciding| {
        !is_overridden(audience, rule, deciding)
    });
    if counterexample.is_some() || search.is_in_doubt() {
        return None;
    }
    overridden.deciding.own
}

fn is_overridden(audience: &Audience, rule: AudienceRule, deciding: DecidingRules) -> bool {
    let Some(winner) = deciding.own else {
        return false;
    };
    let winner = audience.rule(winner);
    // The lint `cancelled-ban` reports opposite rules with the same pattern.
    winner.is_allow != rule.is_allow && winner.pattern != rule.pattern
}
