//! Reads dates, change frequencies and priorities, and reports what is wrong with them.

use super::output::Output;
use crate::date::Date;
use crate::sitemap::fault::quoted;
use crate::sitemap::{ChangeFrequency, FaultKind, Format, Position};

/// These are methods of [`Output`], because it collects the faults and knows the file's format.
impl Output {
    pub fn parse_date(&mut self, written: &str, position: Position) -> Option<Date> {
        let text = written.trim();
        let Some(date) = Date::parse(text) else {
            let message = format!("{} is not a date, and is dropped", quoted(text));
            self.add_fault(FaultKind::BadDate, position, message);
            return None;
        };
        let was_respelled = date.as_str() != text;
        // RSS and ALIWEB, an index format of 1994, write dates in forms of their own.
        let requires_w3c_dates = !matches!(self.format, Some(Format::Rss | Format::Aliweb));
        if was_respelled && requires_w3c_dates {
            self.add_fault(FaultKind::BadDate, position, respelled_message(text, &date));
        }
        Some(date)
    }

    /// A word in the wrong case is reported, but still used.
    pub fn parse_changefreq(
        &mut self,
        written: &str,
        position: Position,
    ) -> Option<ChangeFrequency> {
        let text = written.trim_ascii();
        let frequency = ChangeFrequency::parse(text);
        let is_exact = frequency.is_some_and(|frequency| frequency.name() == text);
        if !is_exact {
            let choices = "always, hourly, daily, weekly, monthly, yearly or never";
            let message = format!(
                "changefreq {} is not {choices}, in lower case",
                quoted(text)
            );
            self.add_fault(FaultKind::BadValue, position, message);
        }
        frequency
    }

    pub fn parse_priority(&mut self, written: &str, position: Position) -> Option<f64> {
        if let Ok(priority) = written.trim_ascii().parse()
            && (0.0..=1.0).contains(&priority)
        {
            return Some(priority);
        }
        let text = quoted(written.trim_ascii());
        let message =
            format!("priority {text} is not from 0.0 to 1.0, so the default of 0.5 applies");
        self.add_fault(FaultKind::BadValue, position, message);
        None
    }
}

fn respelled_message(written: &str, date: &Date) -> String {
    let respelled = date.as_str();
    // Respelling may have added the seconds as well as the zone.
    let only_lacks_zone = respelled
        .strip_suffix('Z')
        .is_some_and(|without_zone| without_zone.starts_with(written));
    let problem = if only_lacks_zone {
        "has a time but no zone"
    } else {
        "is not a W3C date"
    };
    format!("{} {problem}; read as {respelled}", quoted(written))
}
