//! A stored crawl in memory, judged for one robot.

use std::cell::OnceCell;

use doorsign::assess::{Assessment, SiteRules, SiteSigns};
use doorsign::date::Timestamp;
use doorsign::page::{Directive, PageSigns, Permission, SignSource};
use doorsign::urls::{
    MAX_REDIRECTS, MAX_ROBOTS_REDIRECTS, are_same_url, comparable, redirect_chain,
};
use doorsign::usage::Signal;
use doorsign::{Agent, MediaType, RobotsOutcome, Verdict};
use doorsign_gate::Error;
use foldhash::HashMap;
use rusqlite::Row;

use crate::CrawlError;
use crate::store::{Signs, Store};

/// What a URL is to a robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It may be fetched and indexed.
    Indexable,
    /// It may be fetched, but not indexed.
    Noindex,
    /// robots.txt forbids it.
    Blocked,
    /// It leads elsewhere.
    Redirect,
    /// It answers with an error, or not at all.
    Broken,
    /// It was not fetched.
    Unseen,
}

pub(super) struct Site {
    pub root: String,
    pub robots_txt: RobotsOutcome,
    pub rules: SiteRules,
}

pub(super) struct Entry {
    pub position: usize,
    pub url: String,
    pub site: Option<usize>,
    pub standing: Standing,
    pub code: String,
    pub reason: String,
    pub leads_to: Option<usize>,
    pub sitemap: Option<String>,
    pub page: Option<Box<Facts>>,
    /// How many other pages link to it: followably, and with nofollow. And the first of them.
    pub linked: [u32; 2],
    pub linked_from: Option<usize>,
}

pub(super) struct Facts {
    pub is_html: bool,
    pub signs: Signs,
    pub directives: Vec<Directive>,
    pub assessment: Assessment,
}

pub(super) struct Inventory<'a> {
    pub judge: &'a Agent,
    pub sites: Vec<Site>,
    pub urls: Vec<Entry>,
    pub has_sitemap: bool,
    pub incomplete: Option<String>,
    by_url: OnceCell<HashMap<String, usize>>,
}

impl<'a> Inventory<'a> {
    pub fn read(store: &Store, judge: &'a Agent) -> Result<Self, CrawlError> {
        let sites: Vec<Site> = store.select(
            "SELECT root, robots_status, robots_error, robots_txt FROM sites WHERE coalesce(robots_status, robots_error) IS NOT NULL",
            |row| read_site(row, judge),
        )?;
        let mut inventory = Self {
            judge,
            sites,
            urls: Vec::new(),
            has_sitemap: false,
            incomplete: None,
            by_url: OnceCell::new(),
        };
        let sql = "SELECT id, url, outcome, code, reason, leads_to, sitemap, is_waiting, signs, media_type
                   FROM urls LEFT JOIN listings USING (id) LEFT JOIN pages USING (id) ORDER BY id";
        inventory.urls = store.select(sql, |row| inventory.read_entry(row))?;
        if inventory
            .urls
            .iter()
            .enumerate()
            .any(|(position, entry)| entry.position != position)
        {
            return Err(CrawlError::Refused(
                "rows were deleted from the table `urls`, so the crawl cannot be audited"
                    .to_owned(),
            ));
        }
        inventory.has_sitemap = inventory.urls.iter().any(|entry| entry.sitemap.is_some());
        inventory.count_links(store)?;
        let unread: Vec<String> = store.select(
            "SELECT root FROM sites WHERE is_seeded AND NOT has_sitemaps_read",
            |row| row.get(0),
        )?;
        inventory.incomplete = inventory.unseen().or_else(|| {
            unread
                .first()
                .map(|root| format!("the sitemaps of {root} were not read"))
        });
        Ok(inventory)
    }

