//! Options that several commands share, so that each has one name and one meaning.

mod agents;
mod catalogue;
mod crawling;
mod network;
mod table;

pub use agents::{AgentOptions, NamedAgent, one_agent};
pub use catalogue::CatalogueOption;
pub use crawling::CrawlOptions;
pub use network::{Network, NetworkOptions, as_url};
pub use table::TableOptions;

use std::time::Duration;

pub fn seconds(text: &str) -> Result<Duration, String> {
    doorsign::records::parse_seconds(text)
        .ok_or_else(|| "give a number of seconds, such as 30 or 0.5".to_owned())
}

pub fn url(text: &str) -> Result<doorsign_gate::Url, doorsign::urls::UrlError> {
    doorsign_gate::parse_url(text)
}
