//! Self-contained pages. Data reaches them as JSON only, and their scripts set it as text, never as markup.

use std::io::{self, Write};
use std::path::Path;

use doorsign_files::AtomicFile;
use serde::Serialize;

/// The parts that differ from one page to another.
pub struct Template {
    title: &'static str,
    body: &'static str,
    script: &'static str,
}

pub const AUDIT: Template = Template {
    title: "Site audit",
    body: include_str!("audit.html"),
    script: include_str!("audit.js"),
};
pub const LOGS: Template = Template {
    title: "Robots in the log",
    body: include_str!("logs.html"),
    script: include_str!("logs.js"),
};
pub const TESTER: Template = Template {
    title: "robots.txt tester",
    body: include_str!("tester.html"),
    script: include_str!("tester.js"),
};

pub fn render(template: Template, data: &impl Serialize) -> io::Result<String> {
    let Template {
        title,
        body,
        script,
    } = template;
    // With no `<` in it, the data cannot end its own element.
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    let style = include_str!("style.css");
    let elements = include_str!("elements.js");
    Ok(format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; img-src data:">
<link rel="icon" href="data:,"><title>{title} · doorsign</title><style>{style}</style></head>
<body>{body}<script type="application/json" id="data">{data}</script><script type="module">{elements}{script}</script></body></html>
"#
    ))
}

/// Opens the file for a report. Call it before the work, so that a path which cannot be written wastes no crawl.
pub fn create(path: &Path) -> anyhow::Result<AtomicFile> {
    anyhow::ensure!(
        may_overwrite(path)?,
        "--html would overwrite {}, which is not a page; give another file",
        path.display()
    );
    Ok(AtomicFile::create(path)?)
}

/// If the user forgets the file name, `--html` takes the first input for it, and that must not be lost.
fn may_overwrite(path: &Path) -> io::Result<bool> {
    const SNIFFED_BYTES: usize = 64;
    let extension = path.extension().unwrap_or_default();
    if !path.is_file() || extension == "html" || extension == "htm" {
        return Ok(true);
    }
    let start = doorsign_files::read_raw_limited(path, SNIFFED_BYTES)?.to_ascii_lowercase();
    Ok(start.is_empty() || start.trim_ascii_start().starts_with(b"<!doctype html"))
}

/// Writes a report into the file that [`create`] gave.
pub fn write(mut file: AtomicFile, template: Template, data: &impl Serialize) -> io::Result<()> {
    file.write_all(render(template, data)?.as_bytes())?;
    file.commit()
}
