//! Lists and tables, as people and spreadsheets save them.

use std::io;

use doorsign_files::FileError;
use doorsign_files::table::{Quoting, RowError, Table, TableError, push_cell, push_text_cell};
use tempfile::NamedTempFile;

fn file_with(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// Each row's URL, or "bad line N" for a malformed row. The error is the message for a table that is refused.
fn urls_in(table: io::Result<Table>) -> Result<Vec<String>, String> {
    let mut table = table.map_err(|error| error.to_string())?;
    let mut urls = Vec::new();
    let visited: io::Result<()> = table.for_each_row(|row| {
        match row.key() {
            Ok(url) => urls.push(url.into_owned()),
            Err(_) => urls.push(format!("bad line {}", row.line)),
        }
        Ok(())
    });
    visited.map_err(|error| error.to_string())?;
    Ok(urls)
}

fn read(bytes: impl AsRef<[u8]>, column: Option<&str>) -> Result<Vec<String>, String> {
    let file = file_with(bytes);
    urls_in(Table::of_urls(file.path(), column))
}

fn read_with_quoting(text: &str, quoting: Quoting) -> Result<Vec<String>, String> {
    let file = file_with(text);
    let table = Table::of_urls(file.path(), None).unwrap();
    urls_in(Ok(table.with_quoting(quoting)))
}

#[test]
fn every_form_gives_the_same_urls() {
    for text in [
        "https://a.test/x,y\n/é\n",
        "\u{feff}# ours\r\n\r\n https://a.test/x,y \r\n/é",
        "https://a.test/x,y\r/é\r",
        "\"https://a.test/x,y\"\n/é\n",
        "URL\nhttps://a.test/x,y\n/é\n",
        "Top pages,Clicks\n\"https://a.test/x,y\",3\n,\n/é,4\n",
        "sep=;\nid;Url\n1;https://a.test/x,y\n2;/é;\n",
        "Links,,\nSite:,https://a.test/,\n,,\nnote,Address,n\n\"two\nlines, \"\"quoted\"\"\",\"https://a.test/x,y\",1\n5\" disk,/é,2\n",
        "#\tpage_url\n1\thttps://a.test/x,y\n2\t/é\n",
        "Häufigste Seiten;Klicks\nhttps://a.test/x,y;3\n/é;4\n",
        "1\thttps://a.test/x,y\n2\t/é\n",
        "https://a.test/x,y\tcat\n/é\tdog\n",
        "{\"url\":\"https://a.test/x,y\",\"cut\":\"\\ud83d\"}\n{\"url\":\"/é\"}",
        "https://a.test/x,y  # 2026-01-01 weekly\n/é # brochure\n",
        "# exported\n{\"url\":\"https://a.test/x,y\"}\n# more\n{\"url\":\"/é\"}",
        "id; url\n1; \"https://a.test/x,y\"\n2; “/é”\n",
        "{\"n\":{\"url\":1},\"url\":\"https://a.test/x,y\"}\n{\"url\":\"/\\u00e9\"}\n",
    ] {
        let utf16: Vec<u8> = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            text.as_bytes(),
            &utf16,
            &zstd::encode_all(text.as_bytes(), 1).unwrap(),
        ] {
            assert_eq!(
                read(bytes, None).unwrap(),
                ["https://a.test/x,y", "/é"],
                "{text:?}"
            );
        }
    }
}

#[test]
fn a_bad_row_costs_only_itself() {
    let rows = read(
        b"url,n\n/a,b,1\n/caf\xE9,2\n/c,\xE9\n/d,\"open\n/e,5\n",
        None,
    )
    .unwrap();
    assert_eq!(rows, ["bad line 2", "bad line 3", "/c", "bad line 5", "/e"]);
    let two = read("https://a.test/a, https://a.test/b\n/c d\n", None).unwrap();
    assert_eq!(two, ["bad line 1", "/c d"]);
    let stray_quotes = read("url,n\n/a,\"hat\n/b,1\n/c,5\" nail\n", None).unwrap();
    assert_eq!(stray_quotes, ["bad line 2", "/b", "/c"]);
}

