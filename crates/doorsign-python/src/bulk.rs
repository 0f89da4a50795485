//! Verdicts for Arrow columns of URLs.

use std::sync::Arc;

use arrow_array::builder::{BooleanBuilder, StringBuilder};
use arrow_array::{ArrayRef, RecordBatch, StringArray};
use doorsign::Agent;
use doorsign::urls::origin_of;
use doorsign_bulk::{Archive, Decision, Question};
use doorsign_files::parallel;
use pyo3::prelude::*;
use pyo3_arrow::PyTable;
use pyo3_arrow::input::{AnyArray, AnyRecordBatch};

use crate::captures::{read_captures, read_records};
use crate::columns::{self, strings};
use crate::convert::{self, value_error};

/// A column is cut into pieces of this many rows, and each piece is one thread's unit of work.
const ROWS_PER_PIECE: usize = 1 << 16;
/// Ctrl-C is looked for after this many pieces, which take about half a second on one core.
const PIECES_PER_ROUND: usize = 64;
const TYPICAL_REASON_BYTES: usize = 10;

/// Holds each origin's deciding capture, parsed.
#[pyclass(frozen, module = "doorsign._native")]
pub struct Judge(doorsign_bulk::Judge);

#[pymethods]
impl Judge {
    /// `table` holds captures or, with `follow_redirects`, records whose redirects are still to be followed.
    #[new]
    fn new(
        py: Python<'_>,
        table: AnyRecordBatch,
        agents: Vec<String>,
        uses: Vec<String>,
        dialect: Option<&str>,
        follow_redirects: bool,
    ) -> PyResult<Self> {
        let mut question = question(&agents, &uses, dialect)?;
        let mut records = Vec::new();
        let mut captures = Vec::new();
        for batch in table.into_reader()? {
            let batch = batch.map_err(value_error)?;
            let parse = |body: &[u8]| question.parse(body);
            if follow_redirects {
                records.extend(py.detach(|| read_records(&batch, parse))?);
            } else {
                captures.extend(py.detach(|| read_captures(&batch, parse))?);
            }
            py.check_signals()?;
        }
        let judge = py.detach(|| {
            let archive = Archive::new(records);
            doorsign_bulk::Judge::new(question, archive.captures().chain(captures))
        });
        Ok(Self(judge))
    }

    fn check(&self, py: Python<'_>, urls: AnyArray, details: bool) -> PyResult<PyTable> {
        map_pieces(py, urls, |urls| self.judge_piece(urls, details))
    }
}

fn question(agents: &[String], uses: &[String], dialect: Option<&str>) -> PyResult<Question> {
    let mut parsed_uses = Vec::new();
    for name in uses {
        parsed_uses.push(name.parse().map_err(value_error)?);
    }
    let mut robots = Vec::new();
    for name in convert::robot_names(agents)? {
        robots.push(convert::agent(name, dialect)?);
    }
    Ok(Question::new(robots, parsed_uses))
}

impl Judge {
    /// A null URL gives null in every column.
    fn judge_piece(&self, urls: &ArrayRef, with_details: bool) -> PyResult<RecordBatch> {
        let rows = urls.len();
        let mut allowed = BooleanBuilder::with_capacity(rows);
        let mut reasons = StringBuilder::with_capacity(rows, rows * TYPICAL_REASON_BYTES);
        let mut decisions = Vec::new();
        for url in strings(urls) {
            let decision = url.map(|url| self.0.decide(url));
            let reason = decision.as_ref().map(|decision| decision.reason);
            allowed.append_option(reason.map(|reason| reason.allows()));
            reasons.append_option(reason.map(|reason| reason.name()));
            if with_details {
                decisions.push(decision);
            }
        }
        let mut columns: Vec<(&str, ArrayRef)> = vec![
            ("allowed", Arc::new(allowed.finish())),
            ("reason", Arc::new(reasons.finish())),
        ];
        if with_details {
            columns.extend(detail_columns(&decisions));
        }
        columns::batch(columns)
    }
}

fn detail_columns(decisions: &[Option<Decision>]) -> Vec<(&'static str, ArrayRef)> {
    let decisions = decisions.iter().map(Option::as_ref);
    let rules = decisions.clone().map(|decision| decision?.rule());
    let dates = decisions.clone().map(|decision| decision?.captured);
    let agents = decisions.map(|decision| decision?.agent.map(Agent::name));
    vec![
        ("rule", columns::of_texts(rules)),
        ("captured", columns::of_dates(dates)),
        ("agent", columns::of_texts(agents)),
    ]
}

/// The origin of each URL, or null.
#[pyfunction]
pub fn origins(py: Python<'_>, urls: AnyArray) -> PyResult<PyTable> {
    map_pieces(py, urls, |urls| {
        let origins = strings(urls).map(|url| origin_of(url?));
        columns::batch([("origin", columns::of_texts(origins))])
    })
}

/// Cuts a column of text into pieces. There is always at least one, so that the result has a schema.
fn cut_into_pieces(column: AnyArray) -> PyResult<Vec<ArrayRef>> {
    let mut pieces = Vec::new();
    for chunk in column.into_reader()? {
        let text = columns::as_text(&chunk.map_err(value_error)?)?;
        for start in (0..text.len()).step_by(ROWS_PER_PIECE) {
            let length = ROWS_PER_PIECE.min(text.len() - start);
            pieces.push(text.slice(start, length));
        }
    }
    if pieces.is_empty() {
        pieces.push(Arc::new(StringArray::new_null(0)));
    }
    Ok(pieces)
}

/// Works through a column on all cores, and looks for Ctrl-C on the way.
fn map_pieces(
    py: Python<'_>,
    urls: AnyArray,
    work: impl Fn(&ArrayRef) -> PyResult<RecordBatch> + Sync,
) -> PyResult<PyTable> {
    let pieces = cut_into_pieces(urls)?;
    let mut batches = Vec::new();
    for round in pieces.chunks(PIECES_PER_ROUND) {
        py.detach(|| {
            parallel::map_in_order(round.iter(), &work, |batch| -> PyResult<()> {
                batches.push(batch?);
                Ok(())
            })
        })?;
        py.check_signals()?;
    }
    columns::table(batches)
}
