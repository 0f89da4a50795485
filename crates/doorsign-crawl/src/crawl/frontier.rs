//! Every URL that the crawl knows, by number.

use std::sync::Arc;

use foldhash::HashMap;

use crate::route::{Id, Route};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Waiting,
    /// Not to be fetched, unless it turns up again by a better route. It is reported at the end.
    Held(Hold),
    Settled,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hold {
    OffSite,
    Nofollow,
    TooDeep,
    Trap(&'static str),
    /// Held in an earlier run, and reported then.
    Earlier,
}

impl Hold {
    pub fn describe(self) -> (&'static str, String) {
        match self {
            Self::OffSite => (
                "off-site",
                "it lies outside the origins of the crawl".to_owned(),
            ),
            Self::Nofollow | Self::Earlier => (
                "nofollow",
                "every link to it is on a nofollow page, or is marked nofollow, ugc or sponsored"
                    .to_owned(),
            ),
            Self::TooDeep => (
                "max-depth",
                "it lies deeper than the crawl's limit".to_owned(),
            ),
            Self::Trap(kind) => ("trap", format!("it looks like part of a trap: {kind}")),
        }
    }
}

pub(super) struct Known {
    pub url: Arc<str>,
    pub route: Route,
    pub state: State,
    /// How many like URLs led here, one from the other.
    pub chain: u32,
    /// How many redirects led here.
    pub hops: u8,
    pub refusals: u8,
    pub redirects_to: Option<Id>,
}

#[derive(Default)]
pub(super) struct Frontier {
    ids: HashMap<Arc<str>, Id>,
    known: Vec<Known>,
}

impl Frontier {
    pub fn find(&self, url: &str) -> Option<Id> {
        self.ids.get(url).copied()
    }

    pub fn insert(&mut self, url: Arc<str>, route: Route, state: State) -> Id {
        let id = self.known.len() as Id + 1;
        self.ids.insert(url.clone(), id);
        self.known.push(Known {
            url,
            route,
            state,
            chain: 0,
            hops: 0,
            refusals: 0,
            redirects_to: None,
        });
        id
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        1..=self.known.len() as Id
    }
}

impl std::ops::Index<Id> for Frontier {
    type Output = Known;

    fn index(&self, id: Id) -> &Known {
        &self.known[id as usize - 1]
    }
}

impl std::ops::IndexMut<Id> for Frontier {
    fn index_mut(&mut self, id: Id) -> &mut Known {
        &mut self.known[id as usize - 1]
    }
}
