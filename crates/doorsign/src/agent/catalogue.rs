//! The known robots. `robots.tsv` is sorted by lower-case name, so that one can be found without reading the rest.

use std::cmp::Ordering;
use std::sync::OnceLock;

use super::header;
use super::purpose::Purpose;
use super::robot::Robot;

const DATA: &str = include_str!("robots.tsv");

fn rows() -> &'static str {
    DATA.split_once('\n').map_or("", |(_, rows)| rows)
}

fn compare(one: &str, other: &str) -> Ordering {
    one.bytes()
        .map(|byte| byte.to_ascii_lowercase())
        .cmp(other.bytes().map(|byte| byte.to_ascii_lowercase()))
}

pub(super) fn find_builtin(name: &str) -> Option<Robot> {
    let mut rows = rows();
    while !rows.is_empty() {
        let start =
            memchr::memrchr(b'\n', &rows.as_bytes()[..rows.len() / 2]).map_or(0, |end| end + 1);
        let end = start + memchr::memchr(b'\n', &rows.as_bytes()[start..])?;
        let mut cells = rows[start..end].trim_end().split('\t').peekable();
        match compare(name, cells.peek()?) {
            Ordering::Equal => return Robot::from_cells(cells).ok(),
            Ordering::Less => rows = &rows[..start],
            Ordering::Greater => rows = &rows[end + 1..],
        }
    }
    None
}

/// Known robots, by name, purpose or User-Agent header.
///
/// ```
/// use doorsign::agent::{Catalogue, Purpose};
/// let catalogue = Catalogue::builtin();
/// assert_eq!(catalogue.find("gptbot").unwrap().name, "GPTBot");
/// assert!(catalogue.with_purpose(Purpose::AiTraining).any(|robot| robot.name == "Google-Extended"));
/// assert!(catalogue.robots().len() > 100);
/// ```
#[derive(Clone, Debug)]
pub struct Catalogue {
    robots: Vec<Robot>,
    /// Each header token with its robot's position, sorted by [`initials`].
    tokens: Vec<(u32, String, usize)>,
}

/// The first three letters, in any case.
fn initials(text: &str) -> u32 {
    text.bytes()
        .take(3)
        .take_while(u8::is_ascii_alphanumeric)
        .fold(0, |key, byte| key << 8 | u32::from(byte | 0x20))
}

impl Catalogue {
    /// The robots that doorsign ships with, read at the first call.
    pub fn builtin() -> &'static Self {
        static BUILTIN: OnceLock<Catalogue> = OnceLock::new();
        BUILTIN.get_or_init(|| {
            Self::new(
                rows()
                    .lines()
                    .filter_map(|row| Robot::from_cells(row.split('\t')).ok()),
            )
        })
    }

    /// A catalogue of the given robots. Of two with one name, the first stays.
    ///
    /// ```
    /// use doorsign::agent::{Catalogue, Robot};
    /// let ours = Robot::from_cells(["ShopBot", "Example Shop"]).unwrap();
    /// let catalogue = Catalogue::new([ours].into_iter().chain(Catalogue::builtin().robots().to_vec()));
    /// assert!(catalogue.identify("ShopBot/3").is_some());
    /// ```
    pub fn new(robots: impl IntoIterator<Item = Robot>) -> Self {
        let mut robots: Vec<Robot> = robots.into_iter().collect();
        robots.sort_by(|one, other| compare(&one.name, &other.name));
        robots.dedup_by(|later, first| later.name.eq_ignore_ascii_case(&first.name));
        let mut tokens = Vec::new();
        for (position, robot) in robots
            .iter()
            .enumerate()
            .filter(|(_, robot)| !robot.control_token)
        {
            let own = robot.aliases.iter().chain([&robot.name]);
            tokens.extend(own.map(|token| (initials(token), token.clone(), position)));
        }
        tokens.sort_by_key(|(initials, token, _)| (*initials, std::cmp::Reverse(token.len())));
        Self { robots, tokens }
    }

    /// All robots, by name.
    pub fn robots(&self) -> &[Robot] {
        &self.robots
    }

    /// The robot of that name, in any case.
    pub fn find(&self, name: &str) -> Option<&Robot> {
        self.robots
            .binary_search_by(|robot| compare(&robot.name, name))
            .ok()
            .map(|found| &self.robots[found])
    }

    /// The living robots that come for a purpose.
    pub fn with_purpose(&self, purpose: Purpose) -> impl Iterator<Item = &Robot> {
        self.robots
            .iter()
            .filter(move |robot| !robot.retired && robot.purposes.contains(&purpose))
    }

    /// The robot that a User-Agent header claims to be.
    ///
    /// ```
    /// let identify = |header| doorsign::agent::Catalogue::builtin().identify(header).map(|robot| &*robot.name);
    /// assert_eq!(identify("Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.yahoo.com)"), Some("Slurp"));
    /// assert_eq!(identify("Mozilla/5.0 (X11; Linux) Code/1.85.1 Chrome/114.0 Electron/25.9"), None);
    /// ```
    pub fn identify(&self, header: &str) -> Option<&Robot> {
        let mut anywhere = header::words_onward(header).filter_map(|rest| self.at_start(rest));
        let first = anywhere.next()?;
        let specific = [first]
            .into_iter()
            .chain(anywhere)
            .find(|robot| !robot.generic);
        specific.or_else(|| self.at_start(header::own_product_onward(header)))
    }

    fn at_start(&self, rest: &str) -> Option<&Robot> {
        let key = initials(rest);
        let from = self
            .tokens
            .partition_point(|(initials, ..)| *initials < key);
        let mut candidates = self.tokens[from..]
            .iter()
            .take_while(|(initials, ..)| *initials == key);
        candidates
            .find(|(_, token, _)| header::starts_with_token(rest, token))
            .map(|(.., at)| &self.robots[*at])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_well_formed_and_found_by_the_quick_search() {
        assert_eq!(DATA.lines().next().unwrap(), Robot::COLUMNS.join("\t"));
        assert_eq!(Catalogue::builtin().robots().len(), rows().lines().count());
        for robot in Catalogue::builtin().robots() {
            assert_eq!(
                find_builtin(&robot.name.to_uppercase()).as_ref(),
                Some(robot)
            );
            assert!(
                robot
                    .fallback
                    .iter()
                    .all(|name| find_builtin(name).is_some()),
                "{}",
                robot.name
            );
        }
        assert_eq!(find_builtin(""), None);
        assert_eq!(find_builtin("zzzz"), None);
    }
}
