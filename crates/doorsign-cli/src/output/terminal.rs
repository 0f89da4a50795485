//! Text for people. Whatever comes from a site, a log or a list goes through [`Safe`].

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use doorsign_lint::Severity;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => WARN,
        Severity::Note => BOLD,
    }
}

static USES_COLOUR: LazyLock<bool> =
    LazyLock::new(|| AutoStream::choice(&io::stdout()) != ColorChoice::Never);

pub type Stdout = BufWriter<io::Stdout>;

pub fn stdout() -> Stdout {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

/// Shows control characters, and those that reorder text, as escapes.
pub struct Safe<T>(pub T);

impl<T: Display> Display for Safe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.width().is_none() {
            return write!(Escaper(f), "{}", self.0);
        }
        // Padding depends on the length after escaping.
        let mut escaped = String::new();
        write!(Escaper(&mut escaped), "{}", self.0)?;
        f.pad(&escaped)
    }
}

/// Escapes the text that passes through it.
struct Escaper<W>(W);

impl<W: fmt::Write> fmt::Write for Escaper<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if is_printable_ascii(text) {
            return self.0.write_str(text);
        }
        for character in text.chars() {
            if character.is_control() || reorders_text(character) {
                write!(self.0, "{}", character.escape_default())?;
            } else {
                self.0.write_char(character)?;
            }
        }
        Ok(())
    }
}

fn is_printable_ascii(text: &str) -> bool {
    // The loop has no early exit, so that the compiler can test many bytes at once.
    let mut is_printable = true;
    for byte in text.bytes() {
        is_printable &= matches!(byte, b' '..=b'~');
    }
    is_printable
}

/// Whether it is one of Unicode's embeddings, overrides or isolates for bidirectional text.
fn reorders_text(character: char) -> bool {
    matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Shows a value in a style, if standard output is a terminal.
pub struct Paint<T>(pub Style, pub T);

impl<T: Display> Display for Paint<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(style, value) = self;
        if !*USES_COLOUR {
            return value.fmt(f);
        }
        write!(f, "{style}")?;
        value.fmt(f)?;
        write!(f, "{style:#}")
    }
}

/// A number with its noun, such as "1 page" or "2 pages".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}
