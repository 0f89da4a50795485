//! Prints verdicts as they come: a line each, a grid, or rows for programs.

use std::io::{self, Write};
use std::rc::Rc;

use doorsign::Verdict;
use doorsign::assess::RulesCache;
use doorsign::usage::Usage;

use super::questions::Question;
use crate::Outcome;
use crate::options::NamedAgent;
use crate::output::{self, BAD, BOLD, DIM, Format, GOOD, Paint, Rows, Safe, WARN, count};

const COLUMNS: [&str; 12] = [
    "url",
    "agent",
    "allowed",
    "reason",
    "line",
    "rule",
    "dialect",
    "crawl_delay",
    "group",
    "cut",
    "usage",
    "expected",
];
/// More robots than this are listed under each URL instead.
const WIDEST_GRID: usize = 6;

pub struct Report {
    rows: Rows,
    default_agents: Rc<[NamedAgent]>,
    is_test: bool,
    grid_started: bool,
    answers: u64,
    failures: u64,
    is_incomplete: bool,
}

struct Answer<'a> {
    agent: &'a NamedAgent,
    verdict: Verdict,
    usage: Usage,
    /// In seconds.
    crawl_delay: Option<f64>,
    /// Google's verdict, where its dialect gives the opposite one. Only text shows it.
    googles_verdict: Option<Verdict>,
}

fn word(allowed: bool) -> Paint<&'static str> {
    if allowed {
        Paint(GOOD, "allowed")
    } else {
        Paint(BAD, "denied")
    }
}

impl Report {
    pub fn new(
        format: Format,
        default_agents: Rc<[NamedAgent]>,
        is_test: bool,
    ) -> io::Result<Self> {
        let rows = Rows::new(format, &COLUMNS[..COLUMNS.len() - usize::from(!is_test)])?;
        Ok(Self {
            rows,
            default_agents,
            is_test,
            grid_started: false,
            answers: 0,
            failures: 0,
            is_incomplete: false,
        })
    }

