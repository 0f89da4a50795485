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

#[test]
fn console_blocks_print_what_they_show() {
    let pages = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages
        .chain([repository().join("README.md")])
        .filter(|page| page.extension() == Some("md".as_ref()))
    {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), Folder::with(&[]));
        copy(&repository().join("examples"), "examples", &folder);
        for block in text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
                let arguments = line
                    .strip_prefix("doorsign ")
                    .or(line.strip_prefix("cargo run -q --release -- "))
                    .unwrap();
                let run = folder.run(arguments);
                assert!(run.status < 2, "{line}: {}", run.err);
                // `...` stands for lines that the page leaves out.
                let (printed, start) = (
                    run.out + &run.err,
                    shown.split("\n...").next().unwrap().trim_end(),
                );
                let compared = if shown.contains("\n...") {
                    printed.get(..start.len()).unwrap_or(&printed)
                } else {
                    printed.trim_end()
                };
                assert!(
                    compared == start,
                    "{}: {line} printed:\n{printed}",
                    page.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 0);
}
