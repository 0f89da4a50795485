//! The `doorsign` command: arguments in; text, JSON and reports out. It judges nothing itself.

mod audit;
mod bots;
mod check;
mod crawl;
mod diff;
mod fetch;
mod filter;
mod generate;
mod html;
mod lint;
mod logs;
mod manual;
mod merge;
mod options;
mod output;
mod page;
mod robots_source;
mod search;
mod serve;
mod sitemap;
mod usage;

use std::ffi::OsString;
use std::io;

use clap::{Parser, Subcommand};

/// Reads the signs that sites put up for robots, and says what they mean.
#[derive(Parser)]
#[command(name = "doorsign", version, max_term_width = 110)]
#[command(
    after_help = "Example:\n  doorsign check /admin/ --robots robots.txt --agent Googlebot\n\n\
    Exit status: 0 fine; 1 something was denied, found or differs; 2 could not run;\n141 the reader of a verdict left before the end."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say whether a robot may fetch a URL, and why
    Check(check::Arguments),
    /// Say whether a page may be indexed, followed and used, and why
    Page(page::Arguments),
    /// List a sitemap's URLs, or write a sitemap
    #[command(subcommand)]
    Sitemap(sitemap::Command),
    /// Find what a robots.txt or a sitemap gets wrong, and mend it
    Lint(lint::Arguments),
    /// Prove that two robots.txt files mean the same, or show URLs on which they differ
    Diff(diff::Arguments),
    /// Write a robots.txt from flags or a policy file
    Generate(generate::Arguments),
    /// Combine the robots.txt files of many authors' folders into one
    Merge(merge::Arguments),
    /// Crawl sites politely, obeying every sign
    Crawl(crawl::Arguments),
    /// Search a stored crawl
    Search(search::Arguments),
    /// Find where a site's signs contradict one another
    Audit(audit::Arguments),
    /// Try a draft robots.txt in the browser
    Serve(serve::Arguments),
    /// See which robots visit, who breaks the rules, and who is not what it claims
    Logs(logs::Arguments),
    /// List known robots, name one from its header, or show whom a site admits
    Bots(bots::Arguments),
    /// Record the robots.txt of every site in a list of URLs, as a WARC file
    Fetch(fetch::Arguments),
    /// Keep the rows of a data set that recorded robots.txt files allow
    Filter(filter::Arguments),
    /// Print a script that completes commands and options in your shell
    Completions(manual::Completions),
    /// Write the manual pages
    Man(manual::Man),
}

/// What a shell reports of a program that SIGPIPE ended.
const CLOSED_PIPE: u8 = 141;

/// How a command ended. The worst outcome is the exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    #[default]
    Fine,
    Found,
    /// Some of the input could not be used. A message has said so.
    Incomplete,
}

impl Outcome {
    fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Fine }
    }
}

/// Runs a command line, whose first word is the program's name, and gives the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(message) => {
            let _ = message.print();
            return message.exit_code() as u8;
        }
    };
    // If their reader leaves early, these must not exit as if all had been found fine.
    let judges = matches!(
        arguments.command,
        Command::Check(_)
            | Command::Page(_)
            | Command::Lint(_)
            | Command::Diff(_)
            | Command::Audit(_)
    );
    let result = match arguments.command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Lint(arguments) => lint::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::Crawl(arguments) => crawl::run(&arguments),
        Command::Search(arguments) => search::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Logs(arguments) => logs::run(&arguments),
        Command::Bots(arguments) => bots::run(&arguments),
        Command::Fetch(arguments) => fetch::run(&arguments),
        Command::Filter(arguments) => filter::run(&arguments),
        Command::Completions(arguments) => manual::completions(&arguments),
        Command::Man(arguments) => manual::man(&arguments),
        Command::Page(arguments) => page::run(&arguments),
        Command::Sitemap(command) => sitemap::run(&command),
    };
    match result {
        Ok(outcome) => outcome as u8,
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            if judges {
                CLOSED_PIPE
            } else {
                0
            }
        }
        Err(error) => {
            output::error(format_args!("{error:#}"));
            Outcome::Incomplete as u8
        }
    }
}
