//! Sends a generated file to standard output or to its path.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use doorsign_lint::Written;

/// Prints the file's remarks as warnings, and writes it to `path`. No path, or `-`, means standard output.
pub fn deliver(written: &Written, path: Option<&Path>) -> io::Result<()> {
    for remark in &written.remarks {
        super::warning(remark);
    }
    match path {
        Some(path) if path != Path::new("-") => {
            doorsign_files::write_atomically(path, &written.body)?;
            super::note(format_args!("wrote {}", path.display()));
            Ok(())
        }
        _ => print(&written.body),
    }
}

pub fn print(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout();
    out.write_all(bytes)?;
    out.flush()
}

/// Fails if `out` is one of the inputs, under any of its names.
pub fn refuse_overwriting<'a>(
    out: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    // A file that does not exist yet has no canonical path, and is no input.
    let Some(Ok(out)) = out.map(Path::canonicalize) else {
        return Ok(());
    };
    for input in inputs {
        if input.canonicalize().is_ok_and(|input| input == out) {
            bail!(
                "--out would overwrite {}, which is one of the inputs; give another file",
                input.display()
            );
        }
    }
    Ok(())
}
