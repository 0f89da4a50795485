//! Filtering and annotating tables.

use std::path::Path;

use doorsign::{Agent, Progress};
use doorsign_bulk::{Annotation, Capture, Filter, FilterError, FilterSummary, Judge, Question};
use doorsign_files::table::Table;
use serde_json::json;

/// A judge for OneBot that knows only `https://a.test`, where `/x` is forbidden.
fn judge() -> Judge {
    let mut question = Question::new(vec![Agent::new("OneBot")], Vec::new());
    let capture = Capture {
        origin: "https://a.test".into(),
        status: Some(200),
        date: "2026-03-01T10:00:00Z".parse().unwrap(),
        body: question.parse(b"User-agent: *\nDisallow: /x"),
    };
    Judge::new(question, [capture])
}

struct Filtered {
    output: String,
    summary: FilterSummary,
    malformed_lines: Vec<u64>,
}

fn with_table<T>(text: &str, use_table: impl FnOnce(Table) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    use_table(Table::of_urls(file.path(), None).unwrap())
}

fn run(filter: &Filter, text: &str) -> Result<Filtered, FilterError> {
    let mut output = Vec::new();
    let mut malformed_lines = Vec::new();
    let summary = with_table(text, |table| {
        filter.run(table, &mut output, |row| malformed_lines.push(row.line))
    })?;
    Ok(Filtered {
        output: String::from_utf8(output).unwrap(),
        summary,
        malformed_lines,
    })
}

fn annotated(text: &str) -> String {
    run(&Filter::new(&judge()).with_annotation(true), text)
        .unwrap()
        .output
}

#[test]
fn the_allowed_rows_of_many_blocks_come_out_in_order() {
    let mut table = String::from("id,url\r\n");
    let mut expected = table.clone();
    for id in 0..30_000 {
        let allowed = format!("{id},https://a.test/y\r\n");
        table += &format!("{id},https://a.test/x\r\n{allowed}");
        expected += &allowed;
    }
    table += "last,https://a.test/y,surplus";

    let progress = Progress::default();
    let filtered = run(
        &Filter::new(&judge()).with_progress(progress.clone()),
        &table,
    )
    .unwrap();
    assert!(filtered.output == expected);
    assert_eq!(filtered.malformed_lines, [60_002]);
    assert_eq!(progress.done(), 60_001);
    assert_eq!(filtered.summary.kept, 30_000);
}

#[test]
fn unknown_rows_are_kept_only_on_request() {
    let judge = judge();
    let list = "https://a.test/x\nhttps://b.test/\n";
    assert_eq!(run(&Filter::new(&judge), list).unwrap().output, "");

    let filtered = run(&Filter::new(&judge).with_unknown_kept(true), list).unwrap();
    assert_eq!(filtered.output, "https://b.test/\n");
    let expected = json!({"rows": 2, "kept": 1, "origins": 1, "reasons": [
        {"reason": "disallow-rule", "kept": false, "rows": 1},
        {"reason": "no-capture", "kept": true, "rows": 1},
    ]});
    assert_eq!(json!(filtered.summary), expected);
}

#[test]
fn an_annotated_list_becomes_csv() {
    assert_eq!(
        annotated("https://a.test/x,1 # ours"),
        "url,allowed,reason,rule,captured,agent\n\
        \"https://a.test/x,1\",false,disallow-rule,Disallow: /x,2026-03-01T10:00:00Z,OneBot\n"
    );
}

#[test]
fn an_annotated_table_keeps_its_separator_and_line_ends() {
    assert_eq!(
        annotated("url;note\r\nhttps://b.test/\r\n"),
        "url;note;allowed;reason;rule;captured;agent\r\nhttps://b.test/;;false;no-capture;;;\r\n"
    );
    assert_eq!(
        annotated("1\thttps://b.test/\n"),
        "1\thttps://b.test/\tfalse\tno-capture\t\t\t\n"
    );
}

#[test]
fn an_annotated_object_gets_the_serialised_annotation() {
    let output = annotated("{\"url\":\"https://a.test/x\"}\n{broken\n");
    let rows: Vec<serde_json::Value> = output.lines().map(|line| line.parse().unwrap()).collect();

    let mut expected = json!(Annotation::new(&judge().decide("https://a.test/x"), false));
    assert_eq!(expected["rule"], "Disallow: /x");
    expected["url"] = json!("https://a.test/x");
    assert_eq!(rows[0], expected);
    assert_eq!(rows[1]["row"], "{broken");
    assert_eq!(rows[1]["reason"], "invalid-url");
}

#[test]
fn a_table_whose_urls_cannot_be_found_is_refused() {
    let judge = judge();
    let filter = Filter::new(&judge);
    assert!(matches!(
        run(&filter, "id\n1\n2\n"),
        Err(FilterError::NoUrls)
    ));
    assert!(matches!(
        run(&filter, &"https://a.test/y,hat\n".repeat(3)),
        Err(FilterError::AmbiguousColumns { .. })
    ));
    assert_eq!(run(&filter, "").unwrap().summary.rows, 0);
}

#[test]
fn a_name_that_promises_another_form_is_refused() {
    assert!(Filter::check_not_parquet(Path::new("kept.parquet")).is_err());
    with_table("id,url\n", |table| {
        assert!(Filter::check_output_name(Path::new("kept.jsonl.gz"), &table).is_err());
        assert!(Filter::check_output_name(Path::new("kept.csv.gz"), &table).is_ok());
    });
}
