#![no_main]

use doorsign_bulk::{Filter, Judge, Question};
use doorsign_files::table::Table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = doorsign_fuzz::file_of(bytes);
    let judge = Judge::new(Question::new(Vec::new(), Vec::new()), []);
    let tally = |annotate| {
        let filter = Filter {
            judge: &judge,
            keep_unknown: true,
            annotate,
        };
        filter
            .run(
                Table::of_urls(file.path(), None).ok()?,
                &mut std::io::sink(),
                drop,
                |_, _| (),
            )
            .ok()
    };
    assert_eq!(tally(true), tally(false));
});
