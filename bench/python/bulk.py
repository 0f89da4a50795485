"""Filtering shuffled URLs over the corpus's sites: command line, Arrow and Spark."""

import gzip
import os
import random
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
from answers import corpus
from doorsign import arrow
from harness import AGENT, DOORSIGN, WORK, command, output_and_cost, race, remark, report
from protego import Protego

ROWS = 10_000_000
SAMPLE = 300_000


def write_warc(path: Path, bodies: Iterable[str]) -> Path:
    with path.open("wb") as file:
        for number, body in enumerate(bodies):
            block = b"HTTP/1.1 200 OK\r\n\r\n" + body.encode()
            head = (
                "WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2026-03-01T00:00:00Z\r\n"
                f"WARC-Target-URI: https://site{number}.test/robots.txt\r\nContent-Length: {len(block)}\r\n\r\n"
            )
            file.write(gzip.compress(head.encode() + block + b"\r\n\r\n", 1))
    return path


@cache
def inputs() -> tuple[Path, list[str]]:
    bodies, urls = corpus()
    pool = [f"https://site{number}.test/{url.split('/', 3)[3]}" for number, own in enumerate(urls) for url in own]
    return write_warc(WORK / "corpus.warc.gz", bodies), random.Random(1).choices(pool, k=ROWS)


def filtering() -> None:
    warc, urls = inputs()
    (WORK / "shuffled.txt").write_text("\n".join(urls))
    column = pa.array(urls)
    assert pa.table(arrow.read_warc(warc)).num_rows == len(corpus()[0])
    parsers = {f"site{number}.test": Protego.parse(body) for number, body in enumerate(corpus()[0])}
    sample = [url.encode().decode() for url in urls[:SAMPLE]]
    line, columns, loop = race(
        command(DOORSIGN, "filter", WORK / "shuffled.txt", "--robots", warc, "--agent", AGENT),
        lambda: arrow.check(column, arrow.read_warc(warc), AGENT),
        lambda: [url for url in sample if parsers[url.split("/", 3)[2]].can_fetch(url, AGENT)],
        rounds=3,
    )
    for work, seconds in (("command line", line), ("Arrow", columns)):
        rates = f"doorsign {ROWS / seconds / 1e6:.1f} M rows/s; Protego loop {SAMPLE / loop / 1e6:.3f}"
        report(f"Filter, {work}", loop / SAMPLE * ROWS / seconds, 50, rates)


def origins() -> None:
    """Each origin has a real file; one in five has a comment added, which makes it unlike any other."""
    bodies, _ = corpus()
    for count in (100_000, 1_000_000):
        warc = WORK / f"origins-{count}.warc.gz"
        urls = WORK / "origins.txt"
        if not warc.exists():
            varied = (bodies[n % len(bodies)] + (f"\n# {n}" if n % 5 == 0 else "") for n in range(count))
            write_warc(WORK / "unfinished", varied).rename(warc)
        urls.write_text("".join(f"https://site{number}.test/search\n" for number in range(count)))
        _, seconds, memory = output_and_cost("filter", urls, "--robots", warc, "--agent", AGENT)
        report(f"Filter, {count:,} origins, against 2 GB", 2000 / memory, 1, f"{seconds:.1f} s, {memory:.0f} MB")


def spark() -> None:
    from doorsign.spark import check
    from pyspark.sql import SparkSession

    warc, urls = inputs()
    pyarrow.parquet.write_table(pa.table({"url": urls}), WORK / "shuffled.parquet")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "8", "spark.executor.memory": "2g"}
    settings["spark.ui.showConsoleProgress"] = "false"
    with SparkSession.builder.master("local-cluster[2,1,2048]").config(map=settings).getOrCreate() as session:

        def run() -> None:
            assert check(session.read.parquet(str(WORK / "shuffled.parquet")), warc, AGENT).count() == ROWS

        [seconds] = race(run, rounds=1)
    remark("Filter, Spark with two workers", f"{ROWS / seconds / 1e6:.2f} M rows/s, {seconds:.0f} s")
