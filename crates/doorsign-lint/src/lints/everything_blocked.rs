use crate::audience::Audience;
use crate::file::{File, Report};
use crate::proof::Search;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "everything-blocked",
    Severity::Warning,
    "The whole site is closed to all robots, or to a main search engine. A staging site's file that was\n\
     released by mistake looks like this. Closing `*` while admitting search engines by name is only a\n\
     note.",
    "remove the rule, unless the site is meant to stay out of search engines",
);

pub(super) fn check(file: &File, report: &mut Report) {
    let ban = |audience: &Audience| {
        let (model, search) = (
            &audience.model,
            Search::new([audience.model.reading(); 2], &file.budget),
        );
        let total = model
            .rules
            .iter()
            .position(|rule| !rule.allow && matches!(rule.pattern.text(), b"/" | b"/*" | b"*"))?;
        let opens = |rule: usize| {
            model.rules[rule].allow
                && search
                    .alone(0, rule, |winners| winners[0] == Some(rule))
                    .is_some()
        };
        (!(0..model.rules.len()).any(opens)).then(|| audience.record(total).span())
    };
    let engines = ["Googlebot", "bingbot"].map(|name| (name, file.audience(name)));
    let admits_an_engine = engines
        .iter()
        .any(|(_, audience)| audience.is_some_and(|audience| ban(audience).is_none()));
    if let Some(span) = file.audience("*").and_then(ban) {
        let whom = if file.audiences.len() > 1 {
            "every robot that is not named"
        } else {
            "every robot"
        };
        report
            .add(span, format!("the whole site is closed to {whom}"))
            .note_if(admits_an_engine);
    }
    for (name, span) in engines
        .into_iter()
        .filter_map(|(name, audience)| Some((name, ban(audience?)?)))
    {
        report.add(span, format!("the whole site is closed to {name}"));
    }
}
