//! `doorsign sitemap`.

mod list;
mod write;

use anyhow::Result;

use crate::Outcome;

#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  doorsign sitemap list https://example.com/")]
pub enum Command {
    /// List the URLs of a sitemap, or of all a site's sitemaps
    List(list::Arguments),
    /// Write sitemaps from a list of URLs, a table or a built site's folder
    Write(write::Arguments),
}

pub fn run(command: &Command) -> Result<Outcome> {
    match command {
        Command::List(arguments) => list::run(arguments),
        Command::Write(arguments) => write::run(arguments),
    }
}
