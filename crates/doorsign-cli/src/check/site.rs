//! One robots.txt, read once for each robot that is asked about.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use doorsign::usage::{TdmFile, Usage};
use doorsign::{Agent, Dialect, Rules, Verdict};
use doorsign_gate::{Answer, Robots, Url};

use crate::options::NamedAgent;

const MOST_READINGS: usize = 1000;

pub struct Site {
    robots: Arc<Robots>,
    readings: BTreeMap<String, Rc<Reading>>,
}

pub struct Reading {
    pub robots: Arc<Robots>,
    pub rules: Rules,
    agent: Agent,
    licenses: Vec<String>,
    /// The plain readings in the robot's dialect and in Google's.
    plain: OnceCell<[Rules; 2]>,
}

impl Site {
    pub fn new(robots: Arc<Robots>) -> Self {
        Self {
            robots,
            readings: BTreeMap::new(),
        }
    }

    /// For URLs that are refused before their site is looked at.
    pub fn without_rules() -> Self {
        let url = Url::parse("about:blank").expect("a valid URL");
        Self::new(Arc::new(Robots::local(
            url,
            Answer::Status(200),
            b"",
            &Agent::unnamed(),
        )))
    }

    pub fn reading(&mut self, named: &NamedAgent) -> Rc<Reading> {
        if let Some(reading) = self.readings.get(&named.typed) {
            return reading.clone();
        }
        if self.readings.len() >= MOST_READINGS {
            self.readings.clear();
        }
        let (robots, agent) = (self.robots.clone(), named.agent.clone());
        let reading = Rc::new(Reading {
            licenses: robots.file.licenses(),
            rules: robots.file.rules(&agent),
            robots,
            agent,
            plain: OnceCell::new(),
        });
        self.readings
            .entry(named.typed.clone())
            .or_insert(reading)
            .clone()
    }
}

impl Reading {
    pub fn check(&self, url: &str) -> Verdict {
        self.robots.check_with(&self.rules, url)
    }

    pub fn usage(&self, url: &str, tdm: &TdmFile) -> Usage {
        let mut usage = Usage::of_rules(&self.rules, url);
        usage.add_licenses(self.licenses.iter().cloned());
        tdm.apply(url, &mut usage);
        usage
    }

    /// Google's verdict on the same file and name, where its way of reading changes the answer.
    pub fn google_otherwise(&self, url: &str, verdict: &Verdict) -> Option<Verdict> {
        if verdict.dialect == Dialect::Google
            || self.robots.blanket_reason(verdict.dialect).is_some()
        {
            return None;
        }
        let plain = |dialect| {
            self.robots
                .file
                .rules(&self.agent.clone().with_dialect(dialect))
        };
        let [own, google] = self
            .plain
            .get_or_init(|| [verdict.dialect, Dialect::Google].map(plain));
        (google.allows(url) != verdict.allowed && own.allows(url) == verdict.allowed)
            .then(|| google.check(url))
    }
}
