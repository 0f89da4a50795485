use doorsign::records::{
    CleanParam, RequestRate, TimeWindow, is_host, parse_period, parse_seconds,
};
use doorsign::robots::{Key, Record};
use doorsign::usage::UsageRecord;

use crate::file::{File, Report};
use crate::finding::shown;
use crate::{Lint, Severity};

pub(super) static LINT: Lint = Lint::new(
    "bad-value",
    Severity::Warning,
    "The record's value does not fit its key, so robots skip the record or guess.",
    "correct the value",
);

fn wanted(record: Record) -> Option<&'static str> {
    let value = || record.value();
    let is_url = || url::Url::parse(&value()).is_ok() && !value().contains(' ');
    let (is_valid, wanted) = match record.key() {
        Key::UserAgent => (!record.value_bytes().is_empty(), "a robot's name, or *"),
        Key::CrawlDelay => (
            value().parse::<f64>().is_ok() && parse_seconds(&value()).is_some(),
            "a plain number of seconds, such as 2 or 0.5",
        ),
        Key::RequestRate => (
            RequestRate::parse(&value()).is_some(),
            "a rate such as 10/1m",
        ),
        Key::VisitTime => (
            TimeWindow::parse(&value()).is_some(),
            "hours in UTC, such as 0600-0845",
        ),
        Key::RevisitAfter => (parse_period(&value()).is_some(), "a period such as 7 days"),
        Key::Host => (is_host(&value()), "a host name"),
        Key::CleanParam => (
            CleanParam::parse(&value()).is_some(),
            "parameters and perhaps a path, such as ref&sid /shop/",
        ),
        Key::License => (is_url(), "an absolute URL"),
        Key::Sitemap => (
            is_url() || !value().is_empty() && !value().starts_with("http"),
            "one URL",
        ),
        Key::ContentUsage => (
            UsageRecord::parse(Key::ContentUsage, 0, &value()).well_formed,
            "preferences such as train-ai=n, in lower case",
        ),
        Key::ContentSignal => (
            UsageRecord::parse(Key::ContentSignal, 0, &value()).well_formed,
            "signals such as search=yes, ai-train=no",
        ),
        _ => return None,
    };
    (!is_valid).then_some(wanted)
}

pub(super) fn check(file: &File, report: &mut Report) {
    for (record, wanted) in file
        .records
        .iter()
        .filter_map(|&record| Some((record, wanted(record)?)))
    {
        report
            .add(
                record.span(),
                format!(
                    "`{}` is not a valid {}",
                    shown(record.value()),
                    record.key().name()
                ),
            )
            .help(format!("give {wanted}"));
    }
}
