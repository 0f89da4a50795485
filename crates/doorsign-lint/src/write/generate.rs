//! From a policy to a robots.txt.

use std::collections::BTreeMap;

use doorsign::agent::Catalogue;
use doorsign::robots::Key;
use doorsign::usage::Use;
use doorsign::{Agent, Dialect, GroupKind, RobotsTxt};

use super::layout::{Layout, Line};
use super::{GroupPolicy, Policy, Written};
use crate::{Options, Severity, lint_robots, named_robots, names};

/// Writes a robots.txt that repeats the common rules in each named group and reads alike to first-match robots.
///
/// Where the policy itself asks for something that a lint reports, the line gets a comment that turns that lint off,
/// and the finding becomes a remark.
///
/// ```
/// let policy = doorsign_lint::Policy::from_toml("disallow = '/cart/'\nrefuse = ['BadBot']").unwrap();
/// let written = doorsign_lint::generate(&policy).unwrap();
/// assert_eq!(written.body, b"User-agent: *\nDisallow: /cart/\n\nUser-agent: BadBot\nDisallow: /\n");
/// ```
pub fn generate(policy: &Policy) -> Result<Written, String> {
    Ok(acknowledge(&render(policy, None)?))
}

/// `rest` is the rest of the file, if this is to be a block within one.
pub(super) fn render(policy: &Policy, rest: Option<&RobotsTxt>) -> Result<String, String> {
    let default_rules = rest.map(|file| file.rules(&Agent::unnamed()));
    let surrounding: Vec<Line> = default_rules
        .iter()
        .flat_map(|rules| rules.iter())
        .map(|rule| Line {
            allow: rule.allows(),
            pattern: rule.pattern(),
        })
        .collect();
    let (common, signals) = (
        lines(&policy.allow, &policy.disallow)?,
        signal_records(&policy.signals)?,
    );
    let records = |delay: Option<f64>| match delay {
        Some(seconds) if !(0.0..1e9).contains(&seconds) => {
            Err(format!("the delay {seconds} is not a number of seconds"))
        }
        _ => Ok(delay
            .map(|seconds| format!("Crawl-delay: {seconds}"))
            .into_iter()
            .chain(signals.clone())
            .collect::<Vec<_>>()),
    };
    let (mut layout, common_records) = (Layout::default(), records(policy.crawl_delay)?);
    let refused = expand(&policy.refuse)?;
    if refused.iter().any(|name| name == "*") {
        return Err("to close the site to all robots, disallow /".to_owned());
    }
    if rest.is_none() || !common.is_empty() || !common_records.is_empty() {
        layout.add("*", &common_records, common.clone());
    }
    let mut admitted = BTreeMap::<String, (String, Vec<&GroupPolicy>)>::new();
    for group in &policy.groups {
        let is_named =
            |name: &str, list: &[String]| list.iter().any(|own| own.eq_ignore_ascii_case(name));
        for name in Some(expand(&group.agents)?)
            .filter(|names| !names.is_empty())
            .ok_or("a group names no agents")?
        {
            if name == "*" || is_named(&name, &policy.refuse) && is_named(&name, &group.agents) {
                return Err(format!(
                    "{name} cannot have a group: it is refused, or its rules belong at the top of the policy"
                ));
            }
            if is_named(&name, &group.agents) || !is_named(&name, &refused) {
                admitted
                    .entry(name.to_ascii_lowercase())
                    .or_insert((name, Vec::new()))
                    .1
                    .push(group);
            }
        }
    }
    for (name, groups) in admitted.values() {
        let own = groups
            .iter()
            .map(|group| lines(&group.allow, &group.disallow))
            .collect::<Result<Vec<_>, _>>()?
            .concat();
        let closes_all = own.iter().any(|rule| !rule.allow && rule.value() == "/");
        let inherited = common.iter().chain(&surrounding);
        let inherited = inherited
            .filter(|rule| !closes_all && own.iter().all(|other| other.pattern != rule.pattern));
        let heeds_delay = Catalogue::builtin()
            .find(name)
            .is_none_or(|robot| !robot.ignores_record(Key::CrawlDelay));
        let delay = groups
            .iter()
            .find_map(|group| group.crawl_delay)
            .or(policy.crawl_delay.filter(|_| heeds_delay));
        layout.add(
            name,
            &records(delay)?,
            inherited.chain(&own).cloned().collect(),
        );
    }
    for name in refused
        .iter()
        .filter(|name| !admitted.contains_key(&name.to_ascii_lowercase()))
    {
        layout.add(name, &[], Line::new(false, "/").into_iter().collect());
    }
    // The robots that the rest of the file names would not read the rules for `*`.
    for (file, name) in rest.iter().flat_map(|file| {
        named_robots(&[file])
            .into_iter()
            .map(move |name| (file, name))
    }) {
        let own = file.rules(&Agent::new(&name).with_dialect(Dialect::Standard));
        let is_covered = admitted.contains_key(&name.to_ascii_lowercase())
            || refused
                .iter()
                .any(|other| other.eq_ignore_ascii_case(&name));
        let is_needed = |rule: &&Line| own.allows(rule.value().trim_end_matches('$'));
        let repeated: Vec<Line> = common.iter().filter(is_needed).cloned().collect();
        if own.group() == GroupKind::Named && !is_covered && repeated.iter().any(|rule| !rule.allow)
        {
            layout.add(&name, &[], repeated);
        }
    }
    let addresses = [("Sitemap", &policy.sitemaps), ("License", &policy.licenses)];
    let file_records = addresses
        .iter()
        .flat_map(|(key, urls)| urls.iter().map(move |url| address_record(key, url)));
    Ok(layout.render(&file_records.collect::<Result<Vec<_>, _>>()?))
}

