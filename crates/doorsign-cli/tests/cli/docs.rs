//! Runs every `console` block of the docs, in a copy of `examples`, and compares what it prints.

use std::fs;
use std::path::Path;

use crate::run::{Folder, repository};

fn copy(from: &Path, name: &str, folder: &Folder) {
    if from.is_file() {
        return folder.write(name, fs::read(from).unwrap());
    }
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(
            &entry.path(),
            &format!("{name}/{}", entry.file_name().display()),
            folder,
        );
    }
}

/// A command of a `console` block, with the output that the page shows for it.
struct Example<'a> {
    line: &'a str,
    shown: &'a str,
}

fn examples_in(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for after_fence in page.split("```console").skip(1) {
        let (block, _) = after_fence.split_once("```").unwrap();
        for example in block.split("\n$ ").skip(1) {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            examples.push(Example { line, shown });
        }
    }
    examples
}

fn check_example(example: &Example, folder: &Folder, page: &Path) {
    let line = example.line;
    let arguments = line
        .strip_prefix("doorsign ")
        .or(line.strip_prefix("cargo run -q --release -- "))
        .unwrap();
    let run = folder.run(arguments);
    assert!(run.status < 2, "{line}: {}", run.err);

    let printed = run.out + &run.err;
    // `...` stands for lines that the page leaves out.
    let is_as_shown = match example.shown.split_once("\n...") {
        Some((start, _)) => printed.starts_with(start.trim_end()),
        None => printed.trim_end() == example.shown.trim_end(),
    };
    assert!(
        is_as_shown,
        "{}: {line} printed:\n{printed}",
        page.display()
    );
}

#[test]
fn console_blocks_print_what_they_show() {
    let mut pages = vec![repository().join("README.md")];
    for entry in fs::read_dir(repository().join("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension() == Some("md".as_ref()) {
            pages.push(path);
        }
    }

    let mut commands = 0;
    for page in pages {
        let folder = Folder::with(&[]);
        copy(&repository().join("examples"), "examples", &folder);
        for example in examples_in(&fs::read_to_string(&page).unwrap()) {
            check_example(&example, &folder, &page);
            commands += 1;
        }
    }
    assert!(commands > 0);
}
