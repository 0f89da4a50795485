#![no_main]

use doorsign_bulk::{Filter, Judge, Question};
use doorsign_files::table::Table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = doorsign_fuzz::file_of(bytes);
    let judge = Judge::new(Question::new(Vec::new(), Vec::new()), []);
    let tally = |annotate| {
        let table = Table::of_urls(file.path(), None).ok()?;
        let filter = Filter::new(&judge)
            .with_unknown_kept(true)
            .with_annotation(annotate);
        filter.run(table, &mut std::io::sink(), drop).ok()
    };
    assert_eq!(tally(true), tally(false));
});
