//! Records many origins' robots.txt in a WARC file, and resumes where a killed run stopped.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use doorsign::RobotsOutcome;
use doorsign_files::{AtomicFile, naming};
use doorsign_gate::{Gate, Robots, parse_url};
use futures_util::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};

use crate::warc::{self, Extent};
use crate::{Archive, Capture};

/// Far more than the gate lets out at once, so that origins queueing for one address hold up no others.
const WAITING_ORIGINS: usize = 10_000;
/// For this long RFC 9309 lets a robots.txt stand.
const FRESH: SignedDuration = SignedDuration::from_hours(24);

/// How one origin ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fetched {
    /// With a robots.txt.
    File,
    /// With a 4xx status that means there is none.
    NoFile,
    /// With 407, 408, 429, 5xx or no whole answer.
    Unreachable,
    /// Its address is private, so it was neither asked nor recorded.
    Private,
    /// The request failed on our side, so nothing was recorded.
    NotAsked,
}

/// A run's records gather in `FILE.partial`, which joins `FILE` when the run is complete.
#[derive(Debug)]
pub struct Fetch {
    path: PathBuf,
    partial_path: PathBuf,
    partial: File,
    recorded: HashSet<String>,
}

impl Fetch {
    /// Takes up any earlier run's work. `damaged` hears of records in the finished file that cannot be read.
    pub fn open(path: &Path, damaged: impl FnMut(String)) -> io::Result<Self> {
        let refusal = |cause: &str| naming(path, "write")(io::Error::other(cause));
        if path == Path::new("-") || path.extension().is_some_and(|extension| extension == "zst") {
            return Err(refusal("give a file name that ends in .warc.gz or .warc"));
        }
        let (mut recorded, since) = (HashSet::new(), Timestamp::now() - FRESH);
        let stands = |capture: &Capture<End>| {
            capture.body.is_paused || capture.date >= since && capture.is_good()
        };
        if path.exists() && fs::metadata(path)?.len() > 0 {
            let extent = answered(path, stands, &mut recorded, damaged)?;
            if extent.is_gzip != is_gzip(path) {
                return Err(refusal(
                    "its name and its compression disagree, so records cannot be added",
                ));
            }
        }
        let partial_path = path.with_added_extension("partial");
        let opened = File::options()
            .create(true)
            .truncate(false)
            .read(true)
            .write(true)
            .open(&partial_path);
        let mut partial = opened.map_err(naming(path, "write"))?;
        partial
            .try_lock()
            .map_err(|_| refusal("another fetch is writing it"))?;
        // A kill can leave half a record at the end. That origin is asked again.
        let whole_bytes = match answered(
            &partial_path,
            |capture| capture.body.is_reached,
            &mut recorded,
            drop,
        ) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => 0,
            extent => extent?.whole_bytes,
        };
        partial.set_len(whole_bytes)?;
        partial.seek(SeekFrom::End(0))?;
        Ok(Self {
            path: path.to_owned(),
            partial_path,
            partial,
            recorded,
        })
    }

    /// Whether the origin was asked by the interrupted run, answered a finished one within the last 24 hours, or
    /// asked for a pause that is not over.
    pub fn has(&self, origin: &str) -> bool {
        self.recorded.contains(origin)
    }

    /// Asks each origin, and completes the file. The gate should have [`limit_robots_txt_requests`](doorsign_gate::GateBuilder::limit_robots_txt_requests) set.
    pub async fn run(
        mut self,
        gate: &Gate,
        origins: &[String],
        mut tell: impl FnMut(&Robots, Fetched),
    ) -> io::Result<()> {
        let cannot_write = naming(&self.partial_path, "write");
        self.partial
            .write_all(&warc::description(gate.user_agent())?)
            .map_err(&cannot_write)?;
        let urls = origins
            .iter()
            .filter_map(|origin| parse_url(&format!("{origin}/robots.txt")).ok());
        let ask = |url| async move { gate.robots_at(&url).await };
        let mut answers = stream::iter(urls)
            .map(ask)
            .buffer_unordered(WAITING_ORIGINS);
        while let Some(robots) = answers.next().await {
            if !robots.has_failed_locally() {
                self.partial
                    .write_all(&warc::records_of(&robots)?)
                    .map_err(&cannot_write)?;
            }
            let fetched = match robots.outcome {
                RobotsOutcome::File(_) => Fetched::File,
                RobotsOutcome::PrivateAddress => Fetched::Private,
                _ if robots.has_failed_locally() => Fetched::NotAsked,
                _ if robots.failure().is_some() => Fetched::Unreachable,
                _ => Fetched::NoFile,
            };
            tell(&robots, fetched);
        }
        self.finish()
    }

    fn finish(mut self) -> io::Result<()> {
        let mut whole = AtomicFile::create(&self.path)?;
        if self.path.exists() {
            io::copy(&mut File::open(&self.path)?, &mut whole)?;
        }
        self.partial.rewind()?;
        match is_gzip(&self.path) {
            true => io::copy(&mut self.partial, &mut whole)?,
            false => io::copy(
                &mut flate2::read::MultiGzDecoder::new(&self.partial),
                &mut whole,
            )?,
        };
        whole.commit()?;
        fs::remove_file(&self.partial_path)
    }
}

fn is_gzip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Where a capture's redirects lead.
#[derive(Clone, Copy)]
struct End {
    is_reached: bool,
    is_paused: bool,
}

/// Adds the origins of the captures that count.
fn answered(
    path: &Path,
    counts: impl Fn(&Capture<End>) -> bool,
    origins: &mut HashSet<String>,
    damaged: impl FnMut(String),
) -> io::Result<Extent> {
    let mut records = Vec::new();
    let keep = |record: warc::Record<&[u8]>, pause: Option<Duration>| {
        let is_paused = pause.is_some_and(|pause| {
            record
                .date
                .checked_add(pause)
                .is_ok_and(|end| end > Timestamp::now())
        });
        let end = End {
            is_reached: record.location.is_none(),
            is_paused,
        };
        records.push(record.map(|_| end));
    };
    let extent = warc::read_with_pauses(path, None, keep, damaged)?;
    origins.extend(
        Archive::new(records)
            .captures()
            .filter(counts)
            .map(|capture| capture.origin),
    );
    Ok(extent)
}
