use doorsign::robots::Key;

use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Safety, Severity};

pub(super) static LINT: Lint = Lint::new(
    "merged-groups",
    Severity::Warning,
    "Only an Allow or Disallow line ends a run of User-agent lines. A group that holds nothing but\n\
     Crawl-delay, Sitemap or the like runs on into the next one, and takes its bans. Blank lines do not\n\
     part groups.",
    "end the first group with a rule; an empty `Disallow:` will do",
);

pub(super) fn check(file: &File, report: &mut Report) {
    for group in file.document.groups() {
        let Some(ban) = group
            .rules()
            .find(|rule| rule.key() == Key::Disallow && !rule.value_bytes().is_empty())
        else {
            continue;
        };
        let records: Vec<_> = group.records().collect();
        let is_heading = |at: usize| records[at].key() == Key::UserAgent;
        let joints: Vec<usize> = (1..records.len())
            .filter(|&at| is_heading(at) && !is_heading(at - 1))
            .collect();
        let Some(&joint) = joints.first() else {
            continue;
        };
        let message = format!(
            "the group for {} has no rule, so it runs into the group for {} and takes its `Disallow: {}`",
            shown(records[0].value()),
            shown(records[joint].value()),
            shown(ban.value()),
        );
        let finding = report
            .add(records[0].span(), message)
            .related(file.place(ban.span()), "this binds both");
        for joint in joints
            .into_iter()
            .filter(|&joint| records[joint].line() > records[joint - 1].line())
        {
            let end = file.line_span(records[joint - 1].line()).end;
            finding.edit(
                Safety::Unsafe,
                end..end,
                format!("Disallow:{}", file.line_end()),
            );
        }
    }
}
