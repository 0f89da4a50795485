//! The robots that one set of groups binds, with those groups' rules merged.

use std::collections::HashMap;

use doorsign::robots::{Group, Key, Record};
use doorsign::{Agent, RobotsTxt, Rules};

use crate::finding::{and_more, shown};
use crate::names;
use crate::proof::{Budget, Model};

pub(crate) struct Audience<'a> {
    pub names: Vec<String>,
    /// The first User-agent record that names one of them.
    pub heading: Record<'a>,
    /// Each rule record, with its group's position.
    pub records: Vec<(Record<'a>, usize)>,
    pub model: Model,
}

impl<'a> Audience<'a> {
    pub fn is_default(&self) -> bool {
        self.names.iter().any(|name| name == "*")
    }

    /// The record that holds one of the model's rules, and its group's position.
    pub fn source(&self, rule: usize) -> (Record<'a>, usize) {
        self.records[self.model.rules[rule].line as usize - 2]
    }

    pub fn record(&self, rule: usize) -> Record<'a> {
        self.source(rule).0
    }

    pub fn describe(&self) -> String {
        if self.is_default() {
            "robots under *".to_owned()
        } else {
            shown(&self.names[0]) + &and_more(self.names.len() - 1)
        }
    }
}

pub(crate) fn audiences<'a>(document: &'a RobotsTxt, budget: &Budget) -> Vec<Audience<'a>> {
    let groups: Vec<Group> = document.groups().collect();
    let (mut named, mut by_name) = (Vec::<(String, Record, Vec<usize>)>::new(), HashMap::new());
    for (position, group) in groups.iter().enumerate() {
        for heading in group
            .records()
            .filter(|record| record.key() == Key::UserAgent)
        {
            for part in heading.agents() {
                let name = names::meant(&part);
                let at = *by_name
                    .entry(name.to_ascii_lowercase())
                    .or_insert(named.len());
                named.extend((at == named.len()).then(|| (name.to_owned(), heading, Vec::new())));
                named[at].2.push(position);
            }
        }
    }
    let (mut audiences, mut by_groups) = (Vec::<Audience>::new(), HashMap::<_, usize>::new());
    for (name, heading, mut positions) in named {
        positions.dedup();
        if let Some(&known) = by_groups.get(&positions) {
            audiences[known].names.push(name);
            continue;
        }
        // The rules get a small file of their own, so that the work does not grow with names times the whole file.
        let records: Vec<_> = positions
            .iter()
            .flat_map(|&at| groups[at].rules().map(move |rule| (rule, at)))
            .collect();
        let text = records
            .iter()
            .fold(b"User-agent: *\n".to_vec(), |mut text, (record, _)| {
                let key: &[u8] = if record.key() == Key::Allow {
                    b"Allow: "
                } else {
                    b"Disallow: "
                };
                [key, record.value_bytes(), b"\n"]
                    .into_iter()
                    .for_each(|piece| text.extend_from_slice(piece));
                text
            });
        if !budget.spend(
            text.len() * 4
                + positions
                    .iter()
                    .map(|&at| groups[at].records().count())
                    .sum::<usize>(),
        ) {
            break;
        }
        by_groups.insert(positions, audiences.len());
        audiences.push(Audience {
            names: vec![name],
            heading,
            records,
            model: Model::new(Rules::parse(text, &Agent::unnamed())),
        });
    }
    audiences
}
