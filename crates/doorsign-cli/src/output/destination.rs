//! A written file, to standard output or to its path.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
    io::stdout()
        .write_all(bytes)
        .and_then(|()| io::stdout().flush())
}

pub fn refuse_overwriting<'a>(
    out: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let Some(out) = out.and_then(|out| out.canonicalize().ok()) else {
        return Ok(());
    };
    match inputs
        .into_iter()
        .find(|input| input.canonicalize().is_ok_and(|input| input == out))
    {
        Some(input) => anyhow::bail!(
            "--out would overwrite {}, which is one of the inputs; give another file",
            input.display()
        ),
        None => Ok(()),
    }
}
