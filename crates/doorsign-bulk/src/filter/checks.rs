//! Refuses input and output that would give a misleading result.
//!
//! Loading captures can take minutes, so a caller can run these checks before it has a judge.

use std::io;
use std::path::Path;

use doorsign_files::table::{Form, Table};

use super::Filter;

/// Why a table was not filtered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FilterError {
    /// Reading the table or writing the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input could be a plain list, or CSV with no header.
    #[error(
        "every row of {table} has the same number of commas or semicolons, which may divide columns or belong to \
        the URLs; add a header line such as \"url,caption\", or \"url\" alone"
    )]
    AmbiguousColumns {
        /// The table's name.
        table: String,
    },
    /// Every row's URL is invalid.
    #[error("no row holds an http or https URL; name the URL column with --column")]
    NoUrls,
    /// A file's name says that it is Parquet.
    #[error("filter cannot read or write Parquet; use doorsign.arrow in Python")]
    Parquet,
    /// The output's name promises another form than the table has.
    #[error(
        "rows keep their form, so --out cannot be a {extension} file; give it the input's extension"
    )]
    MisnamedOutput {
        /// The misleading extension, with its dot.
        extension: &'static str,
    },
}

impl Filter<'_> {
    /// Fails if the name of the input or of the output says Parquet.
    pub fn check_not_parquet(path: &Path) -> Result<(), FilterError> {
        if has_extension(path, ".parquet") {
            return Err(FilterError::Parquet);
        }
        Ok(())
    }

    /// Fails if it is unclear where the table's URLs end. [`run`](Self::run) checks this too.
    pub fn check_table(table: &Table) -> Result<(), FilterError> {
        if table.layout().may_be_table {
            let table = table.name().to_owned();
            return Err(FilterError::AmbiguousColumns { table });
        }
        Ok(())
    }

    /// Fails if the output's name asks for a conversion between CSV and JSON lines, which a filter does not make.
    pub fn check_output_name(path: &Path, table: &Table) -> Result<(), FilterError> {
        let extension = match table.layout().form {
            Form::Json => ".csv",
            Form::Lines | Form::Separated(_) => ".jsonl",
        };
        if has_extension(path, extension) {
            return Err(FilterError::MisnamedOutput { extension });
        }
        Ok(())
    }
}

/// The extension may be followed by that of a compression.
fn has_extension(path: &Path, extension: &str) -> bool {
    let name = path.to_string_lossy();
    let uncompressed = name.trim_end_matches(".gz").trim_end_matches(".zst");
    uncompressed.ends_with(extension)
}