fn lines(allow: &[String], disallow: &[String]) -> Result<Vec<Line>, String> {
    let line = |allow: bool, path: &String| {
        if path.contains(" /") {
            return Err(format!(
                "{path:?} holds several paths; give each on its own"
            ));
        }
        let line = Line::new(allow, path.trim()).filter(|_| !path.contains(char::is_control));
        line.ok_or_else(|| {
            format!("{path:?} is not a path: it must be one line that starts with / or *")
        })
    };
    let all = allow
        .iter()
        .map(|path| line(true, path))
        .chain(disallow.iter().map(|path| line(false, path)));
    let all: Vec<Line> = all.collect::<Result<_, _>>()?;
    let (allowed, closed) = all.split_at(allow.len());
    match allowed
        .iter()
        .find(|rule| closed.iter().any(|other| other.pattern == rule.pattern))
    {
        Some(both) => Err(format!("{} is both allowed and disallowed", both.value())),
        None => Ok(all),
    }
}

fn expand(list: &[String]) -> Result<Vec<String>, String> {
    let mut names: Vec<String> = Vec::new();
    for text in list {
        for name in doorsign::agent::expand(text.trim())? {
            let is_name = !name.is_empty() && names::is_plain(name);
            if !is_name && name != "*" && Catalogue::builtin().find(name).is_none() {
                return Err(format!(
                    "{name:?} is not a robot's name; give its product token, such as GPTBot"
                ));
            }
            names.extend(
                (!names.iter().any(|known| known.eq_ignore_ascii_case(name)))
                    .then(|| name.to_owned()),
            );
        }
    }
    Ok(names)
}

/// Both vocabularies, since robots know one or the other.
fn signal_records(signals: &[String]) -> Result<Vec<String>, String> {
    let mut stated = [None; 3];
    for signal in signals.iter().flat_map(|list| list.split(',')) {
        let (what, answer) = signal.split_once('=').unwrap_or((signal, ""));
        stated[what.trim().parse::<Use>()? as usize] =
            match answer.trim().to_ascii_lowercase().as_str() {
                "yes" => Some(true),
                "no" => Some(false),
                _ => return Err(format!("the signal {signal:?} must end in =yes or =no")),
            };
    }
    let record = |key: &str, labels: [&str; 3], [no, yes]: [&str; 2]| {
        let pairs = labels
            .into_iter()
            .zip(stated)
            .filter(|(label, _)| !label.is_empty());
        let pairs: Vec<_> = pairs
            .filter_map(|(label, answer)| {
                Some(format!("{label}={}", if answer? { yes } else { no }))
            })
            .collect();
        (!pairs.is_empty()).then(|| format!("{key}: {}", pairs.join(", ")))
    };
    let signal = record(
        "Content-Signal",
        ["search", "ai-input", "ai-train"],
        ["no", "yes"],
    );
    Ok(signal
        .into_iter()
        .chain(record(
            "Content-Usage",
            ["search", "", "train-ai"],
            ["n", "y"],
        ))
        .collect())
}

fn address_record(key: &str, text: &str) -> Result<String, String> {
    let url = url::Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && !text.contains(char::is_control));
    Ok(format!(
        "{key}: {}",
        &url.ok_or_else(|| format!("the {key} {text:?} is not an absolute URL"))?
            [..url::Position::AfterQuery]
    ))
}

pub(super) fn acknowledge(text: &str) -> Written {
    let findings = lint_robots(text.as_bytes(), &Options::default());
    let mut codes = BTreeMap::<u32, Vec<&str>>::new();
    findings.iter().for_each(|finding| {
        codes
            .entry(finding.place.line)
            .or_default()
            .push(finding.code)
    });
    let line = |(line, number): (&str, u32)| match codes.get(&number) {
        Some(codes) => format!("# doorsign: ignore {}\n{line}\n", codes.join(" ")),
        None => format!("{line}\n"),
    };
    let serious = findings
        .iter()
        .filter(|finding| finding.severity != Severity::Note);
    let remarks = serious
        .map(|finding| format!("{} ({})", finding.message, finding.code))
        .collect();
    Written {
        body: text
            .lines()
            .zip(1..)
            .map(line)
            .collect::<String>()
            .into_bytes(),
        remarks,
    }
}
