//! Opening, writing and locating files.

use std::fs;
use std::io;

use doorsign_files::{
    FileError, InputError, Located, NotRobotsTxt, SiteFolder, check_robots_txt, read_limited,
    read_text, write_as_named,
};

#[test]
fn what_is_written_compressed_is_read_back_whatever_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let text = "https://a.test/\n".repeat(1000);
    for name in ["urls.gz", "urls.ZST"] {
        let path = folder.path().join(name);
        write_as_named(&path, |out| out.write_all(text.as_bytes())).unwrap();
        assert!(fs::metadata(&path).unwrap().len() < 1000);

        let renamed = folder.path().join("urls");
        fs::rename(&path, &renamed).unwrap();
        assert_eq!(read_text(&renamed).unwrap(), text);
        assert_eq!(read_limited(&renamed, 4).unwrap(), b"https");
    }
}

#[test]
fn an_error_names_the_file_and_keeps_its_kind_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes");
    let missing = read_text(&path).unwrap_err();
    assert_eq!(missing.kind(), io::ErrorKind::NotFound);
    assert!(
        missing
            .to_string()
            .starts_with(&format!("cannot read {}: ", path.display()))
    );

    fs::write(&path, b"fine\ncaf\xE9\n").unwrap();
    let error: FileError = read_text(&path).unwrap_err().downcast().unwrap();
    let cause: InputError = error.cause.downcast().unwrap();
    assert_eq!(cause, InputError::NotUtf8 { line: 2 });
}

#[test]
fn only_text_passes_for_a_robots_txt() {
    assert_eq!(check_robots_txt(b"User-agent: *\n\0\0\0\0\0\0"), Ok(()));
    assert_eq!(check_robots_txt(b"<html><svg></svg>"), Ok(()));
    assert_eq!(check_robots_txt(b"WARC/1.1\r\n"), Err(NotRobotsTxt::Warc));
    assert_eq!(
        check_robots_txt(b"U\0s\0e\0r\0-\0a"),
        Err(NotRobotsTxt::Binary)
    );
    assert_eq!(
        check_robots_txt(b"<?xml version='1.0'?><svg/>"),
        Err(NotRobotsTxt::OtherFormat("svg"))
    );
}

#[test]
fn a_folder_is_served_as_a_static_server_would() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap().join("site");
    fs::create_dir_all(root.join("blog")).unwrap();
    for name in [
        "a b.html",
        "blog/index.html",
        "blog/index.htm",
        ".hidden",
        "../outside.html",
    ] {
        fs::write(root.join(name), "").unwrap();
    }
    let site = SiteFolder::open(&root).unwrap();
    assert_eq!(site.locate("a%20b"), Located::File(root.join("a b.html")));
    assert_eq!(
        site.locate("blog/"),
        Located::File(root.join("blog/index.html"))
    );
    assert_eq!(site.locate("blog"), Located::NeedsSlash);
    assert_eq!(site.locate("../outside.html"), Located::Missing);

    let files = site.files(|_| true).unwrap();
    let url_paths: Vec<&str> = files
        .iter()
        .map(|(url_path, _)| url_path.as_str())
        .collect();
    assert_eq!(url_paths, ["a%20b.html", "blog/"]);
}
