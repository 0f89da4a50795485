//! Verdicts for Arrow columns of URLs.

use std::sync::Arc;

use arrow_array::builder::{BooleanBuilder, StringBuilder};
use arrow_array::{ArrayRef, RecordBatch, StringArray};
use doorsign::Agent;
use doorsign::urls::origin_of;
use doorsign_bulk::{Archive, Question};
use pyo3::prelude::*;
use pyo3_arrow::PyTable;
use pyo3_arrow::input::{AnyArray, AnyRecordBatch};

use crate::columns::{self, strings};
use crate::convert::{self, invalid};
use crate::warc::{captures_of, records_of};

const PIECE_ROWS: usize = 1 << 16;

/// Holds each origin's deciding capture, parsed.
#[pyclass(frozen, module = "doorsign._native")]
pub struct Judge(doorsign_bulk::Judge);

#[pymethods]
impl Judge {
    /// `table` holds captures or, if `resolve`, records whose redirects are still to be followed.
    #[new]
    fn new(
        py: Python<'_>,
        table: AnyRecordBatch,
        agents: Vec<String>,
        uses: Vec<String>,
        dialect: Option<&str>,
        resolve: bool,
    ) -> PyResult<Self> {
        let uses = uses
            .iter()
            .map(|name| name.parse().map_err(invalid))
            .collect::<PyResult<_>>()?;
        let mut question = Question::new(
            convert::names(&agents)?
                .into_iter()
                .map(|name| convert::agent(name, dialect))
                .collect::<PyResult<_>>()?,
            uses,
        );
        let (mut records, mut captures) = (Vec::new(), Vec::new());
        for batch in table.into_reader()? {
            let (batch, parse) = (batch.map_err(invalid)?, |body: &[u8]| question.parse(body));
            py.detach(|| match resolve {
                true => records_of(&batch, parse).map(|more| records.extend(more)),
                false => captures_of(&batch, parse).map(|more| captures.extend(more)),
            })?;
            py.check_signals()?;
        }
        let judge = || {
            doorsign_bulk::Judge::new(question, Archive::new(records).captures().chain(captures))
        };
        Ok(Self(py.detach(judge)))
    }

    fn check(&self, py: Python<'_>, urls: AnyArray, details: bool) -> PyResult<PyTable> {
        each_piece(py, urls, |urls| self.batch(urls, details))
    }
}

impl Judge {
    fn batch(&self, urls: &ArrayRef, details: bool) -> PyResult<RecordBatch> {
        let rows = urls.len();
        let (mut allowed, mut reasons) = (
            BooleanBuilder::with_capacity(rows),
            StringBuilder::with_capacity(rows, rows * 10),
        );
        let mut decisions = Vec::new();
        for decision in strings(urls).map(|url| url.map(|url| self.0.decide(url))) {
            allowed.append_option(decision.as_ref().map(|decision| decision.reason.allows()));
            reasons.append_option(decision.as_ref().map(|decision| decision.reason.name()));
            decisions.extend(details.then_some(decision));
        }
        let all = || decisions.iter().map(Option::as_ref);
        let columns = [
            ("allowed", Arc::new(allowed.finish()) as ArrayRef),
            ("reason", Arc::new(reasons.finish())),
            (
                "rule",
                Arc::new(StringArray::from_iter(
                    all().map(|decision| decision?.rule()),
                )),
            ),
            (
                "captured",
                columns::dates(all().map(|decision| decision?.captured)),
            ),
            (
                "agent",
                Arc::new(StringArray::from_iter(
                    all().map(|decision| decision?.agent.map(Agent::name)),
                )),
            ),
        ];
        columns::batch(columns.into_iter().take(if details { 5 } else { 2 }))
    }
}

/// The origin of each URL, or null.
#[pyfunction]
pub fn origins(py: Python<'_>, urls: AnyArray) -> PyResult<PyTable> {
    each_piece(py, urls, |urls| {
        let origins = StringArray::from_iter(strings(urls).map(|url| origin_of(url?)));
        columns::batch([("origin", Arc::new(origins) as ArrayRef)])
    })
}

/// Works through a column on all cores, and looks for Ctrl-C between rounds.
fn each_piece(
    py: Python<'_>,
    urls: AnyArray,
    work: impl Fn(&ArrayRef) -> PyResult<RecordBatch> + Sync,
) -> PyResult<PyTable> {
    let mut pieces = Vec::new();
    for chunk in urls.into_reader()? {
        let text = columns::text(&chunk.map_err(invalid)?)?;
        pieces.extend(
            (0..text.len())
                .step_by(PIECE_ROWS)
                .map(|at| text.slice(at, PIECE_ROWS.min(text.len() - at))),
        );
    }
    if pieces.is_empty() {
        pieces.push(Arc::new(StringArray::new_null(0)));
    }
    let (mut batches, cores) = (
        Vec::new(),
        std::thread::available_parallelism().map_or(1, usize::from),
    );
    for round in pieces.chunks(8 * cores) {
        let judged = |share: &[ArrayRef]| share.iter().map(&work).collect::<Vec<_>>();
        batches.extend(py.detach(|| {
            std::thread::scope(|scope| {
                let (own, rest) = round.split_at(round.len().div_ceil(cores));
                let threads: Vec<_> = rest
                    .chunks(own.len())
                    .map(|share| scope.spawn(|| judged(share)))
                    .collect();
                let mut done = judged(own);
                done.extend(threads.into_iter().flat_map(|thread| {
                    thread
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }));
                done
            })
        }));
        py.check_signals()?;
    }
    columns::table(batches.into_iter().collect::<PyResult<_>>()?)
}
