//! Gets the signs of the site that each question is about.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use doorsign::RobotsOutcome;
use doorsign::assess::{RulesCache, SiteSigns};
use doorsign::urls::{Url, parse_url};
use doorsign::usage::TdmFile;
use doorsign_gate::Robots;
use futures_util::{StreamExt, stream};
use hashlink::LruCache;

use super::questions::Question;
use super::report::CheckReport;
use crate::options::{Network, NetworkOptions};
use crate::output::Notes;
use crate::robots_source::{self, Caveat};

/// How many sites are asked for their robots.txt at the same time.
const SITES_AT_ONCE: usize = 32;
/// Answers are printed in order, a batch at a time. A larger batch keeps more requests in flight.
const QUESTIONS_PER_BATCH: usize = 8 * SITES_AT_ONCE;
const REMEMBERED_CAVEATS: usize = 10_000;

/// Where the signs come from.
pub enum Sites {
    /// One robots.txt that the user named applies to every URL.
    Given(RulesCache),
    /// Each URL's own site is asked.
    Live(Box<LiveSites>),
}

impl Sites {
    /// `source` is the file or URL of the robots.txt.
    pub fn given(
        source: &str,
        tdm_file: Option<TdmFile>,
        options: &NetworkOptions,
    ) -> Result<Self> {
        let robots_txt = robots_source::load(source, options)?;
        Ok(Self::Given(rules_cache(robots_txt, tdm_file)))
    }

    /// `targets` are the command's arguments. Only their origins may have private addresses.
    pub fn live(
        targets: &[&str],
        tdm_file: Option<TdmFile>,
        options: &NetworkOptions,
    ) -> Result<Self> {
        let named_urls: Vec<Url> = targets
            .iter()
            .filter_map(|target| parse_url(target).ok())
            .collect();
        Ok(Self::Live(Box::new(LiveSites {
            network: options.connect(&named_urls)?,
            tdm_file,
            notes: Notes::default(),
            printed_caveats: LruCache::new(REMEMBERED_CAVEATS),
        })))
    }

    /// Answers the questions in order, and prints the answers.
    pub fn answer(&mut self, questions: &[Question], report: &mut CheckReport) -> Result<()> {
        match self {
            Self::Given(site) => {
                for question in questions {
                    report.add(question, site)?;
                }
            }
            Self::Live(sites) => {
                for batch in questions.chunks(QUESTIONS_PER_BATCH) {
                    sites.answer(batch, report)?;
                }
            }
        }
        Ok(report.flush()?)
    }
}

fn rules_cache(robots_txt: RobotsOutcome, tdm_file: Option<TdmFile>) -> RulesCache {
    RulesCache::new(SiteSigns::new(robots_txt).with_tdm_file(tdm_file))
}

pub struct LiveSites {
    network: Network,
    tdm_file: Option<TdmFile>,
    notes: Notes,
    /// A long list comes back to a site many times, and its caveat is printed once.
    printed_caveats: LruCache<String, ()>,
}

impl LiveSites {
    fn answer(&mut self, questions: &[Question], report: &mut CheckReport) -> Result<()> {
        let roots: HashSet<&Url> = questions
            .iter()
            .filter_map(|question| question.site_root.as_deref())
            .collect();
        let gate = &self.network.gate;
        let requests = stream::iter(roots).map(async |root| (root, gate.robots(root).await));
        let all_requests = requests.buffer_unordered(SITES_AT_ONCE).collect();
        let fetched: Vec<_> = self.network.wait(all_requests);

        let mut sites = HashMap::new();
        for (root, robots) in fetched {
            self.print_caveat_once(&robots);
            if robots.has_failed_locally() {
                report.mark_incomplete();
            }
            let site = rules_cache(robots.outcome.clone(), self.tdm_file.clone());
            sites.insert(root, site);
        }

        // A URL past the length limit is refused before its site is asked.
        let mut not_asked = rules_cache(RobotsOutcome::NoAnswer, None);
        for question in questions {
            let root = question.site_root.as_deref();
            let site = root.and_then(|root| sites.get_mut(root));
            report.add(question, site.unwrap_or(&mut not_asked))?;
        }
        Ok(())
    }

    fn print_caveat_once(&mut self, robots: &Robots) {
        let Some(caveat) = Caveat::of_fetched(robots.url.as_str(), robots) else {
            return;
        };
        let earlier = self.printed_caveats.insert(caveat.message.clone(), ());
        if earlier.is_none() {
            self.notes.print(caveat.level, caveat.message);
        }
    }
}
