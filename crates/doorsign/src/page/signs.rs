//! What a response tells robots about indexing and use, apart from its links and text.

use super::{Directive, Rule};
use crate::Agent;
use crate::usage::{Signal, Usage, Use};

/// A page's own signs, for every robot. The [assessment](crate::assess) applies them to one.
#[derive(Clone, Debug, Default)]
pub struct PageSigns {
    /// Every directive for any robot, headers first.
    pub directives: Vec<Directive>,
    /// What the Content-Usage and Content-Signal headers say.
    pub(super) signals: Vec<Signal>,
    pub(super) tdm_header: TdmReservation,
    pub(super) tdm_meta_tag: TdmReservation,
    /// The addresses of RSL licences.
    pub(super) licenses: Vec<String>,
}

/// The `tdm-reservation` and `tdm-policy` fields of either the headers or the meta tags.
#[derive(Clone, Debug, Default)]
pub(super) struct TdmReservation {
    is_reserved: Option<bool>,
    policy: Option<String>,
}

impl TdmReservation {
    /// Reads a header or a meta tag whose name is in lower case. Names other than TDMRep's are ignored.
    pub fn read_field(&mut self, name: &str, value: &str) {
        match (name, value.trim()) {
            ("tdm-reservation", "1") => self.is_reserved = Some(true),
            // Where the field is repeated, a reservation wins.
            ("tdm-reservation", "0") if self.is_reserved.is_none() => {
                self.is_reserved = Some(false)
            }
            ("tdm-policy", policy) => self.policy = Some(policy.to_owned()),
            _ => {}
        }
    }

    fn add_to(&self, usage: &mut Usage, place: &str) {
        if let Some(is_reserved) = self.is_reserved {
            usage.set_tdm_reservation(is_reserved, self.policy.as_deref(), place);
        }
    }
}

impl PageSigns {
    /// The signs of a page that was read earlier, from its directives and its AI-use signals.
    pub fn restored(directives: Vec<Directive>, signals: Vec<Signal>) -> Self {
        Self {
            directives,
            signals,
            ..Self::default()
        }
    }

    /// What the page alone says to a robot about the use of its content.
    pub fn usage(&self, agent: &Agent) -> Usage {
        let mut usage = Usage::default();
        self.add_usage_to(&mut usage, agent);
        usage
    }

    pub(crate) fn add_usage_to(&self, usage: &mut Usage, agent: &Agent) {
        usage.add_signals(self.signals.iter().cloned());
        for directive in &self.directives {
            if matches!(directive.rule, Rule::NoAi | Rule::NoImageAi) && directive.binds(agent) {
                usage.add_signals([Signal::new(Use::AiTraining, false, directive.to_string())]);
            }
        }
        // The meta tag overrides the header, so it comes second.
        self.tdm_header.add_to(usage, "header");
        self.tdm_meta_tag.add_to(usage, "meta tag");
        usage.add_licenses(self.licenses.iter().cloned());
    }
}
