//! Turns arguments and rows into questions, and reports those that cannot be asked.

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use doorsign::robots::MAX_URL_BYTES;
use doorsign::urls::{Url, parse_url, root_of};
use doorsign_files::table::{Block, Layout, Row, Table};
use hashlink::LruCache;

use crate::options::{AgentOptions, NamedAgent};
use crate::output::{self, Notes};

const AGENT_COLUMN: &[&str] = &[
    "agent",
    "agents",
    "user agent",
    "user agents",
    "robot",
    "bot",
    "crawler",
];

/// Any header that starts so, since a test that is taken for a plain list would pass without a word.
fn expect_column(layout: &Layout) -> Option<usize> {
    layout
        .columns
        .iter()
        .position(|name| name.to_ascii_lowercase().starts_with("expect"))
}

/// In other data than a test, `ua` is as likely a visitor's browser.
fn agent_column(layout: &Layout) -> Option<usize> {
    layout
        .column(AGENT_COLUMN)
        .or_else(|| expect_column(layout).and(layout.column(&["ua"])))
}

pub fn is_test(layout: &Layout) -> bool {
    expect_column(layout).is_some()
}

/// Says where a table is read in another way than its author may think.
pub fn tell_surprises(table: &Table, options: &AgentOptions) {
    let (name, layout) = (table.name(), table.layout());
    if let Some(column) = layout
        .column(&["allowed", "verdict", "result", "should"])
        .filter(|_| !is_test(layout))
    {
        output::note(format_args!(
            "the column {:?} is not tested; call it \"expect\" if it should be",
            layout.columns[column]
        ));
    }
    if layout.may_be_table {
        output::warning(format_args!(
            "{name}: each line is taken as one URL, commas and all; a table needs a header"
        ));
    }
    if let Some(column) = agent_column(layout).filter(|_| !options.agents.is_empty()) {
        output::note(format_args!(
            "{name}: a row's {:?} counts instead of --agent",
            layout.columns[column]
        ));
    }
}

pub struct Question<'a> {
    pub url: Cow<'a, str>,
    /// The root of the URL's origin, unless it is a bare path or too long to look at.
    pub site: Option<Rc<Url>>,
    pub agents: Rc<[NamedAgent]>,
    pub expected: Option<bool>,
}

pub struct Reader<'a> {
    options: &'a AgentOptions,
    default_agents: Rc<[NamedAgent]>,
    row_agents: LruCache<String, Rc<[NamedAgent]>>,
    takes_paths: bool,
    /// Parsing a host costs more than the verdict, and lists keep to few.
    sites: LruCache<String, Rc<Url>>,
    pub bad_rows: Notes,
}

impl<'a> Reader<'a> {
    pub fn new(options: &'a AgentOptions, takes_paths: bool) -> Result<Self> {
        let (default_agents, bad_rows) = (options.or_named(["*"])?.into(), Notes::default());
        Ok(Self {
            options,
            default_agents,
            row_agents: LruCache::new(1000),
            takes_paths,
            sites: LruCache::new(10_000),
            bad_rows,
        })
    }

    pub fn default_agents(&self) -> Rc<[NamedAgent]> {
        self.default_agents.clone()
    }

    pub fn of_arguments<'t>(&mut self, targets: &[&'t String]) -> Vec<Question<'t>> {
        let ask = |target: &&'t String| {
            self.question(Cow::Borrowed(target))
                .map_err(|cause| self.bad_rows.tell(output::error, cause))
                .ok()
        };
        targets.iter().filter_map(ask).collect()
    }

    pub fn of_block<'t>(&mut self, block: &'t Block, table: &'t Table) -> Vec<Question<'t>> {
        let columns = [agent_column(table.layout()), expect_column(table.layout())];
        let ask = |row| {
            self.of_row(row, columns)
                .map_err(|cause| self.bad_rows.bad_row(table.name(), row.line, cause))
                .ok()
        };
        block.rows(table.layout()).filter_map(ask).collect()
    }

    fn of_row<'t>(
        &mut self,
        row: Row<'t>,
        [agent, expect]: [Option<usize>; 2],
    ) -> Result<Question<'t>, String> {
        let mut question = self.question(row.key()?)?;
        if let Some(name) = row.optional(agent)? {
            if !self.row_agents.contains_key(&*name) {
                let agents = self
                    .options
                    .expand(&name)
                    .map_err(|error| error.to_string())?;
                self.row_agents.insert(name.to_string(), agents.into());
            }
            question.agents = self
                .row_agents
                .get(&*name)
                .cloned()
                .unwrap_or(question.agents);
        }
        question.expected = expect
            .map(|column| expectation(&row.cell(column)?))
            .transpose()?;
        Ok(question)
    }

    fn question<'t>(&mut self, url: Cow<'t, str>) -> Result<Question<'t>, String> {
        let site = self
            .site_of(&url)
            .map_err(|cause| format!("{:?} {cause}", url.chars().take(200).collect::<String>()))?;
        Ok(Question {
            url,
            site,
            agents: self.default_agents(),
            expected: None,
        })
    }

    fn site_of(&mut self, url: &str) -> Result<Option<Rc<Url>>, String> {
        if url.len() > MAX_URL_BYTES || url.starts_with('/') && self.takes_paths {
            return Ok(None);
        }
        if url.starts_with('/') {
            return Err(
                "is a bare path; give the whole URL, or a robots.txt with --robots".to_owned(),
            );
        }
        let root = root_of(url).ok_or_else(|| match Path::new(url).is_file() {
            true => "is a file; give a list of URLs with --urls",
            false => {
                "is not a valid URL: it must be one word that starts with http://, https:// or /"
            }
        })?;
        if !self.sites.contains_key(root) {
            self.sites.insert(
                root.to_owned(),
                Rc::new(parse_url(root).map_err(|error| format!("is {error}"))?),
            );
        }
        Ok(self.sites.peek(root).cloned())
    }
}

fn expectation(cell: &str) -> Result<bool, String> {
    match cell.to_ascii_lowercase().as_str() {
        "allow" | "allowed" | "yes" | "true" | "1" => Ok(true),
        "deny" | "denied" | "disallow" | "disallowed" | "block" | "blocked" | "no" | "false"
        | "0" => Ok(false),
        _ => Err(format!(
            "the expectation {cell:?} is neither allow nor deny"
        )),
    }
}
