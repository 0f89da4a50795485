//! Turns arguments and rows into questions, and reports those that cannot be asked.

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, anyhow, bail};
use doorsign::robots::MAX_URL_BYTES;
use doorsign::urls::{Url, parse_url, root_of};
use doorsign_files::table::{Block, Row, Table};
use hashlink::LruCache;

use super::columns::TestColumns;
use crate::options::{AgentOptions, NamedAgent};
use crate::output::{Level, Notes};

const REMEMBERED_AGENT_CELLS: usize = 1000;
const REMEMBERED_SITES: usize = 10_000;
/// A message quotes this many characters of a bad URL.
const QUOTED_CHARACTERS: usize = 200;

/// May these robots fetch this URL?
pub struct Question<'a> {
    pub url: Cow<'a, str>,
    /// The root of the URL's origin, unless it is a bare path or too long to look at.
    pub site_root: Option<Rc<Url>>,
    pub agents: Rc<[NamedAgent]>,
    /// Whether a test expects the URL to be allowed.
    pub expected: Option<bool>,
}

pub struct QuestionReader<'a> {
    options: &'a AgentOptions,
    /// The robots of the command line, for questions that name none of their own.
    default_agents: Rc<[NamedAgent]>,
    agents_by_cell: LruCache<String, Rc<[NamedAgent]>>,
    /// A bare path names no site, so it can be judged only by a robots.txt that the user gave.
    accepts_paths: bool,
    /// Parsing a host costs more than the verdict, and most lists have few hosts.
    parsed_roots: LruCache<String, Rc<Url>>,
    pub bad_rows: Notes,
}

impl<'a> QuestionReader<'a> {
    pub fn new(options: &'a AgentOptions, accepts_paths: bool) -> Result<Self> {
        Ok(Self {
            options,
            default_agents: options.or_named(["*"])?.into(),
            agents_by_cell: LruCache::new(REMEMBERED_AGENT_CELLS),
            accepts_paths,
            parsed_roots: LruCache::new(REMEMBERED_SITES),
            bad_rows: Notes::default(),
        })
    }

    pub fn default_agents(&self) -> Rc<[NamedAgent]> {
        self.default_agents.clone()
    }

    pub fn read_arguments<'t>(&mut self, targets: &[&'t str]) -> Vec<Question<'t>> {
        let mut questions = Vec::new();
        for &target in targets {
            match self.read_url(Cow::Borrowed(target)) {
                Ok(question) => questions.push(question),
                Err(cause) => self.bad_rows.print(Level::Error, cause),
            }
        }
        questions
    }

    pub fn read_block<'t>(&mut self, block: &'t Block, table: &'t Table) -> Vec<Question<'t>> {
        let columns = TestColumns::find(table.layout());
        let mut questions = Vec::new();
        for row in block.rows(table.layout()) {
            match self.read_row(row, columns) {
                Ok(question) => questions.push(question),
                Err(cause) => self.bad_rows.bad_row(table.name(), row.line, cause),
            }
        }
        questions
    }

    fn read_row<'t>(&mut self, row: Row<'t>, columns: TestColumns) -> Result<Question<'t>> {
        let mut question = self.read_url(row.key()?)?;
        if let Some(cell) = row.optional(columns.agent)? {
            question.agents = self.agents_in(&cell)?;
        }
        if let Some(column) = columns.expect {
            let cell = row.cell(column)?;
            question.expected = Some(parse_expectation(&cell)?);
        }
        Ok(question)
    }

    fn agents_in(&mut self, cell: &str) -> Result<Rc<[NamedAgent]>> {
        if let Some(agents) = self.agents_by_cell.get(cell) {
            return Ok(agents.clone());
        }
        let agents: Rc<[NamedAgent]> = self.options.expand(cell)?.into();
        self.agents_by_cell.insert(cell.to_owned(), agents.clone());
        Ok(agents)
    }

    fn read_url<'t>(&mut self, url: Cow<'t, str>) -> Result<Question<'t>> {
        Ok(Question {
            site_root: self.site_root_of(&url)?,
            url,
            agents: self.default_agents(),
            expected: None,
        })
    }

    fn site_root_of(&mut self, url: &str) -> Result<Option<Rc<Url>>> {
        let is_bare_path = url.starts_with('/');
        if url.len() > MAX_URL_BYTES || (is_bare_path && self.accepts_paths) {
            return Ok(None);
        }
        let Some(root) = root_of(url) else {
            bail!("{} is {}", quote(url), why_no_url(url));
        };
        if let Some(parsed) = self.parsed_roots.peek(root) {
            return Ok(Some(parsed.clone()));
        }
        let parsed = parse_url(root).map_err(|error| anyhow!("{} is {error}", quote(url)))?;
        let parsed = Rc::new(parsed);
        self.parsed_roots.insert(root.to_owned(), parsed.clone());
        Ok(Some(parsed))
    }
}

fn quote(text: &str) -> String {
    let start: String = text.chars().take(QUOTED_CHARACTERS).collect();
    format!("{start:?}")
}

fn why_no_url(text: &str) -> &'static str {
    if text.starts_with('/') {
        "a bare path; give the whole URL, or a robots.txt with --robots"
    } else if Path::new(text).is_file() {
        "a file; give a list of URLs with --urls"
    } else {
        "not a valid URL: it must be one word that starts with http://, https:// or /"
    }
}

/// Whether a cell of the `expect` column expects the URL to be allowed.
fn parse_expectation(cell: &str) -> Result<bool> {
    match cell.to_ascii_lowercase().as_str() {
        "allow" | "allowed" | "yes" | "true" | "1" => Ok(true),
        "deny" | "denied" | "disallow" | "disallowed" | "block" | "blocked" | "no" | "false"
        | "0" => Ok(false),
        _ => bail!("the expectation {cell:?} is neither allow nor deny"),
    }
}
