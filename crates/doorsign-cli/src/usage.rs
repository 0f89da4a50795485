//! AI-use answers, for `check` and `page`.

use std::path::Path;

use anyhow::{Result, anyhow};
use doorsign::usage::{TdmFile, Usage, Use};

use crate::options::{NetworkOptions, as_url};
use crate::output::describe_error;

/// Reads or fetches the file that `--tdmrep` names, if it names one.
pub fn load_tdm_file(source: Option<&str>, options: &NetworkOptions) -> Result<Option<TdmFile>> {
    let Some(source) = source else {
        return Ok(None);
    };
    let body = match as_url(source)? {
        Some(url) => {
            let network = options.connect([&url])?;
            network.download(&url, TdmFile::MAX_BYTES)?
        }
        None => doorsign_files::read_limited(Path::new(source), TdmFile::MAX_BYTES)?,
    };
    anyhow::ensure!(
        body.len() <= TdmFile::MAX_BYTES,
        "{source} is longer than the limit of 4 MiB"
    );
    let file =
        TdmFile::parse(&body).map_err(|cause| anyhow!("{source} is {}", describe_error(&cause)))?;
    Ok(Some(file))
}

/// A line of text for each thing that the site states.
pub fn lines(usage: &Usage) -> Vec<String> {
    let mut lines = Vec::new();
    for kind in Use::ALL {
        if let Some(signal) = usage.deciding(kind) {
            let answer = if signal.allowed { "yes" } else { "no" };
            lines.push(format!("{}: {answer} ({})", kind.name(), signal.source));
        }
    }
    for url in usage.licenses() {
        lines.push(format!("licence: {url}"));
    }
    if let Some(url) = usage.tdm_policy() {
        lines.push(format!("TDM policy: {url}"));
    }
    lines
}
