//! `doorsign audit`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use doorsign::Agent;
use doorsign_crawl::audit::{Audit, AuditCrawl, Finding, checks};
use doorsign_lint::{Options, Severity};

use crate::options::{CrawlOptions, one_agent};
use crate::output::{
    self, BOLD, DIM, FormatOption, Paint, Progress, Rows, Safe, count, severity_style,
};
use crate::{Outcome, html};

/// Text shows this many findings of one code.
const SHOWN: usize = 3;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  doorsign audit public --html audit.html\n  doorsign audit https://example.com/ --max-pages 2000"
)]
pub struct Arguments {
    /// A site, a built site's folder, or a file that `crawl --db` wrote
    #[arg(value_name = "URL|FOLDER|DB", required_unless_present = "explain")]
    site: Option<String>,
    /// Whose rules to judge. The crawl itself never poses as this robot
    #[arg(long, short, value_name = "ROBOT", default_value = "Googlebot", value_parser = one_agent)]
    agent: String,
    /// Also write a report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Turn these checks and lints off
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Print what a check means; `all` prints every one
    #[arg(long, value_name = "CODE", conflicts_with = "site")]
    explain: Option<String>,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    crawling: CrawlOptions,
}

fn find(code: &str) -> Result<&'static doorsign_lint::Lint> {
    checks()
        .find(|check| check.code == code)
        .map_or_else(|| Options::find(code).map_err(anyhow::Error::msg), Ok)
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let Some(site) = &arguments.site else {
        return explain(arguments.explain.as_deref().unwrap_or_default());
    };
    let ignored = arguments
        .ignore
        .iter()
        .map(|code| Ok(find(code)?.code))
        .collect::<Result<Vec<_>>>()?;
    ensure!(
        arguments.html.is_none() || arguments.html != arguments.crawling.options().database,
        "--html and --db name the same file"
    );
    let page = arguments.html.as_deref().map(html::create).transpose()?;
    let judge = Agent::new(&arguments.agent);
    let mut audit = if Path::new(site).is_file() {
        Audit::of_database(Path::new(site), &judge)?
    } else {
        let (source, seeds) = arguments
            .crawling
            .source(std::slice::from_ref(site), None)?;
        let crawl = AuditCrawl::start(source, seeds, arguments.crawling.options(), &judge)?;
        let _progress = Progress::of_crawl(crawl.control());
        crawl.finish(&judge, output::note)?
    };
    audit
        .findings
        .retain(|finding| !ignored.contains(&finding.code));
    if let Some(cause) = &audit.incomplete {
        output::warning(format_args!(
            "the audit is cut short, and claims no orphans: {cause}"
        ));
    }
    page.map(|page| html::write(page, html::AUDIT, &audit))
        .transpose()?;
    let mut rows = Rows::new(
        arguments.output.format,
        &["code", "severity", "url", "message", "help", "line"],
    )?;
    if rows.is_text() {
        text(&mut rows.out, &audit)?;
    } else {
        for Finding {
            code,
            severity,
            url,
            message,
            help,
            line,
            ..
        } in &audit.findings
        {
            rows.write(&[code, severity, url, message, help, line])?;
        }
    }
    rows.finish()?;
    let [indexable, noindex, ..] = audit.sections.counts;
    let found = audit
        .findings
        .iter()
        .any(|finding| finding.severity != Severity::Note);
    ensure!(
        found || indexable + noindex > 0,
        "no page of {site} that {judge} may fetch could be read, so nothing was audited"
    );
    Ok(Outcome::found_if(found))
}

fn explain(code: &str) -> Result<Outcome> {
    let all = || {
        checks()
            .map(|check| check.page())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let heading = "# Audit checks\n\n`doorsign audit --explain all` prints this page. An audit also reports every [lint](lints.md).\n\n";
    output::print(
        if code == "all" {
            heading.to_owned() + &all()
        } else {
            find(code)?.page()
        }
        .as_bytes(),
    )?;
    Ok(Outcome::Fine)
}

fn text(out: &mut impl Write, audit: &Audit) -> io::Result<()> {
    let origin = &audit.site[..audit
        .site
        .match_indices('/')
        .nth(2)
        .map_or(0, |(slash, _)| slash)];
    let short = |text: &str| Safe(text.replace(&format!("{origin}/"), "/"));
    for group in audit
        .findings
        .chunk_by(|one, next| (one.severity, one.code) == (next.severity, next.code))
    {
        let first = &group[0];
        writeln!(
            out,
            "{}: {}",
            Paint(
                severity_style(first.severity),
                format!("{}[{}]", first.severity.name(), first.code)
            ),
            Safe(&first.help)
        )?;
        for finding in group.iter().take(SHOWN) {
            let line = finding
                .line
                .map_or(String::new(), |line| format!(":{line}"));
            writeln!(
                out,
                "  {}{line}  {}",
                Paint(BOLD, short(&finding.url)),
                Paint(DIM, short(&finding.message))
            )?;
        }
        if group.len() > SHOWN {
            writeln!(
                out,
                "  and {} more; --format csv lists all",
                group.len() - SHOWN
            )?;
        }
    }
    let of = |severity: Severity| {
        count(
            audit
                .findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count(),
            severity.name(),
        )
    };
    let [indexable, noindex, blocked, ..] = audit.sections.counts;
    let findings = [Severity::Error, Severity::Warning, Severity::Note]
        .map(of)
        .join(", ");
    writeln!(
        out,
        "{} for {}: {indexable} indexable, {noindex} noindex, {blocked} blocked; {findings}",
        Safe(origin),
        Safe(&audit.agent)
    )
}
