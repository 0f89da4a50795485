//! The data file of the robots that doorsign ships with.
//!
//! `robots.tsv` is sorted by lower-case name, so one robot can be found without parsing the rest.
//! That keeps [`Agent::new`](super::Agent::new) cheap for a program that asks about one robot.

use std::cmp::Ordering;
use std::ops::Range;

use super::robot::{Robot, compare_names};

const DATA: &str = include_str!("robots.tsv");

/// The lines after the heading. Each ends in a line feed.
fn rows() -> &'static str {
    DATA.split_once('\n').map_or("", |(_heading, rows)| rows)
}

/// A test checks that every row is well formed, so none is lost here.
fn parse_row(row: &str) -> Option<Robot> {
    Robot::from_cells(row.split('\t')).ok()
}

pub(super) fn all() -> impl Iterator<Item = Robot> {
    rows().lines().filter_map(parse_row)
}

/// Finds the robot of that name, in any case, by a binary search over the text.
pub(super) fn find(name: &str) -> Option<Robot> {
    let mut remaining = rows();
    while !remaining.is_empty() {
        let span = middle_row(remaining.as_bytes())?;
        let row = remaining[span.clone()].trim_end();
        let row_name = row.split('\t').next()?;
        match compare_names(name, row_name) {
            Ordering::Equal => return parse_row(row),
            Ordering::Less => remaining = &remaining[..span.start],
            Ordering::Greater => remaining = &remaining[span.end + 1..],
        }
    }
    None
}

/// The row that holds the middle byte, without its line feed.
fn middle_row(rows: &[u8]) -> Option<Range<usize>> {
    let previous_row_end = memchr::memrchr(b'\n', &rows[..rows.len() / 2]);
    let start = previous_row_end.map_or(0, |end| end + 1);
    let length = memchr::memchr(b'\n', &rows[start..])?;
    Some(start..start + length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::Catalogue;

    #[test]
    fn every_row_is_well_formed_and_found_by_the_quick_search() {
        assert_eq!(DATA.lines().next().unwrap(), Robot::COLUMNS.join("\t"));
        assert_eq!(Catalogue::builtin().robots().len(), rows().lines().count());
        for robot in Catalogue::builtin().robots() {
            assert_eq!(find(&robot.name.to_uppercase()).as_ref(), Some(robot));
            assert!(
                robot.fallback.iter().all(|name| find(name).is_some()),
                "{}",
                robot.name
            );
        }
        assert_eq!(find(""), None);
        assert_eq!(find("zzzz"), None);
    }
}