    fn read_entry(&self, row: &Row) -> rusqlite::Result<Entry> {
        let text = |column| {
            Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str_or_null()?.unwrap_or_default())
        };
        let (url, code, is_waiting): (String, _, bool) = (row.get(1)?, text(3)?, row.get(7)?);
        let site = self
            .sites
            .iter()
            .position(|site| url.starts_with(&site.root));
        let page = serde_json::from_str(text(8)?)
            .ok()
            .map(|signs| self.facts(&url, site, signs, text(9).unwrap_or_default()));
        let standing = match (text(2)?, &page) {
            _ if site.is_some_and(|site| !self.sites[site].rules.allows(&url)) => Standing::Blocked,
            ("failed", _) => Standing::Broken,
            ("redirected", _) => Standing::Redirect,
            (_, Some(page)) if page.assessment.may_index() => Standing::Indexable,
            (_, Some(_)) => Standing::Noindex,
            _ => Standing::Unseen,
        };
        let position = |id: u32| (id as usize).wrapping_sub(1);
        Ok(Entry {
            position: position(row.get(0)?),
            code: if is_waiting && code.is_empty() {
                "interrupted"
            } else {
                code
            }
            .to_owned(),
            reason: if matches!(standing, Standing::Blocked | Standing::Indexable) {
                ""
            } else {
                text(4)?
            }
            .to_owned(),
            leads_to: row.get::<_, Option<u32>>(5)?.map(position),
            sitemap: row.get(6)?,
            linked: [0; 2],
            linked_from: None,
            url,
            site,
            standing,
            page,
        })
    }

    fn facts(&self, url: &str, site: Option<usize>, signs: Signs, media_type: &str) -> Box<Facts> {
        let parse = |(place, agent, text): &(String, Option<String>, String)| {
            Directive::parse_all(
                text,
                agent.as_deref(),
                if place == "header" {
                    SignSource::Header
                } else {
                    SignSource::Markup
                },
            )
        };
        let directives: Vec<Directive> = signs.directives.iter().flat_map(parse).collect();
        let mut signals = Vec::new();
        for (what, allowed, source) in &signs.usage {
            if let Ok(what) = what.parse() {
                signals.push(Signal::new(what, *allowed, source.clone()));
            }
        }
        let page_signs = PageSigns::restored(directives, signals);
        let rules = match site {
            Some(site) => &self.sites[site].rules,
            None => &SiteSigns::default().for_robot(self.judge),
        };
        Box::new(Facts {
            is_html: MediaType::parse(media_type).is_none_or(|kind| kind.is_html()),
            assessment: rules.assess(url, Some(&page_signs), Some(Timestamp::now())),
            directives: page_signs.directives,
            signs,
        })
    }

    /// A link to a redirect, or to `index.html`, also counts for the page that it stands for.
    fn count_links(&mut self, store: &Store) -> Result<(), CrawlError> {
        let twin = |entry: &Entry| Some(self.find(entry.url.strip_suffix("index.html")?)?.position);
        let onward: Vec<Option<usize>> = self
            .urls
            .iter()
            .map(|entry| entry.leads_to.or_else(|| twin(entry)))
            .collect();
        let mut counts = vec![([0, 0], None, usize::MAX); self.urls.len()];
        store.select::<(), ()>("SELECT id, links, nofollow_links FROM pages", |row| {
            let from = row.get::<_, u32>(0)? as usize - 1;
            let may_follow = self
                .urls
                .get(from)
                .and_then(|entry| entry.page.as_ref())
                .is_none_or(|page| page.assessment.may_follow());
            for (column, kind) in [(1, usize::from(!may_follow)), (2, 1)] {
                for id in serde_json::from_str::<Vec<usize>>(row.get_ref(column)?.as_str()?)
                    .unwrap_or_default()
                {
                    let Some(linked) = id.checked_sub(1) else {
                        continue;
                    };
                    for to in redirect_chain(linked, MAX_REDIRECTS + 1, |&hop| *onward.get(hop)?) {
                        let Some((linked, first, last)) = counts
                            .get_mut(to)
                            .filter(|(.., last)| *last != from && to != from)
                        else {
                            continue;
                        };
                        (linked[kind], *first, *last) =
                            (linked[kind] + 1, first.or(Some(from)), from);
                    }
                }
            }
            Ok(())
        })?;
        self.urls
            .iter_mut()
            .zip(counts)
            .for_each(|(entry, (linked, first, _))| {
                (entry.linked, entry.linked_from) = (linked, first)
            });
        Ok(())
    }

    fn unseen(&self) -> Option<String> {
        let is_missed = |entry: &&Entry| match entry.standing {
            Standing::Unseen => !matches!(
                &*entry.code,
                "off-site"
                    | "nofollow"
                    | "trap"
                    | "clean-param"
                    | "invalid-url"
                    | "private-address"
            ),
            _ => matches!(
                &*entry.code,
                "timeout" | "network" | "server-error" | "too-large" | "robots-txt-unreachable"
            ),
        };
        let mut missed = self.urls.iter().filter(is_missed);
        let first = missed.next()?;
        let why = if first.code == "robots-txt" {
            "closed to our own robot; --ignore-robots lifts that"
        } else {
            &first.code
        };
        Some(format!(
            "{} of the URLs could not be read, such as {} ({why})",
            1 + missed.count(),
            first.url
        ))
    }

    pub fn find(&self, url: &str) -> Option<&Entry> {
        let by_url = self.by_url.get_or_init(|| {
            self.urls
                .iter()
                .map(|entry| (comparable(&entry.url).into_owned(), entry.position))
                .collect()
        });
        by_url
            .get(&*comparable(url))
            .map(|&position| &self.urls[position])
    }

    /// Why robots.txt forbids the robot a URL, if it is on one of the crawl's sites and does.
    pub fn ban(&self, url: &str) -> Option<Verdict> {
        let site = self.sites.iter().find(|site| url.starts_with(&site.root))?;
        (!site.rules.allows(url)).then(|| site.rules.check(url))
    }

    /// What is wrong with a URL that ought to be a page, in words that follow its name.
    pub fn trouble(&self, entry: &Entry) -> String {
        match (entry.standing, &entry.page) {
            (Standing::Blocked, _) => format!(
                "is closed by robots.txt {}",
                self.ban(&entry.url)
                    .map(|ban| ban.to_string())
                    .unwrap_or_default()
            ),
            (Standing::Noindex, Some(page)) => {
                format!("may not be indexed ({})", page.noindex_reason())
            }
            (Standing::Redirect, _) => format!("redirects {}", entry.reason),
            _ => format!("is broken ({})", entry.reason),
        }
    }
}

