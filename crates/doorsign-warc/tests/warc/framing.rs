//! Finding the records of a file.

use std::error::Error;
use std::io;

use doorsign_testkit::gzip;
use doorsign_warc::{Damage, ReadErrorCause, RecordType};

use crate::{read, record, with_only_record};

/// The target URI of each record, or its damage.
fn uris(bytes: &[u8]) -> Vec<Result<String, Damage>> {
    let mut uris = Vec::new();
    read(bytes, |record| {
        uris.push(record.map(|record| record.target_uri().unwrap().to_owned()));
    })
    .unwrap();
    uris
}

fn intact(uri: &str) -> Result<String, Damage> {
    Ok(uri.to_owned())
}

fn plain(uri: &str) -> Vec<u8> {
    record(uri, "", "a block of some length")
}

#[test]
fn plain_and_compressed_files_give_the_same_records() {
    let uncompressed = [plain("a"), plain("b")].concat();
    let member_per_record = [gzip(plain("a")), gzip(plain("b"))].concat();
    let one_member = gzip(&uncompressed);
    let with_blank_lines = [plain("a"), b"\r\n\n".to_vec(), plain("b")].concat();
    for file in [
        uncompressed,
        member_per_record,
        one_member,
        with_blank_lines,
    ] {
        assert_eq!(uris(&file), [intact("a"), intact("b")]);
    }
}

#[test]
fn lines_may_end_in_a_bare_line_feed() {
    let file = b"WARC/1.1\nwarc-type:metadata\nwarc-target-uri: <a>\ncontent-length: 2\n\nhi\n\n";
    with_only_record(file, |record| {
        assert_eq!(record.record_type(), Some(RecordType::Metadata));
        assert_eq!(record.target_uri(), Some("a"));
        assert_eq!(record.block(), b"hi");
    });
}

#[test]
fn a_sloppy_field_costs_no_other() {
    for field in [
        "no colon\r\n",
        "Two Words: x\r\n",
        "Näme: x\r\n",
        "Folded: one\r\n two\r\n",
        "Control: \x01\x7F\r\n",
        "Nul: a\0b\r\n",
        "Return: a\rb\r\r\n",
    ] {
        let file = record("https://a.test/é b", field, "block");
        assert_eq!(uris(&file), [intact("https://a.test/é b")], "{field:?}");
    }
}

#[test]
fn a_record_cut_at_any_point_costs_no_other() {
    let middle = plain("b");
    for length in 1..middle.len() - "\r\n\r\n".len() {
        let file = [&plain("a"), &middle[..length], &plain("c")].concat();
        let found = uris(&file);
        assert_eq!(found.len(), 3, "{length}");
        assert_eq!(found[0], intact("a"), "{length}");
        assert!(found[1].is_err(), "{length}");
        assert_eq!(found[2], intact("c"), "{length}");
    }
}

#[test]
fn damage_is_named() {
    let cases: [(&[u8], Damage); 4] = [
        (b"rubbish", Damage::NoVersionLine),
        (b"WARC/1.0\r\nWARC-Ty", Damage::HeadCutShort),
        (b"WARC/1.0\r\n\r\n", Damage::NoContentLength),
        (
            b"WARC/1.0\r\nContent-Length: 1\r\n\r\ntoo long\r\n\r\n",
            Damage::WrongContentLength,
        ),
    ];
    for (damaged, damage) in cases {
        let file = [damaged, &plain("b")].concat();
        assert_eq!(uris(&file), [Err(damage), intact("b")]);
    }
}

#[test]
fn a_corrupt_member_is_reported_once_and_costs_no_other() {
    let mut middle = gzip(plain("b"));
    let checksum = middle.len() - 6;
    middle[checksum] ^= 1;
    let file = [gzip(plain("a")), middle, gzip(plain("c"))].concat();
    let expected = [intact("a"), Err(Damage::BadCompression), intact("c")];
    assert_eq!(uris(&file), expected);
}

#[test]
fn the_end_of_the_last_intact_member_is_found() {
    let first = gzip(plain("a"));
    let file = [&first, &gzip(plain("b"))[..30]].concat();
    let info = read(&file, |_| ()).unwrap();
    assert!(info.is_gzip);
    assert_eq!(info.intact_bytes, first.len() as u64);
}

#[test]
fn a_huge_block_is_cut_and_the_next_record_is_found() {
    let file = [record("a", "", vec![b'x'; 17 << 20]), plain("b")].concat();
    let mut lengths = Vec::new();
    read(&file, |record| lengths.push(record.unwrap().block().len())).unwrap();
    assert_eq!(lengths, [16 << 20, 22]);
}

#[test]
fn a_corrupt_file_that_was_compressed_whole_is_refused() {
    let mut file = gzip(plain("a").repeat(500));
    let checksum = file.len() - 6;
    file[checksum] ^= 1;
    let error = read(&file, |_| ()).unwrap_err();
    assert!(matches!(error.cause, ReadErrorCause::Corrupt));
}

#[test]
fn an_empty_file_is_valid_but_another_kind_of_file_is_not() {
    assert_eq!(uris(b""), []);
    let error = read(b"url,caption\n", |_| ()).unwrap_err();
    assert!(matches!(error.cause, ReadErrorCause::NotWarc));
}

#[test]
fn an_error_names_the_file_and_keeps_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let error = doorsign_warc::read(folder.path(), |_| ()).unwrap_err();
    assert!(matches!(error.cause, ReadErrorCause::NotAFile));

    let error = doorsign_warc::read(&folder.path().join("missing.warc"), |_| ()).unwrap_err();
    assert!(error.to_string().ends_with("missing.warc"));
    assert!(error.source().is_some());
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::NotFound);
}
