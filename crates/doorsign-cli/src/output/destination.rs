//! A written file, to standard output or to its path.

use std::io::{self, Write};
use std::path::Path;

use doorsign_lint::Written;

pub fn deliver(written: &Written, path: Option<&Path>) -> io::Result<()> {
    written.remarks.iter().for_each(super::warning);
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => doorsign_files::write_atomically(path, &written.body)
            .map(|()| super::note(format_args!("wrote {}", path.display()))),
        None => print(&written.body),
    }
}

pub fn print(bytes: &[u8]) -> io::Result<()> {
    io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
}
