//! AI-use answers, for `check` and `page`.

use std::path::Path;

use anyhow::{Result, anyhow};
use doorsign::usage::{TdmFile, Usage, Use};

use crate::options::{NetworkOptions, as_url};

pub fn load_tdm_file(source: Option<&str>, options: &NetworkOptions) -> Result<Option<TdmFile>> {
    let Some(source) = source else {
        return Ok(None);
    };
    let body = match as_url(source)? {
        Some(url) => options
            .connect([&url])?
            .download(&url, TdmFile::MAX_BYTES)?,
        None => doorsign_files::read_limited(Path::new(source), TdmFile::MAX_BYTES)?,
    };
    anyhow::ensure!(
        body.len() <= TdmFile::MAX_BYTES,
        "{source} is longer than the limit of 4 MiB"
    );
    TdmFile::parse(&body)
        .map(Some)
        .map_err(|cause| anyhow!("{source} is {cause}"))
}

/// A line for each thing that is stated.
pub fn lines(usage: &Usage) -> Vec<String> {
    let signals = Use::ALL.into_iter().filter_map(|what| usage.deciding(what));
    let answers = signals.map(|signal| {
        format!(
            "{}: {} ({})",
            signal.what.name(),
            if signal.allowed { "yes" } else { "no" },
            signal.source
        )
    });
    let licenses = usage.licenses().iter().map(|url| format!("licence: {url}"));
    answers
        .chain(licenses)
        .chain(usage.tdm_policy().map(|url| format!("TDM policy: {url}")))
        .collect()
}
