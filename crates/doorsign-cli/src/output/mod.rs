//! Results to standard output, notes to standard error.

mod rows;
mod terminal;

pub use rows::{Format, FormatOption, Rows};
pub use terminal::{
    BAD, BOLD, DIM, GOOD, Notes, Paint, Safe, Stdout, WARN, count, error, note, stdout, warning,
};
