//! The crawl database: one SQLite file.

mod recall;
mod rows;
mod writer;

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use doorsign::Agent;
use doorsign_files::naming;
use doorsign_gate::Url;
pub(crate) use recall::Memory;
pub(crate) use rows::{Content, PageRow, Signs, Write, outer_directives};
use rusqlite::{Connection, ErrorCode, OpenFlags};
pub(crate) use writer::write_all;

use crate::CrawlError;

/// "DSGN", in SQLite's header.
const APPLICATION_ID: i32 = 0x4453_474E;
const VERSION: i32 = 1;

#[derive(Debug)]
pub(crate) struct Store {
    pub connection: Connection,
    /// Dropped after the connection.
    #[expect(dead_code, reason = "held for its drop")]
    lock: Option<Lock>,
}

/// Keeps a second crawl out. The system releases it however the process ends.
#[derive(Debug)]
struct Lock(
    PathBuf,
    #[expect(dead_code, reason = "held for its lock")] File,
);

impl Lock {
    fn take(database: &Path) -> Result<Self, CrawlError> {
        let path = beside(database, "-lock");
        let file = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .map_err(naming(database, "write"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CrawlError::Refused(format!(
                "another crawl is writing to {}",
                database.display()
            )));
        }
        Ok(Self(path, file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn connect(path: &Path, mode: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, mode | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::from_secs(600))?;
    Ok(connection)
}

/// Asks SQLite, because closing the file in any other way would drop this process's locks on it.
fn is_ours(path: &Path) -> Result<bool, CrawlError> {
    let whole = path.canonicalize().map_err(naming(path, "read"))?;
    let Some(address) = Url::from_file_path(&whole).ok().filter(|_| whole.is_file()) else {
        return Ok(false);
    };
    let id_as = |mode: &str| {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        connect(format!("{address}?{mode}").as_ref(), flags)?.pragma_query_value(
            None,
            "application_id",
            |row| row.get::<_, i32>(0),
        )
    };
    // The first way leaves nothing beside another program's file, but cannot read one that is in mid-checkpoint.
    match id_as("immutable=1").or_else(|_| id_as("mode=ro")) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => Ok(false),
        id => Ok(id? == APPLICATION_ID),
    }
}

impl Store {
    /// A database that must exist.
    pub fn open(path: &Path) -> Result<Self, CrawlError> {
        if !is_ours(path)? {
            return Err(CrawlError::Refused(format!(
                "{} is not a doorsign crawl database, and is left as it is",
                path.display()
            )));
        }
        let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let version: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version > VERSION {
            return Err(CrawlError::Refused(format!(
                "{} has format version {version}; a newer doorsign is needed to open it",
                path.display()
            )));
        }
        connection.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -16384",
        )?;
        Ok(Self {
            connection,
            lock: None,
        })
    }

    /// Opens or creates the database, for one crawl at a time.
    pub fn for_crawl(path: &Path, agent: &Agent) -> Result<Self, CrawlError> {
        let lock = Lock::take(path)?;
        if std::fs::metadata(path).map_or_else(
            |error| error.kind() == ErrorKind::NotFound,
            |file| file.len() == 0,
        ) {
            // SQLite would replay a deleted database's log into the new one.
            ["-wal", "-shm"]
                .iter()
                .for_each(|suffix| drop(std::fs::remove_file(beside(path, suffix))));
            // Made whole and then put in place, so that a kill cannot leave a file that is neither empty nor ours.
            let image = Self::in_memory(agent)?
                .connection
                .serialize("main")?
                .to_vec();
            doorsign_files::write_atomically(path, &image)?;
        }
        let store = Self {
            lock: Some(lock),
            ..Self::open(path)?
        };
        let stored: String = store
            .connection
            .query_row("SELECT agent FROM crawl", [], |row| row.get(0))?;
        if !stored.eq_ignore_ascii_case(agent.name()) {
            return Err(CrawlError::Refused(format!(
                "{} holds a crawl made as {stored}; crawl as that robot, or into another file",
                path.display()
            )));
        }
        store
            .connection
            .execute_batch("PRAGMA journal_mode = WAL")?;
        Ok(store)
    }

    pub fn in_memory(agent: &Agent) -> Result<Self, CrawlError> {
        let connection = Connection::open_in_memory()?;
        connection.execute_batch(&format!(
            "PRAGMA page_size = 16384; PRAGMA foreign_keys = OFF; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}"
        ))?;
        connection.execute_batch(include_str!("schema.sql"))?;
        connection.execute("INSERT INTO crawl (agent) VALUES (?)", [agent.name()])?;
        Ok(Self {
            connection,
            lock: None,
        })
    }
}
