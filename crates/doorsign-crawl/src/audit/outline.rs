//! The site's folders, for the report's picture and grid.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use doorsign::Agent;
use doorsign::assess::{SiteRules, SiteSigns};
use serde::Serialize;

use super::inventory::{Entry, Inventory};

const DEEPEST: usize = 3;
const MOST_CHILDREN: usize = 24;
const GRID_SECTIONS: usize = 12;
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
    /// How many of its URLs have each [`Standing`](super::Standing), in that type's order.
    pub counts: [u32; 6],
    /// Its largest folders. The rest, and its own pages, make up one more.
    pub children: Vec<Section>,
}

/// How many URLs of each main folder each main robot may fetch.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Grid {
    /// The columns.
    pub robots: Vec<String>,
    /// Each folder, its number of URLs, and the number open to each robot.
    pub rows: Vec<(String, usize, Vec<usize>)>,
}

type Located<'a> = (&'a str, &'a Entry);

pub(super) fn of(inventory: &Inventory) -> (Section, Grid) {
    let path = |entry: &Entry| Some(inventory.sites[entry.site?].root.len() - 1);
    let urls: Vec<Located> = inventory
        .urls
        .iter()
        .filter_map(|entry| Some((entry.url[path(entry)?..].split('?').next()?, entry)))
        .collect();
    let judge = inventory.judge.name();
    let robots: Vec<&str> = [judge]
        .into_iter()
        .chain(
            MAIN_ROBOTS
                .into_iter()
                .filter(|name| !name.eq_ignore_ascii_case(judge)),
        )
        .collect();
    let rules: Vec<Vec<_>> = robots
        .iter()
        .map(|name| {
            inventory
                .sites
                .iter()
                .map(|site| SiteSigns::new(site.robots_txt.clone()).for_robot(&Agent::new(name)))
                .collect()
        })
        .collect();
    let row = |(name, urls): (String, Vec<Located>)| {
        let open = |rules: &Vec<_>| {
            let allows = |entry: &Entry| {
                entry
                    .site
                    .is_some_and(|site| SiteRules::allows(&rules[site], &entry.url))
            };
            urls.iter().filter(|(_, entry)| allows(entry)).count()
        };
        (name, urls.len(), rules.iter().map(open).collect())
    };
    let rows = split("/", &urls, GRID_SECTIONS)
        .into_iter()
        .map(row)
        .collect();
    (
        section("/".to_owned(), &urls, 0),
        Grid {
            robots: robots.into_iter().map(str::to_owned).collect(),
            rows,
        },
    )
}

fn section(name: String, urls: &[Located], depth: usize) -> Section {
    let mut counts = [0; 6];
    urls.iter()
        .for_each(|(_, entry)| counts[entry.standing as usize] += 1);
    let parts = if depth < DEEPEST && name.ends_with('/') {
        split(&name, urls, MOST_CHILDREN)
    } else {
        Vec::new()
    };
    let is_leaf = depth > 0 && parts.iter().all(|(name, _)| !name.ends_with('/'));
    let children = parts
        .into_iter()
        .filter(|_| !is_leaf)
        .map(|(name, urls)| section(name, &urls, depth + 1))
        .collect();
    Section {
        name,
        counts,
        children,
    }
}

/// The largest folders within one, and then all the rest.
fn split<'a>(folder: &str, urls: &[Located<'a>], most: usize) -> Vec<(String, Vec<Located<'a>>)> {
    let (mut folders, mut rest) = (BTreeMap::<&str, Vec<Located>>::new(), Vec::new());
    for &(path, entry) in urls {
        match path[folder.len()..].find('/') {
            Some(end) => folders
                .entry(&path[..=folder.len() + end])
                .or_default()
                .push((path, entry)),
            None => rest.push((path, entry)),
        }
    }
    let mut parts: Vec<_> = folders
        .into_iter()
        .map(|(name, urls)| (name.to_owned(), urls))
        .collect();
    parts.sort_by_key(|(_, urls)| Reverse(urls.len()));
    let name = format!(
        "{folder} ({})",
        if parts.len() > most {
            "the rest"
        } else {
            "own pages"
        }
    );
    rest.extend(
        parts
            .drain(most.min(parts.len())..)
            .flat_map(|(_, urls)| urls),
    );
    parts.extend((!rest.is_empty()).then_some((name, rest)));
    parts
}
