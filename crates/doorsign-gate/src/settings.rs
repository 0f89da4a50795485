//! A gate's settings and their defaults. The methods of `GateBuilder` describe each one.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use doorsign::Agent;
use url::{Origin, Url};

use crate::Wait;

type WaitListener = Arc<dyn Fn(&Url, Wait) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Settings {
    pub user_agent: String,
    pub agent: Agent,
    pub trusted: HashSet<Origin>,
    pub allow_private: bool,
    /// `None` lets the delay adapt to each host's latency.
    pub delay: Option<Duration>,
    pub per_host: usize,
    pub robots_txt_limits: Option<RobotsTxtLimits>,
    pub timeout: Duration,
    pub max_wait: Duration,
    pub cache_bytes: usize,
    pub on_wait: Option<WaitListener>,
}

/// How many requests for robots.txt may be in flight at once.
#[derive(Clone, Copy)]
pub(crate) struct RobotsTxtLimits {
    pub total: usize,
    pub per_address: usize,
}

impl Settings {
    pub fn new(user_agent: &str) -> Self {
        Self {
            user_agent: user_agent.to_owned(),
            agent: Agent::new(user_agent),
            trusted: HashSet::new(),
            allow_private: false,
            delay: None,
            per_host: 1,
            robots_txt_limits: None,
            timeout: Duration::from_secs(30),
            max_wait: Duration::from_mins(10),
            cache_bytes: 64 << 20,
            on_wait: None,
        }
    }
}