fn read_site(row: &Row, judge: &Agent) -> rusqlite::Result<Site> {
    let status: Option<u16> = row.get(1)?;
    let error: Option<String> = row.get(2)?;
    let body = row.get_ref(3)?.as_blob_or_null()?.unwrap_or_default();
    // The database keeps a failure as its message. Only a sixth redirect means something else to some robots.
    let too_many_redirects = Error::TooManyRedirects(MAX_ROBOTS_REDIRECTS).to_string();
    let robots_txt = match status {
        Some(status) => RobotsOutcome::of_response(status, body),
        None if error == Some(too_many_redirects) => RobotsOutcome::TooManyRedirects,
        None => RobotsOutcome::NoAnswer,
    };
    let rules = SiteSigns::new(robots_txt.clone()).for_robot(judge);
    Ok(Site {
        root: row.get(0)?,
        robots_txt,
        rules,
    })
}

impl Facts {
    pub fn noindex_reason(&self) -> String {
        let permissions = self.assessment.permissions.as_ref();
        let reason = permissions
            .and_then(|permissions| permissions.reasons_against(Permission::Index).next());
        reason.map(Directive::to_string).unwrap_or_default()
    }
}

impl Entry {
    /// Its canonical address, if that is another.
    pub fn canonical(&self) -> Option<&str> {
        self.page
            .as_ref()?
            .signs
            .canonicals
            .first()
            .map(String::as_str)
            .filter(|canonical| !are_same_url(canonical, &self.url))
    }
}
