import csv
import doctest
import io
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pytest
from conftest import REPOSITORY, doorsign_command, program
from doorsign import arrow
from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

RULES = "User-agent: *\nDisallow: /x\nContent-Signal: /art/ ai-train=no\n"
URLS = ["https://a.test/x", "https://A.test/y", None, "https://gone.test/x", "https://new.test/", "nonsense"]
REASONS = ["disallow-rule", "no-match", None, "no-robots-txt", "no-capture", "invalid-url"]


def write_warc(path, *answers):
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for url, day, status, text in answers:
            headers = StatusAndHeaders(f"{status} x", [("Location", text)] * (status == 301), protocol="HTTP/1.1")
            date = {"WARC-Date": f"2026-03-0{day}T00:00:00Z"}
            body = io.BytesIO(text.encode())
            record = writer.create_warc_record(url, "response", body, http_headers=headers, warc_headers_dict=date)
            writer.write_record(record)
    return path


@pytest.fixture
def warcs(tmp_path):
    first = [
        ("https://a.test/robots.txt", 1, 301, "https://b.test/robots.txt"),
        ("https://gone.test/robots.txt", 2, 404, ""),
        ("https://down.test/robots.txt", 2, 503, ""),
        ("https://cdn.test/rules", 1, 200, RULES),
    ]
    second = [
        ("https://b.test/robots.txt", 1, 301, "//cdn.test/rules"),
        ("https://gone.test/robots.txt", 1, 200, RULES),
        ("https://down.test/robots.txt", 1, 200, RULES),
        ("https://lost.test/robots.txt", 1, 301, "/nowhere"),
    ]
    return [write_warc(tmp_path / "1.warc.gz", *first), write_warc(tmp_path / "2.warc.gz", *second)]


COLUMNS = {
    "array": lambda: pa.array(URLS),
    "chunks": lambda: pa.chunked_array([URLS[:2], [], URLS[2:]], pa.large_string()),
    "dictionary": lambda: pa.array(URLS).dictionary_encode(),
    "polars": lambda: pl.Series(URLS),
    "duckdb": lambda: duckdb.sql("select unnest($urls) as url", params={"urls": URLS}),
}


@pytest.mark.parametrize("column", COLUMNS)
def test_any_kind_of_column(warcs, column):
    verdicts = pa.table(arrow.check(COLUMNS[column](), arrow.read_warc(warcs), "OneBot"))
    assert verdicts.to_pydict() == {"allowed": [False, True, None, True, False, False], "reason": REASONS}


def test_captures_survive_parquet(warcs, tmp_path):
    path = tmp_path / "captures.parquet"
    pl.DataFrame(arrow.read_warc(warcs)).write_parquet(path)
    assert pl.read_parquet(path).columns == ["origin", "status", "date", "body"]
    for captures in (pl.read_parquet(path), duckdb.read_parquet(str(path))):
        verdicts = arrow.check(pa.array(URLS * 30_000), captures, "OneBot", details=True)
        assert pl.DataFrame(verdicts)["reason"].to_list() == REASONS * 30_000
        assert duckdb.sql("select distinct rule from verdicts where rule is not null").fetchall() == [("Disallow: /x",)]


def test_nothing_and_mistakes(warcs):
    judge = arrow.Judge(arrow.read_warc([]), "@ai-training")
    assert pa.table(judge.check(pa.chunked_array([], pa.string()))).shape == (0, 2)
    with pytest.raises(TypeError, match="column of text"):
        judge.check(pa.array([1]))
    with pytest.raises(ValueError, match="origin"):
        arrow.Judge(pa.table({"url": URLS}), "OneBot")
    with pytest.raises(FileNotFoundError):
        arrow.read_warc("missing.warc")
    warcs[0].write_bytes(warcs[0].read_bytes()[:-20])
    with pytest.warns(arrow.DamagedRecordWarning, match="record 4"):
        assert len(pa.table(arrow.read_warc(warcs[0]))) == 3


def test_warcio_reads_and_checks_what_fetch_writes(serve, tmp_path):
    site = serve({"/robots.txt": (302, {"Location": "/r"}, "moved"), "/r": RULES})
    out = tmp_path / "r.warc.gz"
    assert doorsign_command("fetch", "-", "-o", out, "--allow-private", input=site.url).returncode == 0
    warcio = [Path(sys.executable).parent / "warcio", "check", "-v", out]
    assert subprocess.check_output(warcio, text=True).count("digest pass") == 3
    with out.open("rb") as file:
        records = [(record.rec_type, record.content_stream().read()) for record in ArchiveIterator(file)]
    assert records[1:] == [("response", b""), ("response", RULES.encode())]


@pytest.fixture(scope="module")
def cluster():
    from pyspark.sql import SparkSession

    program("java")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "8"}
        with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.mark.timeout(600)
def test_spark_agrees_with_filter_and_spreads_a_large_site(cluster, warcs, tmp_path):
    from doorsign import spark
    from pyspark.sql.functions import spark_partition_id

    hosts = ["a"] * 6 + ["b", "gone", "down", "lost", "cdn", "bad host"]
    urls = [f"https://{host}.test/{folder}/{n}" for host in hosts for folder in ("x", "y", "art") for n in range(100)]
    options = ["--robots", *warcs, "-a", "OneBot", "--use", "ai-training", "--annotate"]
    printed = doorsign_command("filter", "-", *options, input="\n".join(urls)).stdout
    expected = [(row["allowed"] == "true", row["reason"]) for row in csv.DictReader(io.StringIO(printed))]
    assert len({reason for _, reason in expected}) == 7

    frame = cluster.createDataFrame(list(enumerate([*urls, None])), "id int, `page.url` string")
    judged = spark.check(frame, warcs, "OneBot", column="page.url", use="ai-training", rows_per_task=100)
    rows = sorted(judged.withColumn("task", spark_partition_id()).collect())
    assert [(row.allowed, row.reason) for row in rows] == [*expected, (None, None)]
    assert len({row.task for row in rows[:1800]}) >= 4


@pytest.mark.timeout(600)
def test_the_manual(cluster, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    text = (REPOSITORY / "docs/bulk.md").read_text().replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {"spark": cluster}, "bulk.md", None, 0)
    assert examples.examples and doctest.DocTestRunner().run(examples).failed == 0