#[test]
fn doubt_is_an_error_that_names_its_cause() {
    assert!(
        read("from,to\n/a,/b\n", None)
            .unwrap_err()
            .contains("--column")
    );
    assert_eq!(read("from,to\n/a,/b\n", Some("To")).unwrap(), ["/b"]);
    assert!(
        read("from,to\n/a,/b\n", Some("target"))
            .unwrap_err()
            .contains("from,to")
    );
    assert!(
        read("url,URL\n/a,/b\n", None)
            .unwrap_err()
            .contains("two columns")
    );
    for text in [
        "id,image,kind\n1,/a,photo\n2,,link\n3,/b,photo\n",
        "id,image,kind\n1,/a,photo\n2,,link\n",
        "image,path\n/a,img/1.jpg\n",
    ] {
        assert!(read(text, None).unwrap_err().contains("--column"), "{text}");
    }
    for text in ["{\"url\":\"/a\",\"n\":NaN}\n", "[{\"url\":\"/a\"}]"] {
        assert!(
            read(text, None).unwrap_err().contains("one object a line"),
            "{text}"
        );
    }
    assert_eq!(
        read("url\n/a,1\n/b,2\n/c,3\n", None).unwrap(),
        ["/a,1", "/b,2", "/c,3"]
    );
    assert_eq!(
        read("/a,1\n/b,2\n/c,3\n", None).unwrap(),
        ["/a,1", "/b,2", "/c,3"]
    );
    assert!(read(b"BZh91AY", None).unwrap_err().contains("bzcat"));
    assert_eq!(
        read(
            "{\"meta\":{\"url\":\"/a\"}}\n{\"meta\":1}\n",
            Some("meta.url")
        )
        .unwrap(),
        ["/a", ""]
    );
    assert!(read(b"PK\x03\x04", None).unwrap_err().contains("workbook"));
}

#[test]
fn rows_survive_the_edges_of_blocks() {
    let rows: String = (0..40_000)
        .map(|row| format!("\"a\r\nb\",/{row}\r\n"))
        .collect();
    let found = read(format!("note,url\r\n{rows}x,y,z"), None).unwrap();
    assert!((0..40_000).all(|row| found[row] == format!("/{row}")));
    assert_eq!(found[40_000..], ["bad line 80002"]);
}

#[test]
fn stray_quotes_in_a_tab_separated_file_join_no_rows() {
    for text in [
        "url\tcaption\n/1\t\"Open all\n/2\tA door\n/3\tA gap of 2\"\n",
        "url\tcaption\r\n/1\t\"Open all\r\n\r\n/2\tA door\r\n/3\t\"never closed",
        "caption\turl\n\"Open all\t/1\nA door\t/2\nA gap of 2\"\t/3\n",
        "n\tcaption\turl\tsize\n1\t\"Open all\t/1\t4\n2\t\"A\" door\t/2\t5\n3\tA gap of 2\"\t/3\t6\n",
    ] {
        assert_eq!(
            read_with_quoting(text, Quoting::Detect).unwrap(),
            ["/1", "/2", "/3"],
            "{text:?}"
        );
        assert_eq!(
            read_with_quoting(text, Quoting::None).unwrap(),
            ["/1", "/2", "/3"],
            "{text:?}"
        );
    }
}

#[test]
fn stray_quotes_that_lie_blocks_apart_join_no_rows() {
    let between = "/door\tA door\n".repeat(100_000);
    let text = format!("url\tcaption\n/1\t\"Open all\n{between}/3\tA gap of 2\"\n");
    let urls = read_with_quoting(&text, Quoting::Detect).unwrap();
    assert_eq!(urls.len(), 100_002);
    assert!(urls.iter().all(|url| url.starts_with('/')));
}

