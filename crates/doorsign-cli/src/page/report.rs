//! Prints what one robot may do with a page.

use std::fmt::Display;
use std::io::{self, Write};

use doorsign::Agent;
use doorsign::assess::{Assessment, PageReport};
use doorsign::page::{Directive, Page, Permission, Permissions};
use doorsign::usage::{Usage, Use};

use crate::output::{BAD, BOLD, DIM, GOOD, Paint, Safe, Stdout, WARN, count};

const LABEL_WIDTH: usize = 13;
const ANSWER_WIDTH: usize = 10;

pub struct TextReport<'a> {
    pub robot: &'a Agent,
    pub assessment: &'a Assessment,
    pub report: &'a PageReport,
    /// `None` if the page was not fetched.
    pub page: Option<&'a Page>,
    /// Whether the links that may be followed are listed as well as counted.
    pub lists_links: bool,
}

impl TextReport<'_> {
    /// Prints the questions that have a yes or a no first, and the details after them.
    pub fn print(&self, out: &mut Stdout) -> io::Result<()> {
        let robot = match self.robot.name() {
            "*" => "a robot that the site does not name",
            name => name,
        };
        let url = Paint(BOLD, Safe(&self.report.url));
        writeln!(out, "{url} for {}", Safe(robot))?;

        let assessment = self.assessment;
        if let Some(verdict) = &assessment.fetch {
            print_answer(out, "fetch", Some(verdict.allowed), &verdict.to_string())?;
        }
        if let Some(permissions) = &assessment.permissions {
            print_permissions(out, permissions)?;
        }
        print_uses(out, &assessment.usage)?;

        if let Some(permissions) = &assessment.permissions {
            print_other_directives(out, permissions)?;
        }
        for url in assessment.usage.licenses() {
            print_detail(out, "licence", url)?;
        }
        if let Some(url) = assessment.usage.tdm_policy() {
            print_detail(out, "TDM policy", url)?;
        }
        if let Some(page) = self.page {
            print_related_pages(out, page)?;
            self.print_links(out, page)?;
        }
        for note in &assessment.notes {
            writeln!(out, "  {:<LABEL_WIDTH$}{}", Paint(WARN, "note"), Safe(note))?;
        }
        Ok(())
    }

    fn print_links(&self, out: &mut Stdout, page: &Page) -> io::Result<()> {
        let followable = count(self.report.links.len(), "URL");
        let all = count(page.links().count(), "link");
        print_detail(out, "links", format!("{followable} to follow, from {all}"))?;
        if self.lists_links {
            for url in &self.report.links {
                print_detail(out, "", url)?;
            }
        }
        Ok(())
    }
}

fn print_permissions(out: &mut Stdout, permissions: &Permissions) -> io::Result<()> {
    for permission in Permission::ALL {
        let reasons: Vec<String> = permissions
            .reasons_against(permission)
            .map(Directive::to_string)
            .collect();
        let is_allowed = permissions.allows(permission);
        print_answer(
            out,
            permission.name(),
            Some(is_allowed),
            &reasons.join("; "),
        )?;
    }
    Ok(())
}

/// Prints the directives that have an effect, but withhold none of the main permissions.
fn print_other_directives(out: &mut Stdout, permissions: &Permissions) -> io::Result<()> {
    let already_shown: Vec<&Directive> = Permission::ALL
        .into_iter()
        .flat_map(|permission| permissions.reasons_against(permission))
        .collect();
    for directive in &permissions.reasons {
        if !already_shown.contains(&directive) {
            print_detail(out, "also", directive)?;
        }
    }
    Ok(())
}

fn print_uses(out: &mut Stdout, usage: &Usage) -> io::Result<()> {
    for kind in Use::ALL {
        match usage.deciding(kind) {
            Some(signal) => print_answer(out, kind.name(), Some(signal.allowed), &signal.source)?,
            None => print_answer(out, kind.name(), None, "")?,
        }
    }
    Ok(())
}

fn print_related_pages(out: &mut Stdout, page: &Page) -> io::Result<()> {
    for canonical in &page.canonicals {
        print_detail(out, "canonical", &canonical.url)?;
    }
    if let Some(refresh) = &page.refresh {
        let text = format!("{} after {} s", refresh.url, refresh.seconds);
        print_detail(out, "refresh", text)?;
    }
    for alternate in &page.alternates {
        let text = format!("{} {}", alternate.hreflang, alternate.url);
        print_detail(out, "hreflang", text)?;
    }
    Ok(())
}

fn print_answer(
    out: &mut Stdout,
    label: &str,
    is_allowed: Option<bool>,
    reason: &str,
) -> io::Result<()> {
    let answer = match is_allowed {
        Some(true) => Paint(GOOD, "yes"),
        Some(false) => Paint(BAD, "no"),
        None => Paint(DIM, "unstated"),
    };
    if reason.is_empty() {
        return writeln!(out, "  {label:<LABEL_WIDTH$}{answer}");
    }
    let reason = Paint(DIM, Safe(reason));
    writeln!(
        out,
        "  {label:<LABEL_WIDTH$}{answer:<ANSWER_WIDTH$}{reason}"
    )
}

fn print_detail(out: &mut Stdout, label: &str, text: impl Display) -> io::Result<()> {
    writeln!(out, "  {label:<LABEL_WIDTH$}{}", Safe(text))
}
