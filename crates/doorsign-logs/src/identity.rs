//! Who a User-Agent header says it is.

use doorsign::Agent;
use doorsign::agent::{Catalogue, Robot};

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

/// Reads a header.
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
    let short = |name: &str| name.chars().take(60).collect::<String>();
    let words = || {
        header
            .split([' ', ';', '(', ')', ','])
            .filter(|word| !word.is_empty())
    };
    let is_address = |word: &str| {
        word.contains("://") || word.contains("www.") || word.contains('@') && word.contains('.')
    };
    let sounds_like_robot = |name: &&str| {
        let name = name.to_ascii_lowercase();
        ROBOT_WORDS.iter().any(|word| name.contains(word)) && !name.starts_with("cubot")
    };
    let declared = words()
        .filter(|word| !is_address(word))
        .filter_map(|word| word.split('/').next())
        .find(sounds_like_robot);
    let product = Agent::new(header);
    let is_browsers = matches!(
        product.name(),
        "Mozilla" | "Opera" | "MSIE" | "Konqueror" | "UCWEB" | "Lynx" | "w3m" | "Links"
    );
    match (declared, words().find(|word| is_address(word))) {
        (Some(name), _) => {
            Identity::Declared(short(if is_browsers { name } else { product.name() }))
        }
        (None, Some(address)) => Identity::Declared(short(if is_browsers {
            address.trim_start_matches('+')
        } else {
            product.name()
        })),
        _ if is_browsers => Identity::Browser,
        _ => Identity::Program(short(product.name())),
    }
}
