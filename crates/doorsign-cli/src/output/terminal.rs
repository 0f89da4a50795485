//! Text for people. Whatever comes from a site, a log or a list goes through [`Safe`].

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

pub fn severity_style(severity: doorsign_lint::Severity) -> Style {
    [BAD, WARN, BOLD][severity as usize]
}

static COLOUR: LazyLock<bool> =
    LazyLock::new(|| AutoStream::choice(&io::stdout()) != ColorChoice::Never);

pub type Stdout = BufWriter<io::Stdout>;

pub fn stdout() -> Stdout {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

/// Shows control characters, and those that reorder text, as escapes.
pub struct Safe<T>(pub T);

impl<T: Display> Display for Safe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Escaping<'a, 'b>(&'a mut fmt::Formatter<'b>);
        impl fmt::Write for Escaping<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                if text
                    .bytes()
                    .fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
                {
                    return self.0.write_str(text);
                }
                text.chars().try_for_each(|c| {
                    match c.is_control()
                        || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
                    {
                        true => write!(self.0, "{}", c.escape_default()),
                        false => self.0.write_char(c),
                    }
                })
            }
        }
        match f.width() {
            Some(_) => f.pad(&Safe(self.0.to_string()).to_string()),
            None => write!(Escaping(f), "{}", self.0),
        }
    }
}

/// Styled, if standard output is a terminal.
pub struct Paint<T>(pub Style, pub T);

impl<T: Display> Display for Paint<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !*COLOUR {
            return self.1.fmt(f);
        }
        write!(f, "{}", self.0)?;
        self.1.fmt(f)?;
        write!(f, "{:#}", self.0)
    }
}

fn tell(style: Style, label: &str, message: impl Display) {
    let line = format!("{style}{label}:{style:#} {}\n", Safe(message));
    let _ = super::beside_progress(|| anstream::stderr().write_all(line.as_bytes()));
}

pub fn note(message: impl Display) {
    tell(BOLD, "note", message);
}

pub fn warning(message: impl Display) {
    tell(WARN, "warning", message);
}

pub fn error(message: impl Display) {
    tell(BAD, "error", message);
}

/// "1 page", "2 pages".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn names<'a>(all: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;
    let more = if all.len() > SHOWN {
        format!(" and {} more", all.len() - SHOWN)
    } else {
        String::new()
    };
    all.take(SHOWN).collect::<Vec<_>>().join(", ") + &more
}
