//! Who a User-Agent header says it is.

use doorsign::Agent;
use doorsign::agent::{Catalogue, Robot};

const MAX_NAME_CHARACTERS: usize = 60;

/// The products with which browsers start their header.
const BROWSER_PRODUCTS: [&str; 8] = [
    "Mozilla",
    "Opera",
    "MSIE",
    "Konqueror",
    "UCWEB",
    "Lynx",
    "w3m",
    "Links",
];

/// A name that holds one of these is taken for a robot's.
const ROBOT_WORDS: [&str; 12] = [
    "bot",
    "crawl",
    "spider",
    "scan",
    "fetch",
    "monitor",
    "check",
    "scrape",
    "preview",
    "archiv",
    "headless",
    "validator",
];

/// What a User-Agent header shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity<'a> {
    /// A robot of the catalogue.
    Known(&'a Robot),
    /// A program that calls itself a robot or leaves an address, with its name.
    Declared(String),
    /// Some other program, with its name. It is a likely robot if it asks for robots.txt.
    Program(String),
    /// An ordinary browser, or something that passes for one.
    Browser,
}

/// Tells from a User-Agent header who sent it.
///
/// ```
/// use doorsign_logs::{Identity, identify};
/// let catalogue = doorsign::agent::Catalogue::builtin();
/// assert_eq!(identify("Mozilla/5.0 (Linux; Android 9; CUBOT X19) Chrome/120.0", catalogue), Identity::Browser);
/// assert_eq!(identify("Mozilla/5.0 (X11) Chrome/120.0 NewBot/2", catalogue), Identity::Declared("NewBot".into()));
/// ```
pub fn identify<'a>(header: &str, catalogue: &'a Catalogue) -> Identity<'a> {
    if let Some(robot) = catalogue.identify(header) {
        return Identity::Known(robot);
    }
    let agent = Agent::new(header);
    let product = agent.name();
    let is_browser_product = BROWSER_PRODUCTS.contains(&product);
    match robot_clue(header) {
        // A robot that starts its header as a browser does has no other name than the clue.
        Some(clue) if is_browser_product => Identity::Declared(shorten_name(clue)),
        Some(_) => Identity::Declared(shorten_name(product)),
        None if is_browser_product => Identity::Browser,
        None => Identity::Program(shorten_name(product)),
    }
}

/// Anyone can send a header of any length, so a name is cut to what a table can show.
pub(crate) fn shorten_name(name: &str) -> String {
    let length = match name.char_indices().nth(MAX_NAME_CHARACTERS) {
        Some((position, _)) => position,
        None => name.len(),
    };
    name[..length].to_owned()
}

/// Finds what gives a robot away: a name that sounds like a robot's, or else a web or mail address.
fn robot_clue(header: &str) -> Option<&str> {
    let mut first_address = None;
    for word in header.split([' ', ';', '(', ')', ',']) {
        if word.is_empty() {
            continue;
        }
        if is_address(word) {
            first_address.get_or_insert(word.trim_start_matches('+'));
            continue;
        }
        let name = word.split_once('/').map_or(word, |(name, _version)| name);
        if sounds_like_robot(name) {
            return Some(name);
        }
    }
    first_address
}

fn is_address(word: &str) -> bool {
    let is_mail_address = word.contains('@') && word.contains('.');
    is_mail_address || word.contains("://") || word.contains("www.")
}

fn sounds_like_robot(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    // Cubot makes phones, whose browsers put its name in their header.
    ROBOT_WORDS.iter().any(|word| name.contains(word)) && !name.starts_with("cubot")
}
