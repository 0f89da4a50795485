//! Self-contained pages. Data reaches them as JSON only, and their scripts set it as text, never as markup.

use std::io::{self, Write};
use std::path::Path;

use doorsign_files::AtomicFile;
use serde::Serialize;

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

pub fn render(
    Template {
        title,
        body,
        script,
    }: Template,
    data: &impl Serialize,
) -> io::Result<String> {
    // With no `<` in it, the data cannot end its own element.
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    let (style, elements) = (include_str!("style.css"), include_str!("elements.js"));
    Ok(format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; img-src data:">
<link rel="icon" href="data:,"><title>{title} · doorsign</title><style>{style}</style></head>
<body>{body}<script type="application/json" id="data">{data}</script><script type="module">{elements}{script}</script></body></html>
"#
    ))
}

/// Made before the work, so that a report which cannot be written costs no crawl to find that out.
pub fn create(path: &Path) -> anyhow::Result<AtomicFile> {
    // With its file name forgotten, `--html` takes the first input.
    let start = if path.is_file() {
        doorsign_files::read_raw_limited(path, 64)?
    } else {
        Vec::new()
    };
    anyhow::ensure!(
        start.is_empty()
            || start
                .to_ascii_lowercase()
                .trim_ascii_start()
                .starts_with(b"<!doctype html")
            || path
                .extension()
                .is_some_and(|extension| extension == "html" || extension == "htm"),
        "--html would overwrite {}, which is not a page; give another file",
        path.display()
    );
    Ok(AtomicFile::create(path)?)
}

pub fn write(mut file: AtomicFile, template: Template, data: &impl Serialize) -> io::Result<()> {
    file.write_all(render(template, data)?.as_bytes())?;
    file.commit()
}