#[test]
fn a_quoted_cell_that_may_hide_rows_is_refused_until_the_quoting_is_named() {
    for text in [
        "url,caption\n/1,\"Open all\n/2,A door\n/3,A gap of 2\"\n",
        "url\tcaption\n/1\t\"Open all\n/2\n/3\tA gap of 2\"\n",
    ] {
        let refusal = read_with_quoting(text, Quoting::Detect).unwrap_err();
        assert!(
            refusal.contains("line 2") && refusal.contains("--quoting none"),
            "{refusal}"
        );
        assert_eq!(
            read_with_quoting(text, Quoting::None).unwrap(),
            ["/1", "/2", "/3"]
        );
        assert_eq!(read_with_quoting(text, Quoting::Csv).unwrap(), ["/1"]);
    }
}

#[test]
fn quoted_text_of_several_lines_stays_one_cell() {
    for text in [
        "url\ttext\n/1\t\"Sources:\nhttps://a.test/\n\"\"Doors\"\"\"\n/2\tx\n",
        "text\turl\n\"One line,\nand another\"\t/1\nx\t/2\n",
        "url,text\n/1,\"Doors\nSources:\nhttps://a.test/, read in May\nThe end\"\n/2,x\n",
    ] {
        assert_eq!(
            read_with_quoting(text, Quoting::Detect).unwrap(),
            ["/1", "/2"],
            "{text:?}"
        );
    }
}

#[test]
fn paths_in_a_quoted_cell_are_not_rows_of_a_table_of_urls() {
    for text in [
        "url\ttext\nhttps://a.test/\t\"see\n/usr/bin\tprograms\n/etc\tsettings\"\n",
        "url,code\nhttps://a.test/,\"int a;\n// a, b\"\n",
    ] {
        assert_eq!(
            read_with_quoting(text, Quoting::Detect).unwrap(),
            ["https://a.test/"],
            "{text:?}"
        );
    }
}

#[test]
fn a_refused_table_keeps_its_typed_cause() {
    let file = file_with("url,URL\n/a,/b\n");
    let error = Table::of_urls(file.path(), None).err().unwrap();
    let cause = error.downcast::<FileError>().unwrap().cause;
    assert_eq!(
        cause.downcast::<TableError>().unwrap(),
        TableError::DuplicateColumn("url".to_owned())
    );
}

#[test]
fn a_bad_row_says_what_is_wrong_with_it() {
    let file = file_with(b"url,n\n/a,b,1\n/caf\xE9,2\n/d,\"open\n");
    let mut table = Table::of_urls(file.path(), None).unwrap();
    let mut errors = Vec::new();
    let visited: io::Result<()> = table.for_each_row(|row| {
        errors.push(row.key().unwrap_err());
        Ok(())
    });
    visited.unwrap();
    assert!(matches!(
        errors[..],
        [
            RowError::TooManyCells { columns: 2 },
            RowError::NotUtf8(_),
            RowError::UnclosedQuote
        ]
    ));
}

#[test]
fn the_blocks_end_after_an_error() {
    let file = file_with("url,caption\n/0,fine\n/1,\"Open all\n/2,A door\n/3,A gap of 2\"\n");
    let table = Table::of_urls(file.path(), None).unwrap();
    let blocks: Vec<_> = table.into_blocks().take(9).collect();
    assert_eq!(blocks.len(), 2);
    assert_eq!(blocks[0].as_ref().unwrap().bytes(), b"/0,fine\n");
    assert!(blocks[1].is_err());
}

#[test]
fn written_cells_are_quoted_and_are_never_formulas() {
    let mut row = Vec::new();
    push_cell(&mut row, b"plain", b',');
    row.push(b',');
    push_cell(&mut row, b"2\" nail; bent", b',');
    row.push(b',');
    push_text_cell(&mut row, b"=1+1", b',');
    assert_eq!(row, b"plain,\"2\"\" nail; bent\",'=1+1");
}
