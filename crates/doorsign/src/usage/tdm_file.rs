//! `/.well-known/tdmrep.json`.

use serde_json::Value;

use super::Usage;
use crate::Dialect;
use crate::robots::Pattern;

/// A site's TDMRep file. The first entry that matches a URL counts.
///
/// ```
/// use doorsign::usage::{TdmFile, Use};
/// let file = TdmFile::parse(br#"[{"location": "/art/", "tdm-reservation": 1}]"#).unwrap();
/// let site = doorsign::assess::SiteSigns::default().with_tdm_file(file);
/// let usage = site.for_robot(&doorsign::Agent::unnamed()).usage("https://example.com/art/1.png");
/// assert_eq!(usage.allows(Use::AiTraining), Some(false));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TdmFile(Vec<(Pattern, Option<bool>, Option<String>)>);

impl TdmFile {
    /// Where a site keeps the file.
    pub const PATH: &str = "/.well-known/tdmrep.json";
    /// The most bytes of it worth reading.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Fails if the bytes are not a JSON array. Entries with no location are passed over.
    pub fn parse(body: &[u8]) -> Result<Self, String> {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(body);
        let entries: Vec<Value> =
            serde_json::from_str(&text).map_err(|error| format!("not a JSON array: {error}"))?;
        // A reservation that is misspelt but plain must not fall through to a wider entry that says yes.
        let read = |entry: &Value| {
            let field = |name: &str| {
                let fields = entry.as_object()?;
                fields
                    .iter()
                    .find(|(own, _)| own.replace('_', "-").eq_ignore_ascii_case(name))
                    .map(|(_, value)| value)
            };
            let reserved = field("tdm-reservation").and_then(|value| {
                match value.to_string().trim_matches('"') {
                    "1" | "1.0" | "true" | "yes" => Some(true),
                    "0" | "0.0" => Some(false),
                    _ => None,
                }
            });
            let mut location = field("location")?.as_str()?.to_owned();
            if reserved == Some(true) {
                location = match location
                    .split_once("://")
                    .filter(|_| !location.starts_with(['/', '*']))
                {
                    Some((_, rest)) => rest.find('/').map_or("/", |path| &rest[path..]).to_owned(),
                    None if location.starts_with(['/', '*']) => location,
                    None => format!("/{location}"),
                };
                location = if is_damaged {
                    location.replace('\u{FFFD}', "*")
                } else {
                    location
                };
            }
            let policy = field("tdm-policy")
                .and_then(Value::as_str)
                .map(str::to_owned);
            Some((Pattern::new(location, Dialect::Standard)?, reserved, policy))
        };
        Ok(Self(entries.iter().filter_map(read).collect()))
    }

    /// Adds what the file says of a URL. Do this before adding the page's own signals, which override it.
    pub(crate) fn apply(&self, url: &str, usage: &mut Usage) {
        if let Some((_, Some(reserved), policy)) =
            self.0.iter().find(|(location, ..)| location.matches(url))
        {
            usage.reserve(*reserved, policy.as_deref(), Self::PATH);
        }
    }
}
