//! The W3C extended format, as IIS and CloudFront write it.

use percent_encoding::percent_decode_str;

use super::{Request, timestamp};

/// For each thing that is wanted, its names, best first.
const NAMES: [&[&str]; 9] = [
    &["date"],
    &["time"],
    &["c-ip"],
    &["x-host-header", "cs-host"],
    &["cs-uri-stem", "cs-uri"],
    &["cs-uri-query"],
    &["cs(user-agent)"],
    &["sc-status"],
    &["sc-bytes"],
];

/// Where a `#Fields:` line puts each of [`NAMES`].
#[derive(Clone)]
pub(crate) struct Fields([Option<usize>; 9]);

impl Fields {
    pub fn parse(line: &str) -> Option<Self> {
        let declared: Vec<String> = line
            .strip_prefix("#Fields:")?
            .split_whitespace()
            .map(str::to_ascii_lowercase)
            .collect();
        Some(Self(NAMES.map(|names| {
            names
                .iter()
                .find_map(|name| declared.iter().position(|own| own == name))
        })))
    }

    pub(super) fn read<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        let is_tabbed = line.contains('\t');
        let cells: Vec<&str> = line.split(if is_tabbed { '\t' } else { ' ' }).collect();
        let cell = |position: Option<usize>| {
            position
                .and_then(|at| cells.get(at).copied())
                .filter(|cell| *cell != "-")
                .unwrap_or("")
        };
        let [date, time, address, host, path, query, agent, status, bytes] = self.0.map(cell);
        Some(Request {
            time: timestamp(&[date, "T", time, "Z"].concat())?,
            address: address.into(),
            host: host.into(),
            target: if query.is_empty() {
                path.into()
            } else {
                [path, "?", query].concat().into()
            },
            // CloudFront escapes a space, at times twice over, and IIS writes a plus.
            agent: if is_tabbed {
                percent_decode_str(&agent.replace("%2520", " "))
                    .decode_utf8_lossy()
                    .into_owned()
            } else {
                agent.replace('+', " ")
            }
            .into(),
            status: status.parse().ok().or(self.0[7].is_none().then_some(0))?,
            bytes: bytes.parse().unwrap_or(0),
        })
    }
}
