//! What the scheduler gives the store.

use std::sync::Arc;

use doorsign::assess::SiteRules;
use doorsign::date::{Date, Timestamp};
use doorsign::page::{Directive, Page, ResourceKind, SignSource};
use doorsign::sitemap::ChangeFrequency;
use doorsign_gate::{Robots, Url};
use doorsign_lint::Finding;
use serde::{Deserialize, Serialize};

use crate::route::{Id, Route};
use crate::{Event, Visit};

pub(crate) enum Write {
    Waiting(Id, Arc<str>, Route),
    /// With its code and reason.
    Held(Id, Arc<str>, Route, (&'static str, String)),
    /// With where it leads.
    Settled(Id, Visit, Option<Id>, Content),
    /// Still waiting when the run ends.
    Postponed(Id, Visit),
    Listed(Id, Arc<str>, Option<Date>, Option<ChangeFrequency>),
    Seeded(Url),
    Robots(Url, Arc<Robots>),
    Paused(Url, i64),
    SitemapsBegun(Url),
    SitemapsRead(Url, Vec<(Url, Vec<Finding>)>),
    /// Nothing to store, but it keeps its place among the events.
    Event(Event),
}

/// What becomes of a URL's stored page.
pub(crate) enum Content {
    New(Box<PageRow>),
    /// The server said that it has not changed.
    Unchanged,
    /// It was not asked for, and its row stays as it is.
    NotDue,
    /// The request failed in a way that may pass.
    Kept,
    Gone,
}

#[derive(Default)]
pub(crate) struct PageRow {
    pub fetched_at: i64,
    pub media_type: Option<String>,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    pub canonical: Option<Id>,
    pub outer_directives: String,
    /// [`Signs`] as JSON.
    pub signs: String,
    /// Those that may be followed, and the others.
    pub links: [Vec<Id>; 2],
}

/// What a page says to any robot, so that an audit can judge it for another than the one that crawled it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Signs {
    /// Each with `header` or `meta`, the robot that it is for, and its words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub directives: Vec<(String, Option<String>, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub canonicals: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hreflang: Vec<(String, String)>,
    /// Style sheets and scripts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<String>,
    /// Each with its use, its answer and its source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub usage: Vec<(String, bool, String)>,
}

pub(crate) fn outer_directives(page: &Page, rules: &SiteRules) -> String {
    let noindex = rules.noindex(page.url.as_str());
    let outer = page
        .signs
        .directives
        .iter()
        .chain(&noindex)
        .filter(|directive| directive.source != SignSource::Markup);
    outer
        .map(Directive::to_string)
        .collect::<Vec<_>>()
        .join("\n")
}

impl PageRow {
    pub fn of(page: &Page, rules: &SiteRules, now: Timestamp) -> Self {
        let directive = |directive: &Directive| {
            let place = [(SignSource::Header, "header"), (SignSource::Markup, "meta")]
                .into_iter()
                .find(|(source, _)| *source == directive.source)?;
            Some((
                place.1.to_owned(),
                directive.agent.clone(),
                directive.text.clone(),
            ))
        };
        let needed = page.resources.iter().filter(|resource| {
            matches!(
                resource.kind,
                ResourceKind::StyleSheet | ResourceKind::Script
            )
        });
        let usage = page.signs.usage(rules.agent());
        let signs = Signs {
            directives: page.signs.directives.iter().filter_map(directive).collect(),
            canonicals: page
                .canonicals
                .iter()
                .map(|canonical| canonical.url.to_string())
                .collect(),
            hreflang: page
                .alternates
                .iter()
                .map(|other| (other.hreflang.clone(), other.url.to_string()))
                .collect(),
            resources: needed.map(|resource| resource.url.to_string()).collect(),
            usage: usage
                .signals()
                .map(|signal| {
                    (
                        signal.what.name().to_owned(),
                        signal.allowed,
                        signal.source.clone(),
                    )
                })
                .collect(),
        };
        let signs = serde_json::to_string(&signs).expect("plain data");
        Self {
            fetched_at: now.as_second(),
            outer_directives: outer_directives(page, rules),
            signs,
            ..Self::default()
        }
    }
}
