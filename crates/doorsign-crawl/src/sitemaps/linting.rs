//! Lints each file of a walk as it goes by.

use doorsign::Agent;
use doorsign::date::Timestamp;
use doorsign::sitemap::Item;
use doorsign_gate::header::CONTENT_TYPE;
use doorsign_gate::{Robots, Url};
use doorsign_lint::{Finding, Options, SitemapContext, SitemapLinter, lint_served};

use super::{SkipReason, Step};
use crate::Source;

/// The finding on how a robots.txt was served, if there is one.
pub fn lint_served_robots(robots: &Robots, options: &Options) -> Option<Finding> {
    let kind = robots.exchanges.last().map_or(Some("text/plain"), |last| {
        last.headers.get(CONTENT_TYPE)?.to_str().ok()
    });
    match &robots.status {
        Ok(status) => lint_served(Ok((*status, kind)), options),
        Err(error) => lint_served(Err(error.to_string()), options),
    }
}

/// Collects the findings on the files of a [`Walk`](super::Walk).
pub struct Linting {
    options: Options,
    open: Option<(Url, usize, SitemapLinter)>,
    done: Vec<(Url, Vec<Finding>)>,
}

impl Linting {
    /// Starts with no files.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            open: None,
            done: Vec::new(),
        }
    }

    /// Takes the walk's next step.
    pub async fn add(&mut self, step: Step, source: &Source) {
        match (step, &mut self.open) {
            (Step::Opened { url, scope, depth }, _) => {
                self.close();
                let mut context = SitemapContext::default();
                if scope.contains(url.as_str()) {
                    context.rules = Some(
                        source
                            .robots(&url)
                            .await
                            .file()
                            .rules(&Agent::new("Googlebot")),
                    );
                }
                (context.scope, context.now) = (Some((*scope).clone()), Some(Timestamp::now()));
                self.open = Some((url, depth, SitemapLinter::new(context)));
            }
            (Step::Skipped(_, SkipReason::Repeated), _) => {}
            (Step::Skipped(url, trouble), _) => {
                let mut linter = SitemapLinter::new(SitemapContext::default());
                linter.add_unreachable(&trouble.to_string());
                self.done.push((url, linter.finish(&self.options)));
            }
            (Step::Sitemap(entry), Some((_, depth, linter))) => {
                if std::mem::take(depth) > 0 {
                    linter.add_nesting();
                }
                linter.add(&Item::Sitemap(entry));
            }
            (Step::Url(entry), Some((.., linter))) => linter.add(&Item::Url(entry)),
            (Step::Fault(fault), Some((.., linter))) => linter.add(&Item::Fault(fault)),
            (_, None) => {}
        }
    }

    fn close(&mut self) {
        self.done.extend(
            self.open
                .take()
                .map(|(url, _, linter)| (url, linter.finish(&self.options))),
        );
    }

    /// Each file with its findings.
    pub fn finish(mut self) -> Vec<(Url, Vec<Finding>)> {
        self.close();
        self.done
    }
}
