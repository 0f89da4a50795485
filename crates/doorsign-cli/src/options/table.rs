//! `--column` and `--quoting`, for every command that reads a list or table of URLs.

use std::io;
use std::path::Path;

use doorsign_files::table::{Quoting, Table};

#[derive(clap::Args)]
pub struct TableOptions {
    /// The header of the table's URL column, if it is not found by itself
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    /// What quotes mean in the table, if it could be read either way
    #[arg(long, value_enum, ignore_case = true)]
    quoting: Option<QuotingOption>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum QuotingOption {
    /// They are text, and every line is a row
    None,
    /// They enclose cells, which may hold separators and line ends
    Csv,
}

impl TableOptions {
    pub fn open(&self, path: &Path) -> io::Result<Table> {
        let quoting = match self.quoting {
            Some(QuotingOption::None) => Quoting::None,
            Some(QuotingOption::Csv) => Quoting::Csv,
            None => Quoting::Detect,
        };
        Ok(Table::of_urls(path, self.column.as_deref())?.with_quoting(quoting))
    }
}
