//! Finds the columns that turn a list of URLs into a test.

use doorsign_files::table::{Layout, Table};

use crate::options::AgentOptions;
use crate::output;

const AGENT_HEADERS: &[&str] = &[
    "agent",
    "agents",
    "user agent",
    "user agents",
    "robot",
    "bot",
    "crawler",
];
/// These headers look like an expectation, but may as well be the result of an earlier run.
const LOOKALIKE_HEADERS: &[&str] = &["allowed", "verdict", "result", "should"];

/// The positions of a table's optional columns.
#[derive(Clone, Copy)]
pub struct TestColumns {
    /// The robot that a row asks about.
    pub agent: Option<usize>,
    /// The verdict that a row expects.
    pub expect: Option<usize>,
}

impl TestColumns {
    pub fn find(layout: &Layout) -> Self {
        // Any header that starts with "expect" counts, because a test that is taken for a plain list would pass silently.
        let expect = layout
            .columns
            .iter()
            .position(|name| name.to_ascii_lowercase().starts_with("expect"));
        let mut agent = layout.column(AGENT_HEADERS);
        // In other data than a test, `ua` is as likely to hold a visitor's browser.
        if agent.is_none() && expect.is_some() {
            agent = layout.column(&["ua"]);
        }
        Self { agent, expect }
    }

    pub fn is_test(self) -> bool {
        self.expect.is_some()
    }
}

/// Says where a table is read in another way than its author may think.
pub fn warn_of_surprises(table: &Table, options: &AgentOptions) {
    let name = table.name();
    let layout = table.layout();
    let columns = TestColumns::find(layout);
    if !columns.is_test()
        && let Some(column) = layout.column(LOOKALIKE_HEADERS)
    {
        let header = &layout.columns[column];
        output::note(format_args!(
            "the column {header:?} is not tested; call it \"expect\" if it should be"
        ));
    }
    if layout.may_be_table {
        output::warning(format_args!(
            "{name}: each line is taken as one URL, commas and all; a table needs a header"
        ));
    }
    if !options.agents.is_empty()
        && let Some(column) = columns.agent
    {
        let header = &layout.columns[column];
        output::note(format_args!(
            "{name}: a row's {header:?} counts instead of --agent"
        ));
    }
}
