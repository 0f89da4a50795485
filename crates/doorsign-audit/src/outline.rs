//! Sums a site's URLs up by folder, for the report's map and its grid of robots.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use doorsign::Agent;
use doorsign::assess::{SiteRules, SiteSigns};
use doorsign::urls::UrlParts;
use serde::Serialize;

use crate::inventory::{Inventory, Standing};

const MAX_SECTION_DEPTH: usize = 3;
const MAX_SUBFOLDERS_IN_SECTION: usize = 24;
const MAX_FOLDERS_IN_GRID: usize = 12;
const MAIN_ROBOTS: [&str; 8] = [
    "Googlebot",
    "bingbot",
    "Applebot",
    "GPTBot",
    "ClaudeBot",
    "CCBot",
    "PerplexityBot",
    "*",
];

/// A folder of the site.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// Its path.
    pub name: String,
    /// What its URLs are to the robot.
    pub counts: StandingCounts,
    /// Its largest subfolders. The others and its own pages make up one more section.
    pub children: Vec<Section>,
}

/// How many URLs are what to a robot. It is serialised as an array of its fields, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StandingCounts {
    /// The pages that may be fetched and indexed.
    pub indexable: u32,
    /// The pages that may be fetched, but not indexed.
    pub noindex: u32,
    /// The URLs that robots.txt forbids.
    pub blocked: u32,
    /// The URLs that lead elsewhere.
    pub redirecting: u32,
    /// The URLs that answer with an error, or not at all.
    pub broken: u32,
    /// The URLs that the crawl did not request.
    pub not_fetched: u32,
}

/// How many URLs of each main folder each main robot may fetch.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Grid {
    /// The columns. The audit's own robot comes first.
    pub robots: Vec<String>,
    /// The folders, with the largest first.
    pub rows: Vec<GridRow>,
}

/// One folder in a [`Grid`]. It is serialised as an array of its fields, in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GridRow {
    /// Its path.
    pub folder: String,
    /// How many URLs it has.
    pub urls: usize,
    /// How many of them each robot may fetch.
    pub allowed: Vec<usize>,
}

impl StandingCounts {
    fn of(urls: &[SiteUrl]) -> Self {
        let mut counts = Self::default();
        for url in urls {
            match url.standing {
                Standing::Indexable => counts.indexable += 1,
                Standing::Noindex => counts.noindex += 1,
                Standing::Blocked => counts.blocked += 1,
                Standing::Redirect => counts.redirecting += 1,
                Standing::Broken => counts.broken += 1,
                Standing::NotFetched => counts.not_fetched += 1,
            }
        }
        counts
    }
}

/// A URL on one of the crawl's own origins.
#[derive(Clone, Copy)]
pub(crate) struct SiteUrl<'a> {
    url: &'a str,
    path: &'a str,
    origin: usize,
    standing: Standing,
}

/// The URLs that an outline covers. Equal paths on different origins fall into the same folder.
pub(crate) fn site_urls<'a>(inventory: &'a Inventory) -> Vec<SiteUrl<'a>> {
    let mut urls = Vec::new();
    for url in &inventory.urls {
        if let Some(origin) = url.origin
            && let Some(parts) = UrlParts::of(&url.url)
        {
            urls.push(SiteUrl {
                url: &url.url,
                path: parts.path(),
                origin,
                standing: url.standing,
            });
        }
    }
    urls
}

/// The URLs of one subfolder, or those that are left over when the subfolders have been taken out.
struct Part<'a> {
    name: String,
    is_subfolder: bool,
    urls: Vec<SiteUrl<'a>>,
}

impl Section {
    pub(crate) fn of_site(urls: &[SiteUrl]) -> Self {
        Self::of_folder("/".to_owned(), urls, 0)
    }

    fn of_folder(name: String, urls: &[SiteUrl], depth: usize) -> Self {
        let mut section = Self::leaf(name, urls);
        if depth >= MAX_SECTION_DEPTH {
            return section;
        }
        let parts = split(&section.name, urls, MAX_SUBFOLDERS_IN_SECTION);
        // A lone child would only repeat its parent. The root gets one anyway, so that the map has a tile.
        if depth > 0 && !parts.iter().any(|part| part.is_subfolder) {
            return section;
        }
        for part in parts {
            let child = if part.is_subfolder {
                Self::of_folder(part.name, &part.urls, depth + 1)
            } else {
                Self::leaf(part.name, &part.urls)
            };
            section.children.push(child);
        }
        section
    }

    fn leaf(name: String, urls: &[SiteUrl]) -> Self {
        Self {
            name,
            counts: StandingCounts::of(urls),
            children: Vec::new(),
        }
    }
}

impl Grid {
    pub(crate) fn of_site(urls: &[SiteUrl], inventory: &Inventory) -> Self {
        let own_name = inventory.agent.name();
        let mut robots = vec![own_name.to_owned()];
        for name in MAIN_ROBOTS {
            if !name.eq_ignore_ascii_case(own_name) {
                robots.push(name.to_owned());
            }
        }
        let all_rules: Vec<_> = robots
            .iter()
            .map(|name| RobotRules::new(name, inventory))
            .collect();

        let mut rows = Vec::new();
        for part in split("/", urls, MAX_FOLDERS_IN_GRID) {
            rows.push(GridRow {
                folder: part.name,
                urls: part.urls.len(),
                allowed: all_rules
                    .iter()
                    .map(|rules| rules.count_allowed(&part.urls))
                    .collect(),
            });
        }
        Self { robots, rows }
    }
}

/// One robot's rules on each of the inventory's origins.
struct RobotRules {
    by_origin: Vec<SiteRules>,
}

impl RobotRules {
    fn new(robot: &str, inventory: &Inventory) -> Self {
        let agent = Agent::new(robot);
        let mut by_origin = Vec::new();
        for origin in &inventory.origins {
            by_origin.push(SiteSigns::new(origin.robots_txt.clone()).for_robot(&agent));
        }
        Self { by_origin }
    }

    fn count_allowed(&self, urls: &[SiteUrl]) -> usize {
        let urls = urls.iter();
        urls.filter(|url| self.by_origin[url.origin].allows(url.url))
            .count()
    }
}

/// Splits a folder's URLs into its largest subfolders, and one more part for all the rest.
fn split<'a>(folder: &str, urls: &[SiteUrl<'a>], max_subfolders: usize) -> Vec<Part<'a>> {
    let mut subfolders = BTreeMap::<&str, Vec<SiteUrl>>::new();
    let mut rest = Vec::new();
    for &url in urls {
        match url.path[folder.len()..].find('/') {
            Some(slash) => {
                let subfolder = &url.path[..=folder.len() + slash];
                subfolders.entry(subfolder).or_default().push(url);
            }
            None => rest.push(url),
        }
    }

    let mut parts = Vec::new();
    for (name, urls) in subfolders {
        parts.push(Part {
            name: name.to_owned(),
            is_subfolder: true,
            urls,
        });
    }
    parts.sort_by_key(|part| Reverse(part.urls.len()));
    let mut label_of_rest = "own pages";
    if parts.len() > max_subfolders {
        label_of_rest = "the rest";
        for small in parts.split_off(max_subfolders) {
            rest.extend(small.urls);
        }
    }
    if !rest.is_empty() {
        parts.push(Part {
            name: format!("{folder} ({label_of_rest})"),
            is_subfolder: false,
            urls: rest,
        });
    }
    parts
}
