//! The tester's JSON API. docs/audit.md describes it.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use doorsign::{Agent, RobotsTxt};
use doorsign_gate::{GateBuilder, parse_url};
use doorsign_lint::{Change, Options, apply, diff, lint_robots, robots_to_compare};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::options::{AgentOptions, Network};
use crate::output::names;

const MOST_LISTED: usize = 200;
const MOST_CELLS: usize = 50_000;
const MOST_AGENTS: usize = 200;

type Reply = Result<Json<Value>, (StatusCode, String)>;

fn refusal(cause: impl ToString) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, cause.to_string())
}

pub fn text_of(file: &RobotsTxt) -> String {
    String::from_utf8_lossy(file.text())
        .trim_start_matches('\u{FEFF}')
        .to_owned()
}

#[derive(Deserialize)]
pub struct Judge {
    robots: String,
    original: Option<String>,
    #[serde(default)]
    urls: Vec<String>,
    #[serde(default)]
    agents: Vec<String>,
}

pub async fn judge(Json(asked): Json<Judge>) -> Reply {
    let agents = AgentOptions::of(asked.agents)
        .or_named(["*"])
        .map_err(refusal)?;
    if agents.len() > MOST_AGENTS || agents.len() * asked.urls.len() > MOST_CELLS {
        return Err(refusal(format!(
            "the grid is past the limit of {MOST_AGENTS} robots or {MOST_CELLS} verdicts; use `doorsign check --urls`"
        )));
    }
    let rules: Vec<_> = agents
        .iter()
        .map(|named| doorsign::Rules::parse(&asked.robots, &named.agent))
        .collect();
    let row = |url: &String| {
        let cell = |verdict: doorsign::Verdict| json!({ "allowed": verdict.allowed, "line": verdict.line, "why": verdict.to_string() });
        (url.starts_with('/') || url.contains("://")).then(|| {
            rules
                .iter()
                .map(|rules| cell(rules.check(url)))
                .collect::<Vec<_>>()
        })
    };
    let mut findings = lint_robots(asked.robots.as_bytes(), &Options::default());
    findings.sort_by_key(|finding| finding.severity);
    let listed = findings.iter().take(MOST_LISTED).map(|finding| {
        let doorsign_lint::Finding { code, severity, message, help, place, fix, .. } = finding;
        let fix = fix.as_ref().map(|fix| fix.safety);
        json!({ "code": code, "severity": severity, "message": message, "help": help, "line": place.line, "column": place.column, "fix": fix })
    });
    Ok(Json(json!({
        "agents": agents.iter().map(|named| &named.typed).collect::<Vec<_>>(),
        "verdicts": asked.urls.iter().map(row).collect::<Vec<_>>(),
        "findings": listed.collect::<Vec<_>>(),
        "finding_count": findings.len(),
        "changes": asked.original.filter(|original| *original != asked.robots).map(|original| changes(&original, &asked.robots)).unwrap_or_default(),
    })))
}

fn changes(original: &str, draft: &str) -> Vec<Value> {
    let [old, new] = [original, draft].map(RobotsTxt::parse);
    let robots: Vec<Agent> = robots_to_compare(&old, &new)
        .iter()
        .map(|name| Agent::new(name))
        .collect();
    let found = diff(&old, &new, &robots);
    let item = |agents: Option<&String>, change: &Change| match change {
        Change::Verdict { path, old, new } => {
            json!({ "kind": "verdict", "agents": agents, "url": path, "old": old.allowed, "new": new.allowed })
        }
        Change::Record { key, old, new } => {
            json!({ "kind": "record", "agents": agents, "record": key, "old": old, "new": new })
        }
        Change::Undecided => json!({ "kind": "undecided", "agents": agents }),
    };
    let by_robot = found.differences.iter().flat_map(|difference| {
        let agents = names(difference.robots.iter().map(|&robot| robots[robot].name()));
        difference
            .changes
            .iter()
            .map(move |change| item(Some(&agents), change))
    });
    by_robot
        .chain(found.file_changes.iter().map(|change| item(None, change)))
        .take(10 * MOST_LISTED)
        .collect()
}

#[derive(Deserialize)]
pub struct Fix {
    robots: String,
    code: String,
    line: u32,
    column: u32,
}

pub async fn fix(Json(asked): Json<Fix>) -> Reply {
    let findings = lint_robots(asked.robots.as_bytes(), &Options::default());
    let found = findings.iter().find(|finding| {
        (finding.code, finding.place.line, finding.place.column)
            == (&asked.code, asked.line, asked.column)
    });
    let fix = found
        .and_then(|finding| finding.fix.as_ref())
        .ok_or_else(|| refusal("the draft has no such finding with a fix"))?;
    let applied = apply(asked.robots.as_bytes(), &[fix]).map_err(refusal)?;
    Ok(Json(
        json!({ "robots": String::from_utf8_lossy(&applied.body) }),
    ))
}

fn as_draft(file: &RobotsTxt) -> Reply {
    match file.is_cut() {
        true => Err(refusal("the file is longer than the limit of 4 MiB")),
        false => Ok(Json(json!({ "robots": text_of(file) }))),
    }
}

pub async fn open(body: Bytes) -> Reply {
    doorsign_files::check_robots_txt(&body)
        .map_err(|error| refusal(format_args!("cannot open the file: {error}")))?;
    as_draft(&RobotsTxt::parse(body))
}

#[derive(Deserialize)]
pub struct Load {
    url: String,
}

pub async fn load(State(gate): State<Arc<GateBuilder>>, Json(Load { url }): Json<Load>) -> Reply {
    let url = parse_url(&if url.contains("://") {
        url
    } else {
        format!("https://{}", url.trim())
    })
    .map_err(refusal)?;
    // A gate of its own, since an owner who has just changed the file wants no cached copy.
    let robots = GateBuilder::clone(&gate)
        .build()
        .map_err(refusal)?
        .robots(&url)
        .await;
    match (robots.failure(), &robots.status) {
        (Some(failure), _) => Err(refusal(Network::advice(&failure))),
        (None, Ok(status @ 400..)) => Err(refusal(format!(
            "{} answers HTTP {status}, so the site has no rules",
            robots.url
        ))),
        _ => as_draft(robots.file()),
    }
}
