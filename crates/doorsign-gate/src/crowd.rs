//! Limits requests for robots.txt across hosts, since thousands of sites can share one server.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use url::{Host, Url};

use crate::guard::addresses_of;

/// Addresses share these by hash. Two that collide only wait a little longer.
const QUEUES: usize = 1 << 14;

pub(crate) struct Crowd {
    all: Semaphore,
    by_address: Vec<Semaphore>,
    hasher: RandomState,
}

impl Crowd {
    pub fn new(in_all: usize, per_address: usize) -> Self {
        let limit = |requests: usize| Semaphore::new(requests.clamp(1, Semaphore::MAX_PERMITS));
        Self {
            all: limit(in_all),
            by_address: (0..QUEUES).map(|_| limit(per_address)).collect(),
            hasher: RandomState::new(),
        }
    }

    /// Takes a place on each of the host's addresses, since any of them may be dialled.
    pub async fn enter(&self, url: &Url, deadline: Duration) -> Vec<SemaphorePermit<'_>> {
        let addresses = match url.host() {
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.to_canonical()],
            _ => {
                let _place = self.all.acquire().await;
                let found = tokio::time::timeout(
                    deadline,
                    addresses_of(url.host_str().unwrap_or_default()),
                )
                .await;
                // If the lookup fails, the request will say so.
                found
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|address| address.ip())
                    .collect()
            }
        };
        let mut queues: Vec<usize> = addresses
            .iter()
            .map(|address| self.hasher.hash_one(address) as usize % QUEUES)
            .collect();
        // One order for all, or two hosts could wait for each other.
        queues.sort_unstable();
        queues.dedup();
        let mut places = Vec::new();
        for queue in queues {
            places.extend(self.by_address[queue].acquire().await);
        }
        places.extend(self.all.acquire().await);
        places
    }
}
