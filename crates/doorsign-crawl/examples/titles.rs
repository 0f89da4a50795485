//! Prints the title of each page that may be indexed: `cargo run -p doorsign-crawl --example titles -- URL`.

use doorsign_crawl::{Crawl, Event, Options, Source, Visit};
use doorsign_gate::{Gate, parse_url};
use futures_util::TryStreamExt;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = std::env::args().nth(1);
    let seed = parse_url(&argument.ok_or("no URL was given; give the URL to start from")?)?;
    let gate = Gate::builder("TitleBot/1.0").trust(&seed).build()?;
    let mut options = Options::default();
    options.max_pages = Some(50);

    let mut crawl = Crawl::start(Source::Web(gate), vec![seed], options)?;
    while let Some(event) = crawl.try_next().await? {
        match event {
            Event::Visit(Visit {
                url,
                page: Some(page),
                permissions: Some(permissions),
                ..
            }) if permissions.index => {
                println!("{url} {:?}", page.title.unwrap_or_default());
            }
            Event::Note(note) => eprintln!("{note}"),
            _ => {}
        }
    }
    Ok(())
}
