//! One entry of the catalogue.

use super::purpose::Purpose;
use crate::Dialect;
use crate::robots::Key;

/// What is known of a robot. What is not known is empty.
///
/// ```
/// use doorsign::agent::{Catalogue, Purpose};
/// let robot = Catalogue::builtin().find("applebot").unwrap();
/// assert_eq!((&robot.purposes[..], &robot.fallback[..]), (&[Purpose::Search][..], &["Googlebot".to_owned()][..]));
/// assert!(robot.ignores_record(doorsign::robots::Key::CrawlDelay) && !robot.ignores("noindex"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Robot {
    /// Its product token.
    pub name: String,
    /// Who runs it.
    pub operator: Option<String>,
    /// What it comes for.
    pub purposes: Vec<Purpose>,
    /// How it reads robots.txt.
    pub dialect: Dialect,
    /// The names whose groups it obeys when none has its own, closest first.
    pub fallback: Vec<String>,
    /// Groups for `*` do not bind it.
    pub ignores_default: bool,
    /// It takes the Crawl-delay of `*` when its own group has none.
    pub inherits_delay: bool,
    /// The name works in robots.txt but never appears in a User-Agent header.
    pub control_token: bool,
    /// It no longer crawls.
    pub retired: bool,
    /// The name is an ordinary word or a library, so it identifies a header only as that header's own product.
    pub generic: bool,
    /// The records and page directives that it is known to ignore, in lower case.
    pub ignored: Vec<String>,
    /// Other tokens by which it appears in a User-Agent header.
    pub aliases: Vec<String>,
    /// The domains under which its addresses reverse-resolve.
    pub hosts: Vec<String>,
    /// Where its operator publishes its IP ranges.
    pub ip_list: Option<String>,
}

impl Robot {
    /// The columns of the catalogue's data file.
    pub const COLUMNS: [&str; 10] = [
        "name", "operator", "purpose", "dialect", "fallback", "traits", "ignores", "aliases",
        "hosts", "ip_list",
    ];

    /// Reads one row, whose cells follow [`COLUMNS`](Self::COLUMNS). Lists are parted by commas.
    ///
    /// ```
    /// let robot = doorsign::agent::Robot::from_cells(["ShopBot", "Example Shop", "search, ads"]).unwrap();
    /// assert_eq!(robot.purposes.len(), 2);
    /// ```
    pub fn from_cells<'a>(cells: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let mut cells = cells.into_iter().map(str::trim);
        let [
            name,
            operator,
            purposes,
            dialect,
            fallback,
            traits,
            ignored,
            aliases,
            hosts,
            ip_list,
        ] = Self::COLUMNS.map(|_| cells.next().unwrap_or(""));
        let items = |cell: &'a str| {
            cell.split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
        };
        let given = |cell: &str| (!cell.is_empty()).then(|| cell.to_owned());
        let mut robot = Self {
            name: given(name).ok_or("the name is empty")?,
            operator: given(operator),
            purposes: items(purposes)
                .map(str::parse)
                .collect::<Result<_, _>>()
                .map_err(|error| format!("{error}"))?,
            dialect: given(dialect).map_or(Ok(Dialect::Standard), |name| {
                name.parse().map_err(|error| format!("{error}"))
            })?,
            fallback: items(fallback).map(str::to_owned).collect(),
            ignored: items(ignored).map(str::to_ascii_lowercase).collect(),
            aliases: items(aliases).map(str::to_owned).collect(),
            hosts: items(hosts)
                .map(|host| host.trim_matches('.').to_ascii_lowercase())
                .collect(),
            ip_list: given(ip_list),
            ..Self::default()
        };
        for name in items(traits) {
            *match name.to_ascii_lowercase().as_str() {
                "ignores-default" => &mut robot.ignores_default,
                "inherits-delay" => &mut robot.inherits_delay,
                "control-token" => &mut robot.control_token,
                "retired" => &mut robot.retired,
                "generic" => &mut robot.generic,
                _ => {
                    return Err(format!(
                        "{name:?} is not a trait; use ignores-default, inherits-delay, control-token, retired or generic"
                    ));
                }
            } = true;
        }
        Ok(robot)
    }

    /// Whether it is known to ignore a page directive, or the `x-robots-tag` header.
    pub fn ignores(&self, directive: &str) -> bool {
        self.ignored
            .iter()
            .any(|ignored| ignored.eq_ignore_ascii_case(directive))
    }

    /// Whether it is known to ignore a kind of robots.txt record.
    pub fn ignores_record(&self, key: Key) -> bool {
        let beyond_google =
            key.binds_names_above() && !matches!(key, Key::ContentUsage | Key::ContentSignal);
        match self.dialect {
            Dialect::Google if beyond_google => true,
            Dialect::Original1994 if key == Key::Allow => true,
            _ => key != Key::Noindex && self.ignores(key.name()),
        }
    }
}
