//! Fetches a robots.txt or a sitemap, and lints it as it is served.

use anyhow::{Result, ensure};
use doorsign::sitemap::MAX_BYTES;
use doorsign::urls::is_site_address;
use doorsign_audit::lint_served_robots;
use doorsign_crawl::Source;
use doorsign_gate::Url;
use doorsign_lint::Options;

use super::{Arguments, FileFindings, lint_body};
use crate::options::Network;

pub(super) fn lint_url(
    url: &Url,
    arguments: &Arguments,
    options: &Options,
) -> Result<Vec<FileFindings>> {
    ensure!(
        arguments.riskiest_fix().is_none(),
        "{url} is not a local file, so it cannot be fixed; save it and fix the copy"
    );
    let network = arguments.network.connect([url])?;
    if is_site_address(url) {
        let file = lint_sites_robots_txt(url, &network, options)?;
        Ok(vec![file])
    } else if url.path().ends_with(".txt") {
        // This may be a draft robots.txt or a plain-text sitemap.
        let body = network.download(url, MAX_BYTES)?;
        let file = lint_body(url.to_string(), body, Some(url.clone()), options);
        Ok(vec![file])
    } else {
        network.wait(lint_sitemaps(url, &network, options))
    }
}

fn lint_sites_robots_txt(site: &Url, network: &Network, options: &Options) -> Result<FileFindings> {
    let robots = network.wait(network.gate.robots(site));
    if let Err(error) = &robots.status {
        return Err(Network::failure(&robots.url)(error.clone()));
    }
    let body = robots.file().body().to_vec();
    let mut file = lint_body(robots.url.to_string(), body, None, options);
    if let Some(finding) = lint_served_robots(&robots, options) {
        file.findings.insert(0, finding);
    }
    Ok(file)
}

/// Lints a sitemap and, if it is an index, every sitemap that it leads to.
async fn lint_sitemaps(
    url: &Url,
    network: &Network,
    options: &Options,
) -> Result<Vec<FileFindings>> {
    let source = Source::Web(network.gate.clone());
    let mut files = Vec::new();
    for sitemap in doorsign_audit::lint_sitemaps(source, url, options).await? {
        files.push(FileFindings {
            name: sitemap.url.into(),
            text: Vec::new(),
            findings: sitemap.findings,
        });
    }
    Ok(files)
}
