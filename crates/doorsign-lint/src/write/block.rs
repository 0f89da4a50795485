//! Keeps a generated block within a file that is otherwise written by hand.

use doorsign::robots::MAX_FILE_BYTES;
use doorsign::{Agent, Dialect, RobotsTxt};

use super::generate::{acknowledge, render};
use super::{Policy, Written};
use crate::diff::named_robots;

const BEGIN: &str = "# BEGIN doorsign";
const END: &str = "# END doorsign";

/// Replaces what stands between `# BEGIN doorsign` and `# END doorsign`, or adds such a block at the end.
/// Every other byte stays. Fails if the rest of the file would undo one of the block's bans.
pub fn update_block(existing: &[u8], policy: &Policy) -> Result<Written, String> {
    if existing.len() > MAX_FILE_BYTES || existing.contains(&0) {
        return Err(
            "the file is compressed, UTF-16 or longer than the limit of 4 MiB; save it as plain UTF-8"
                .to_owned(),
        );
    }
    let find = |mark: &str| memchr::memmem::find_iter(existing, mark).collect::<Vec<_>>();
    let (before, after) = match (&find(BEGIN)[..], &find(END)[..]) {
        ([], []) => (existing, None),
        (&[begin], &[end]) if begin < end => {
            (&existing[..begin], Some(&existing[end + END.len()..]))
        }
        _ => {
            return Err(format!(
                "the file must have `{BEGIN}` and then `{END}`, once each, or neither"
            ));
        }
    };
    let rest = RobotsTxt::parse([before, after.unwrap_or_default()].concat());
    let block = acknowledge(&render(policy, Some(&rest))?);

    // A group above that has no rule yet would run into the block.
    let is_open = RobotsTxt::parse(before)
        .groups()
        .last()
        .is_some_and(|group| group.rules().next().is_none());
    let gap = if after.is_some() || before.is_empty() {
        ""
    } else if matches!(before, [.., b'\n' | b'\r']) {
        "\n"
    } else {
        "\n\n"
    };
    let closing = if is_open { "Disallow:\n\n" } else { "" };
    let text = format!(
        "{gap}{BEGIN}\n{closing}{}{END}{}",
        String::from_utf8_lossy(&block.body),
        if after.is_some() { "" } else { "\n" }
    );
    let line_end = crate::file::line_end(existing);
    let body = [
        before,
        text.replace('\n', line_end).as_bytes(),
        after.unwrap_or_default(),
    ]
    .concat();

    let (alone, whole) = (RobotsTxt::parse(&block.body), RobotsTxt::parse(&body));
    for robot in named_robots(&[&alone])
        .iter()
        .map(|name| Agent::new(name).with_dialect(Dialect::Standard))
    {
        let (wanted, merged) = (alone.rules(&robot), whole.rules(&robot));
        let is_total = wanted.iter().len() == 1
            && wanted.iter().all(|ban| !ban.allows() && ban.value() == "/");
        let undoes = |allow: &doorsign::robots::Rule| {
            is_total
                || wanted
                    .iter()
                    .any(|ban| !ban.allows() && ban.pattern() == allow.pattern())
        };
        if let Some(allow) = merged
            .iter()
            .find(|rule| rule.allows() && wanted.group() == merged.group() && undoes(rule))
        {
            return Err(format!(
                "`{allow}` elsewhere in the file would undo the block's ban on {robot}; remove that line first"
            ));
        }
    }
    Ok(Written {
        body,
        remarks: block.remarks,
    })
}
