//! Every URL that the crawl knows, by number.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;

use super::traps::Trap;
use crate::VisitCode;
use crate::store::{Route, UrlId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UrlState {
    /// It is in its origin's queue, or its request is in flight.
    Queued,
    /// It will not be fetched unless it is found again by a better route, so it is reported only at the end.
    Held(Hold),
    /// As `Held`, but an earlier run has reported it already.
    HeldInEarlierRun,
    Settled,
}

/// Why a URL is not queued.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hold {
    OffSite,
    Nofollow,
    TooDeep,
    Trap(Trap),
}

impl Hold {
    pub fn code(self) -> VisitCode {
        match self {
            Self::OffSite => VisitCode::OffSite,
            Self::Nofollow => VisitCode::Nofollow,
            Self::TooDeep => VisitCode::MaxDepth,
            Self::Trap(_) => VisitCode::Trap,
        }
    }

    /// Whether a skipped URL with this code was held.
    pub fn has_code(code: VisitCode) -> bool {
        matches!(
            code,
            VisitCode::OffSite | VisitCode::Nofollow | VisitCode::MaxDepth | VisitCode::Trap
        )
    }

    pub fn reason(self) -> String {
        match self {
            Self::OffSite => "it lies outside the origins of the crawl".to_owned(),
            Self::Nofollow => {
                "every link to it is on a nofollow page, or is marked nofollow, ugc or sponsored"
                    .to_owned()
            }
            Self::TooDeep => "it lies deeper than the crawl's limit".to_owned(),
            Self::Trap(trap) => format!("it looks like part of a trap: {trap}"),
        }
    }
}

pub(super) struct KnownUrl {
    pub url: Arc<str>,
    pub route: Route,
    pub state: UrlState,
    /// How many URLs led here, each from the one before, that differ from this one only in their numbers.
    pub chain_length: u32,
    /// How many redirects in a row led here.
    pub redirects: u8,
    /// How often it was requested again after a 429 or a 503.
    pub retries: u8,
    /// The URL that it redirects to, or that Clean-param makes of it.
    pub leads_to: Option<UrlId>,
}

impl KnownUrl {
    pub fn is_held(&self) -> bool {
        matches!(self.state, UrlState::Held(_) | UrlState::HeldInEarlierRun)
    }
}

#[derive(Default)]
pub(super) struct Frontier {
    ids: HashMap<Arc<str>, UrlId>,
    /// The URL with number 1 comes first.
    urls: Vec<KnownUrl>,
}

impl Frontier {
    pub fn find(&self, url: &str) -> Option<UrlId> {
        self.ids.get(url).copied()
    }

    /// Gives the next number to a URL that is not known yet.
    pub fn insert(&mut self, url: Arc<str>, route: Route, state: UrlState) -> UrlId {
        let id = self.urls.len() as UrlId + 1;
        self.ids.insert(url.clone(), id);
        self.urls.push(KnownUrl {
            url,
            route,
            state,
            chain_length: 0,
            redirects: 0,
            retries: 0,
            leads_to: None,
        });
        id
    }

    pub fn ids(&self) -> impl Iterator<Item = UrlId> + use<> {
        1..=self.urls.len() as UrlId
    }
}

impl Index<UrlId> for Frontier {
    type Output = KnownUrl;

    fn index(&self, id: UrlId) -> &KnownUrl {
        &self.urls[id as usize - 1]
    }
}

impl IndexMut<UrlId> for Frontier {
    fn index_mut(&mut self, id: UrlId) -> &mut KnownUrl {
        &mut self.urls[id as usize - 1]
    }
}