    fn answer<'a>(&self, url: &str, agent: &'a NamedAgent, site: &mut RulesCache) -> Answer<'a> {
        let rules = site.for_robot(&agent.agent);
        let crawl_delay = rules
            .robots_txt()
            .crawl_delay()
            .map(|delay| delay.as_secs_f64());
        let assessment = rules.assess(url, None, None);
        let verdict = assessment
            .fetch
            .expect("check always looks at a robots.txt");
        let mut googles_verdict = None;
        if self.rows.is_text() {
            googles_verdict = site.googles_opposite_verdict(&agent.agent, url, &verdict);
        }
        Answer {
            agent,
            verdict,
            usage: assessment.usage,
            crawl_delay,
            googles_verdict,
        }
    }

    pub fn add(&mut self, question: &Question, site: &mut RulesCache) -> io::Result<()> {
        let answers: Vec<Answer> = question
            .agents
            .iter()
            .map(|agent| self.answer(&question.url, agent, site))
            .collect();
        self.answers += answers.len() as u64;
        let wanted = question.expected.unwrap_or(true);
        self.failures += answers
            .iter()
            .filter(|answer| answer.verdict.allowed != wanted)
            .count() as u64;
        let from_options = Rc::ptr_eq(&question.agents, &self.default_agents);
        match answers.len() {
            _ if !self.rows.is_text() => answers
                .iter()
                .try_for_each(|answer| self.row(question, answer)),
            2..=WIDEST_GRID if from_options && !self.is_test => self.grid_row(question, &answers),
            2.. if !self.is_test => self.list(question, &answers),
            _ => answers.iter().try_for_each(|answer| {
                self.line(question, answer, !from_options || answers.len() > 1)
            }),
        }
    }

    fn row(&mut self, question: &Question, answer: &Answer) -> io::Result<()> {
        let Answer {
            agent,
            verdict,
            usage,
            crawl_delay,
            ..
        } = answer;
        self.rows.write(&[
            &question.url,
            &agent.typed,
            &verdict.allowed,
            &verdict.reason,
            &verdict.line,
            &verdict.rule,
            &verdict.dialect,
            crawl_delay,
            &verdict.group,
            &verdict.cut,
            &Some(usage).filter(|usage| !usage.is_empty()),
            &question.expected,
        ])
    }

    fn line(&mut self, question: &Question, answer: &Answer, show_agent: bool) -> io::Result<()> {
        let out = &mut self.rows.out;
        if let Some(expected) = question.expected {
            write!(
                out,
                "{:<4}  ",
                if expected == answer.verdict.allowed {
                    Paint(GOOD, "ok")
                } else {
                    Paint(BAD, "FAIL")
                }
            )?;
        }
        write!(
            out,
            "{:<7}  {}",
            word(answer.verdict.allowed),
            Safe(&question.url)
        )?;
        if show_agent {
            write!(out, "  for {}", Safe(&answer.agent.agent))?;
        }
        write!(out, "  {}", Paint(DIM, Safe(&answer.verdict)))?;
        if let Some(delay) = answer.crawl_delay.filter(|_| answer.verdict.allowed) {
            write!(
                out,
                "{}",
                Paint(DIM, format_args!("; Crawl-delay {delay} s"))
            )?;
        }
        writeln!(out)?;
        self.remarks(std::slice::from_ref(answer), 9)
    }

    fn grid_row(&mut self, question: &Question, answers: &[Answer]) -> io::Result<()> {
        let out = &mut self.rows.out;
        let width = |answer: &Answer| {
            answer
                .agent
                .agent
                .name()
                .chars()
                .count()
                .max("allowed:99".len())
        };
        if !std::mem::replace(&mut self.grid_started, true) {
            for answer in answers {
                write!(
                    out,
                    "{:<1$}  ",
                    Paint(BOLD, Safe(&answer.agent.agent)),
                    width(answer)
                )?;
            }
            writeln!(out, "{}", Paint(BOLD, "URL"))?;
        }
        for answer in answers {
            let Paint(style, word) = word(answer.verdict.allowed);
            let cell = answer
                .verdict
                .line
                .map_or_else(|| word.to_owned(), |line| format!("{word}:{line}"));
            write!(out, "{:<1$}  ", Paint(style, cell), width(answer))?;
        }
        write!(out, "{}", Safe(&question.url))?;
        let cause = |Answer { verdict, .. }: &Answer| match (verdict.line, &verdict.rule) {
            (Some(line), Some(rule)) => Some(format!("line {line}: {rule}")),
            _ => (!verdict.allowed || verdict.cut).then(|| verdict.to_string()),
        };
        for (cause, _) in grouped(answers, cause) {
            write!(out, "  {}", Paint(DIM, Safe(cause)))?;
        }
        writeln!(out)?;
        self.remarks(answers, 2)
    }

    fn list(&mut self, question: &Question, answers: &[Answer]) -> io::Result<()> {
        writeln!(self.rows.out, "{}", Paint(BOLD, Safe(&question.url)))?;
        for (verdict, names) in grouped(answers, |answer| {
            Some((answer.verdict.allowed, answer.verdict.to_string()))
        }) {
            writeln!(
                self.rows.out,
                "  {:<7}  {}\n           {}",
                word(verdict.0),
                Safe(names),
                Paint(DIM, Safe(verdict.1))
            )?;
        }
        self.remarks(answers, 2)
    }

    /// What else the reader should know of these verdicts.
    fn remarks(&mut self, answers: &[Answer], indent: usize) -> io::Result<()> {
        let usage = |answer: &Answer| {
            Some(crate::usage::lines(&answer.usage)).filter(|lines| !lines.is_empty())
        };
        let whom = |names| {
            if answers.len() > 1 {
                format!(" for {names}")
            } else {
                String::new()
            }
        };
        for (lines, names) in grouped(answers, usage) {
            for line in lines {
                writeln!(
                    self.rows.out,
                    "{:indent$}{}{}",
                    "",
                    Safe(line),
                    Safe(whom(names.clone()))
                )?;
            }
        }
        let google = |answer: &Answer| answer.googles_verdict.clone();
        for (verdict, names) in grouped(answers, google) {
            let whom = whom(names);
            let remark = format!(
                "Google would {} it{whom}:",
                if verdict.allowed { "allow" } else { "deny" }
            );
            writeln!(
                self.rows.out,
                "{:indent$}{} {}",
                "",
                Paint(WARN, Safe(remark)),
                Safe(verdict)
            )?;
        }
        Ok(())
    }

    /// Notes that some site could not be asked, for a cause on our side.
    pub fn mark_incomplete(&mut self) {
        self.is_incomplete = true;
    }

    pub fn answers(&self) -> u64 {
        self.answers
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.rows.out.flush()
    }

    pub fn finish(self) -> io::Result<Outcome> {
        self.rows.finish()?;
        if self.is_test {
            output::note(format_args!(
                "{} checked, {} not as expected",
                count(self.answers, "verdict"),
                self.failures
            ));
        }
        if self.is_incomplete {
            return Ok(Outcome::Incomplete);
        }
        Ok(Outcome::found_if(self.failures > 0))
    }
}

/// Each distinct value of `key`, with the names of the robots that have it.
fn grouped<K: PartialEq>(
    answers: &[Answer],
    key: impl Fn(&Answer) -> Option<K>,
) -> Vec<(K, String)> {
    let mut groups: Vec<(K, String)> = Vec::new();
    for (key, name) in answers
        .iter()
        .filter_map(|answer| Some((key(answer)?, answer.agent.agent.name())))
    {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, names)) => names.extend([", ", name]),
            None => groups.push((key, name.to_owned())),
        }
    }
    groups
}
