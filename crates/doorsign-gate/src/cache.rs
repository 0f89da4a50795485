//! Keeps each origin's robots.txt for as long as it is good, within a budget of bytes.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use hashlink::LinkedHashMap;
use tokio::time::Instant;
use url::{Origin, Url};

use crate::expiry::{back_off, life_of_copy};
use crate::pacer::lock;
use crate::robots::Robots;

/// RFC 9309's example of how long an outage may go on before an old copy stops counting.
const LONGEST_OUTAGE: Duration = Duration::from_secs(30 * 86_400);

struct Held {
    robots: Arc<Robots>,
    fetched: Instant,
    next_fetch: Instant,
    failures: u32,
}

/// Its lock is held while fetching, so that all callers wait for one request.
type Slot = Arc<tokio::sync::Mutex<Option<Held>>>;

#[derive(Default)]
pub(crate) struct Cache(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    least_recent_first: LinkedHashMap<Origin, (Slot, usize)>,
    bytes: usize,
}

impl Cache {
    pub async fn get(
        &self,
        url: &Url,
        budget: usize,
        fetch: impl AsyncFnOnce() -> Robots,
    ) -> Arc<Robots> {
        let slot = self.slot(url.origin());
        let mut held = slot.lock().await;
        if let Some(held) = held
            .as_ref()
            .filter(|held| Instant::now() < held.next_fetch)
        {
            return held.robots.clone();
        }
        let fresh = Arc::new(Box::pin(fetch()).await);
        let now = Instant::now();
        let next = if fresh.failure().is_none() {
            let life = fresh
                .exchanges
                .last()
                .map(|last| life_of_copy(&last.headers))
                .unwrap_or_default();
            Held {
                robots: fresh,
                fetched: now,
                next_fetch: now + life,
                failures: 0,
            }
        } else {
            let failures = held
                .as_ref()
                .map_or(0, |held| held.failures)
                .saturating_add(1);
            let good = held.take().filter(|held| {
                held.robots.failure().is_none() && now - held.fetched < LONGEST_OUTAGE
            });
            let (robots, fetched) = good.map_or((fresh, now), |good| (good.robots, good.fetched));
            Held {
                robots,
                fetched,
                next_fetch: now + back_off(failures),
                failures,
            }
        };
        self.account(&url.origin(), next.robots.memory_bytes(), budget);
        held.insert(next).robots.clone()
    }

    fn slot(&self, origin: Origin) -> Slot {
        let slots = &mut lock(&self.0).least_recent_first;
        match slots.to_back(&origin) {
            Some((slot, _)) => slot.clone(),
            None => slots
                .entry(origin)
                .or_insert_with(Default::default)
                .0
                .clone(),
        }
    }

    fn account(&self, origin: &Origin, bytes: usize, budget: usize) {
        let Slots {
            least_recent_first: slots,
            bytes: total,
        } = &mut *lock(&self.0);
        if let Some((_, counted)) = slots.get_mut(origin) {
            *total = *total - std::mem::replace(counted, bytes) + bytes;
        }
        for _ in 0..slots.len() {
            let Some((origin, (slot, counted))) =
                (*total > budget).then(|| slots.pop_front()).flatten()
            else {
                break;
            };
            // Dropping a slot that is in use would let a second request start.
            if Arc::strong_count(&slot) > 1 {
                slots.insert(origin, (slot, counted));
            } else {
                *total -= counted;
            }
        }
    }
}
