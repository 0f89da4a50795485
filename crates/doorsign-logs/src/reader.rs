//! Cuts log files into blocks of lines that can be counted on any thread.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use doorsign::Progress;
use doorsign_files::table::{Block, Table};

use crate::formats::{Line, Parser, W3cFields, excerpt};
use crate::{LogError, Remark};

/// A file is refused if none of this many lines at its start can be parsed.
const LINES_TO_RECOGNISE: u64 = 1000;

/// Whole lines of one log, with all that is needed to parse them.
pub(crate) struct LogBlock {
    pub lines: Block,
    /// The file's position in the list of files.
    pub file: usize,
    /// The last `#Fields:` declaration before these lines.
    pub w3c_fields: Option<W3cFields>,
}

impl LogBlock {
    pub fn text(&self) -> Cow<'_, str> {
        // The strict check is much faster than the lossy conversion, and nearly every block passes it.
        match str::from_utf8(self.lines.bytes()) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => String::from_utf8_lossy(self.lines.bytes()),
        }
    }
}

/// Yields the blocks of several files, one file after another. An error is the last item.
pub(crate) struct LogReader<'a> {
    paths: &'a [PathBuf],
    next_file: usize,
    current: Option<LogFile>,
    progress: &'a Progress,
    /// The files that were cut short so far.
    pub remarks: Vec<Remark>,
}

impl<'a> LogReader<'a> {
    /// `progress` counts lines.
    pub fn new(paths: &'a [PathBuf], progress: &'a Progress) -> Self {
        Self {
            paths,
            next_file: 0,
            current: None,
            progress,
            remarks: Vec::new(),
        }
    }

    fn next_block(&mut self) -> Result<Option<LogBlock>, LogError> {
        while let Some(mut file) = self.take_current_file()? {
            match file.next_block() {
                Ok(Some(block)) => {
                    self.progress.advance(block.lines.line_count());
                    self.current = Some(file);
                    return Ok(Some(block));
                }
                Ok(None) => {}
                // A log that is copied while it is being compressed ends early, but its start is still good.
                Err(LogError::Io(error)) if file.is_recognised => {
                    self.remarks.push(Remark::FileCutShort(error));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// Takes the file that is being read, or else opens the next one.
    fn take_current_file(&mut self) -> Result<Option<LogFile>, LogError> {
        if let Some(file) = self.current.take() {
            return Ok(Some(file));
        }
        let Some(path) = self.paths.get(self.next_file) else {
            return Ok(None);
        };
        let file = LogFile::open(path, self.next_file)?;
        self.next_file += 1;
        Ok(Some(file))
    }
}

impl Iterator for LogReader<'_> {
    type Item = Result<LogBlock, LogError>;

    fn next(&mut self) -> Option<Self::Item> {
        let block = self.next_block();
        if block.is_err() {
            self.next_file = self.paths.len();
        }
        block.transpose()
    }
}

struct LogFile {
    table: Table,
    position: usize,
    w3c_fields: Option<W3cFields>,
    /// Whether any line so far was in a known format.
    is_recognised: bool,
    /// The start of the first line that could not be parsed, until the file is recognised.
    first_bad_line: Option<String>,
}

impl LogFile {
    fn open(path: &Path, position: usize) -> Result<Self, LogError> {
        tracing::debug!(?path, "reading a log");
        Ok(Self {
            table: Table::of_lines(path)?,
            position,
            w3c_fields: None,
            is_recognised: false,
            first_bad_line: None,
        })
    }

    fn next_block(&mut self) -> Result<Option<LogBlock>, LogError> {
        let Some(lines) = self.table.next_block()? else {
            self.refuse_unknown_format()?;
            return Ok(None);
        };
        if lines.first_line() >= LINES_TO_RECOGNISE {
            self.refuse_unknown_format()?;
        }
        let block = LogBlock {
            lines,
            file: self.position,
            w3c_fields: self.w3c_fields,
        };
        if !self.is_recognised {
            self.look_for_known_format(&block);
        }
        // IIS declares its fields anew whenever it restarts, and the next block needs the latest declaration.
        if let Some(fields) = W3cFields::last_declared_in(block.lines.bytes()) {
            self.w3c_fields = Some(fields);
        }
        Ok(Some(block))
    }

    fn look_for_known_format(&mut self, block: &LogBlock) {
        let mut parser = Parser::default();
        parser.w3c_fields = block.w3c_fields;
        for line in block.text().split(['\n', '\r']).map(str::trim) {
            match parser.parse(line) {
                Line::Request(_) | Line::Message => {
                    self.is_recognised = true;
                    self.first_bad_line = None;
                    return;
                }
                Line::Bad if self.first_bad_line.is_none() => {
                    self.first_bad_line = Some(excerpt(line));
                }
                Line::Bad | Line::BlankOrComment => {}
            }
        }
    }

    /// Fails if the file has had bad lines and no good one. A file with neither is an empty log.
    fn refuse_unknown_format(&mut self) -> Result<(), LogError> {
        match self.first_bad_line.take() {
            Some(first_line) => Err(LogError::UnknownFormat {
                file: self.table.name().to_owned(),
                first_line,
            }),
            None => Ok(()),
        }
    }
}
