//! Results to standard output, notes to standard error.

mod columns;
mod destination;
mod progress;
mod rows;
mod terminal;

pub use columns::aligned;
pub use destination::{deliver, print};
pub use progress::{Progress, beside_progress};
pub use rows::{Format, FormatOption, Rows};
pub use terminal::{
    BAD, BOLD, DIM, GOOD, Notes, Paint, Safe, WARN, count, error, names, note, stdout, warning,
};
