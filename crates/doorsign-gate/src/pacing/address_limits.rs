//! Limits requests for robots.txt across hosts, since thousands of sites can share one server.

use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use url::{Host, Url};

use crate::settings::RobotsTxtLimits;
use crate::transport::resolve;

/// Addresses are hashed into this many buckets, which bounds the memory used. Two addresses in one
/// bucket share a limit, so they only wait a little longer.
const BUCKETS: usize = 1 << 14;

/// Counts the requests in flight, in total and on each IP address.
pub(crate) struct AddressLimits {
    total: Semaphore,
    buckets: Vec<Semaphore>,
    hasher: RandomState,
}

impl AddressLimits {
    pub fn new(limits: RobotsTxtLimits) -> Self {
        let buckets = (0..BUCKETS).map(|_| semaphore(limits.per_address));
        Self {
            total: semaphore(limits.total),
            buckets: buckets.collect(),
            hasher: RandomState::new(),
        }
    }

    /// Waits until a request is within the limits. It counts as in flight until the result is dropped.
    ///
    /// The request counts against each of its host's addresses, since any of them may be dialled.
    pub async fn acquire(&self, url: &Url, lookup_timeout: Duration) -> Vec<SemaphorePermit<'_>> {
        let addresses = self.addresses_of(url, lookup_timeout).await;
        let mut buckets: Vec<usize> = addresses
            .into_iter()
            .map(|address| self.bucket_of(address))
            .collect();
        // Every request takes its buckets in the same order, or two could wait for each other.
        buckets.sort_unstable();
        buckets.dedup();

        let mut permits = Vec::new();
        for bucket in buckets {
            permits.push(take_permit(&self.buckets[bucket]).await);
        }
        // This one comes last, so that requests queueing for a busy address hold up no others.
        permits.push(take_permit(&self.total).await);
        permits
    }

    /// A failed lookup gives no addresses. The request itself then reports the failure.
    async fn addresses_of(&self, url: &Url, timeout: Duration) -> Vec<IpAddr> {
        match url.host() {
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.to_canonical()],
            Some(Host::Domain(name)) => {
                // A lookup counts as a request, so that thousands do not start at once.
                let _permit = take_permit(&self.total).await;
                match tokio::time::timeout(timeout, resolve(name)).await {
                    Ok(Ok(addresses)) => addresses,
                    Ok(Err(_)) | Err(_) => Vec::new(),
                }
            }
            None => Vec::new(),
        }
    }

    fn bucket_of(&self, address: IpAddr) -> usize {
        self.hasher.hash_one(address) as usize % BUCKETS
    }
}

fn semaphore(permits: usize) -> Semaphore {
    Semaphore::new(permits.clamp(1, Semaphore::MAX_PERMITS))
}

async fn take_permit(semaphore: &Semaphore) -> SemaphorePermit<'_> {
    let permit = semaphore.acquire().await;
    permit.expect("these semaphores are never closed")
}
