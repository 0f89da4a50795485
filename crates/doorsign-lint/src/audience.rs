//! Sorts the robots that a file names by the rules that apply to them.
//!
//! A robot obeys every group that names it, so a rule can only be judged together with the rules of the robot's other
//! groups. Robots that are named by exactly the same groups obey the same rules, and form one *audience*.

use std::collections::HashMap;

use doorsign::robots::{Group, Key, Pattern, Record, RulesBuilder};
use doorsign::{RobotsTxt, Rules};

use crate::finding::{and_more, shortened};
use crate::names;
use crate::proof::{Budget, Model};

/// What it costs to prepare a rule for the search, in steps of the budget.
const COST_PER_RULE: usize = 44;
const COST_PER_PATTERN_BYTE: usize = 4;

/// The robots that are named by the same groups, with the merged rules of those groups.
pub(crate) struct Audience<'a> {
    pub names: Vec<String>,
    /// The first User-agent record that names one of the robots.
    pub user_agent: Record<'a>,
    /// The first Allow or Disallow record of the groups, even if it is empty.
    pub first_rule_record: Option<Record<'a>>,
    pub model: Model,
    /// Where each of the model's rules was written, in the model's order.
    origins: Vec<RuleOrigin<'a>>,
}

#[derive(Clone, Copy)]
struct RuleOrigin<'a> {
    record: Record<'a>,
    group: usize,
}

/// One of an audience's rules. A record that lists several paths gives several rules, and an empty one gives none.
#[derive(Clone, Copy)]
pub(crate) struct AudienceRule<'a> {
    /// The rule's position among the audience's rules. Searches identify rules by it.
    pub position: usize,
    pub is_allow: bool,
    pub pattern: &'a Pattern,
    /// No URL can match the pattern.
    pub is_unmatchable: bool,
    pub record: Record<'a>,
    /// The position of the record's group in the file.
    pub group: usize,
}

impl AudienceRule<'_> {
    pub fn is_disallow(&self) -> bool {
        !self.is_allow
    }

    pub fn matches_every_path(&self) -> bool {
        matches!(self.pattern.text(), b"/" | b"/*" | b"*")
    }
}

impl Audience<'_> {
    pub fn includes(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Whether this is the audience of `User-agent: *`.
    pub fn is_default(&self) -> bool {
        self.includes("*")
    }

    /// The rules, ready to answer for single paths.
    pub fn matcher(&self) -> &Rules {
        &self.model.matcher
    }

    #[inline]
    pub fn rule(&self, position: usize) -> AudienceRule<'_> {
        let rule = &self.model.rules[position];
        let origin = self.origins[position];
        AudienceRule {
            position,
            is_allow: rule.allow,
            pattern: &rule.pattern,
            is_unmatchable: rule.is_unmatchable,
            record: origin.record,
            group: origin.group,
        }
    }

    /// The rules in the file's order.
    pub fn rules(&self) -> impl Iterator<Item = AudienceRule<'_>> {
        (0..self.origins.len()).map(|position| self.rule(position))
    }

    pub fn has_allow_rule(&self) -> bool {
        self.rules().any(|rule| rule.is_allow)
    }

    /// The robots, as a message names them.
    pub fn describe(&self) -> String {
        if self.is_default() {
            return "the robots under `User-agent: *`".to_owned();
        }
        shortened(&self.names[0]) + &and_more(self.names.len() - 1)
    }
}

/// The audiences of a file, in order of first mention. Later ones are missing if the budget runs out.
pub(crate) fn audiences<'a>(document: &'a RobotsTxt, budget: &Budget) -> Vec<Audience<'a>> {
    let groups: Vec<Group> = document.groups().collect();
    let mut audiences: Vec<Audience> = Vec::new();
    let mut audience_by_groups: HashMap<Vec<usize>, usize> = HashMap::new();
    for robot in named_robots(&groups) {
        if let Some(&position) = audience_by_groups.get(&robot.groups) {
            audiences[position].names.push(robot.name);
            continue;
        }
        let cost = robot
            .groups
            .iter()
            .map(|&group| cost_of(groups[group]))
            .sum();
        if !budget.spend(cost) {
            break;
        }
        audiences.push(new_audience(&robot, &groups));
        audience_by_groups.insert(robot.groups, audiences.len() - 1);
    }
    audiences
}

struct NamedRobot<'a> {
    name: String,
    /// The first User-agent record that names the robot.
    user_agent: Record<'a>,
    /// The positions of the groups that name the robot.
    groups: Vec<usize>,
}

/// Each robot that the groups name, once, whatever the case of its name.
fn named_robots<'a>(groups: &[Group<'a>]) -> Vec<NamedRobot<'a>> {
    let mut robots: Vec<NamedRobot> = Vec::new();
    let mut robot_by_name: HashMap<String, usize> = HashMap::new();
    for (group_position, group) in groups.iter().enumerate() {
        for record in group
            .records()
            .filter(|record| record.key() == Key::UserAgent)
        {
            for agent in record.agents() {
                let name = names::product_token(&agent);
                let position = *robot_by_name
                    .entry(name.to_ascii_lowercase())
                    .or_insert(robots.len());
                if position == robots.len() {
                    robots.push(NamedRobot {
                        name: name.to_owned(),
                        user_agent: record,
                        groups: Vec::new(),
                    });
                }
                let robot = &mut robots[position];
                if robot.groups.last() != Some(&group_position) {
                    robot.groups.push(group_position);
                }
            }
        }
    }
    robots
}

fn cost_of(group: Group) -> usize {
    let mut cost = group.records().count();
    for rule in group.rules() {
        cost += COST_PER_RULE + COST_PER_PATTERN_BYTE * rule.value_bytes().len();
    }
    cost
}

/// Builds the rules from the parsed records. Parsing the whole file for each robot would take quadratic time.
fn new_audience<'a>(robot: &NamedRobot<'a>, groups: &[Group<'a>]) -> Audience<'a> {
    let mut rules = RulesBuilder::default();
    let mut origins = Vec::new();
    let mut first_rule_record = None;
    for &group in &robot.groups {
        for record in groups[group].rules() {
            first_rule_record.get_or_insert(record);
            rules.add_record(record);
            // Every rule that this record has added gets the record as its origin.
            origins.resize(rules.rule_count(), RuleOrigin { record, group });
        }
    }
    Audience {
        names: vec![robot.name.clone()],
        user_agent: robot.user_agent,
        first_rule_record,
        model: Model::new(rules.build()),
        origins,
    }
}
