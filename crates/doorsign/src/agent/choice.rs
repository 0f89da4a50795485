//! Which robots a user means.

use super::{Catalogue, Purpose};

/// The robots that a user means: one name or header, a purpose such as `@search`, or names and purposes with commas.
///
/// ```
/// use doorsign::agent::expand;
/// assert_eq!(expand("GPTBot, MyBot").unwrap(), ["GPTBot", "MyBot"]);
/// assert!(expand("@search").unwrap().contains(&"bingbot"));
/// assert!(expand("ai-training").unwrap_err().contains("@ai-training"));
/// ```
pub fn expand(text: &str) -> Result<Vec<&str>, String> {
    if text.contains(['/', '(']) || text.trim().is_empty() {
        return Ok(vec![text]);
    }
    let mut names = Vec::new();
    for part in text
        .split([',', ';'])
        .map(str::trim)
        .filter(|part| !part.is_empty())
    {
        match (part.parse::<Purpose>(), part.starts_with('@')) {
            (Ok(purpose), true) => names.extend(
                Catalogue::builtin()
                    .with_purpose(purpose)
                    .map(|robot| &*robot.name),
            ),
            (Err(unknown), true) => return Err(unknown.to_string()),
            (Ok(purpose), false) => {
                return Err(format!(
                    "{part:?} is a purpose: write @{purpose}, or {part}/1 for a robot of that name"
                ));
            }
            _ => names.push(part),
        }
    }
    if names.is_empty() {
        Err(format!("{text:?} names no robot"))
    } else {
        Ok(names)
    }
}
