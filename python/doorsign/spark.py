"""Opt-outs for a Spark DataFrame of URLs.

Rows and WARC records are both keyed by origin and shuffled together, so that each task has the records that its rows
need. An origin with very many rows is cut into shares, and its records are copied to each share.
"""

import datetime
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f
from pyspark.sql.types import StructType

from . import _native
from ._arguments import Names, Path, path_list, string_list
from ._tables import ArrowStream, read_table

Batches = Iterable[pa.RecordBatch]

_RECORD_COLUMNS = "origin string, url string, location string, status int, date timestamp, body binary"
# These columns exist only during the work.
_ORIGIN = "_doorsign_origin"
_SHARE = "_doorsign_share"
_SHARE_COUNT = "_doorsign_share_count"
_RECORD = "_doorsign_record"


@dataclass(frozen=True)
class _Question:
    """What is asked about every row. Unlike a judge, it can be sent to a task."""

    agents: list[str]
    uses: list[str]
    dialect: str | None

    def judge(self, records: ArrowStream) -> _native.Judge:
        return _native.Judge(records, self.agents, self.uses, self.dialect, follow_redirects=True)


def check(
    urls: DataFrame,
    warcs: Path | Iterable[Path],
    agents: Names,
    *,
    column: str = "url",
    use: Names = (),
    as_of: str | datetime.date | None = None,
    dialect: str | None = None,
    rows_per_task: int = 1_000_000,
    partitions: int | None = None,
) -> DataFrame:
    """The rows of `urls`, in any order, with the columns allowed and reason added.

    `warcs` are files, folders or patterns on any file system that Spark reads. An origin with more than
    `rows_per_task` rows is spread over several tasks. `partitions` defaults to spark.sql.shuffle.partitions.
    """
    if column not in urls.columns:
        raise ValueError(f"no column is called {column!r}; the DataFrame has: {', '.join(urls.columns)}")
    if {"allowed", "reason"} & {name.lower() for name in urls.columns}:
        raise ValueError("the DataFrame has a column called allowed or reason already; rename it")
    if rows_per_task < 1:
        raise ValueError("rows_per_task must be at least 1")
    question = _Question(string_list(agents), string_list(use), dialect)
    # Mistakes in the arguments show here, and not later inside a task.
    question.judge(read_table([], as_of, follow_redirects=False))

    # mapInArrow cannot take a column with a dot in its name, so the user's names come back at the end.
    original_names = urls.columns
    plain_names = [f"c{position}" for position in range(len(original_names))]
    url_column = plain_names[original_names.index(column)]
    urls = urls.toDF(*plain_names)

    spark = urls.sparkSession
    share_counts = _share_counts(_with_origin(urls.select(url_column), url_column), rows_per_task)
    rows = _assign_to_shares(_with_origin(urls, url_column), url_column, share_counts)
    records = _records_by_origin(_read_records(spark, path_list(warcs), as_of))
    records = _copy_to_shares(records, share_counts)

    partition_count = partitions or int(spark.conf.get("spark.sql.shuffle.partitions") or 200)
    shuffled = rows.unionByName(records, allowMissingColumns=True).repartition(partition_count, _ORIGIN, _SHARE)
    records_first = shuffled.drop(_ORIGIN, _SHARE).sortWithinPartitions(f.col(_RECORD).isNull())
    schema = StructType([*urls.schema.toNullable().fields]).add("allowed", "boolean").add("reason", "string")
    judged = records_first.mapInArrow(partial(_judge_partition, url_column, question), schema)
    return judged.toDF(*original_names, "allowed", "reason")


def _with_origin(urls: DataFrame, column: str) -> DataFrame:
    def add(batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            origins = pa.table(_native.origins(batch[column]))["origin"].combine_chunks()
            # Rows with no origin share one key, so that they are spread like any large site's.
            yield batch.append_column(_ORIGIN, origins.fill_null(""))

    return urls.mapInArrow(add, StructType([*urls.schema.fields]).add(_ORIGIN, "string"))


def _share_counts(origins: DataFrame, rows_per_task: int) -> DataFrame:
    """The few origins that need more than one task, and how many they need."""
    large = origins.groupBy(_ORIGIN).count().where(f.col("count") > rows_per_task)
    return large.select(_ORIGIN, f.ceil(f.col("count") / rows_per_task).alias(_SHARE_COUNT))


def _with_share_count(frame: DataFrame, share_counts: DataFrame) -> DataFrame:
    joined = frame.join(f.broadcast(share_counts), _ORIGIN, "left")
    return joined.withColumn(_SHARE_COUNT, f.coalesce(_SHARE_COUNT, f.lit(1)))


def _assign_to_shares(rows: DataFrame, url_column: str, share_counts: DataFrame) -> DataFrame:
    share = f.pmod(f.xxhash64(url_column), f.col(_SHARE_COUNT))
    return _with_share_count(rows, share_counts).withColumn(_SHARE, share).drop(_SHARE_COUNT)


def _copy_to_shares(records: DataFrame, share_counts: DataFrame) -> DataFrame:
    every_share = f.explode(f.sequence(f.lit(0).cast("long"), f.col(_SHARE_COUNT) - 1))
    return _with_share_count(records, share_counts).withColumn(_SHARE, every_share).drop(_SHARE_COUNT)


def _read_records(spark: SparkSession, paths: list[str], as_of: str | datetime.date | None) -> DataFrame:
    def read(batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for name, content in zip(batch["path"], batch["content"], strict=True):
                # The copy keeps the file's name, so that a message about damage says which file has it.
                file_name = name.as_py().rpartition("/")[2]
                with tempfile.NamedTemporaryFile(suffix=f"-{file_name}") as copy:
                    copy.write(content.as_buffer())
                    copy.flush()
                    yield from pa.table(read_table(copy.name, as_of, follow_redirects=False)).to_batches()

    files = spark.read.format("binaryFile").load(paths).select("path", "content")
    # The joins that follow redirects each read this again.
    return files.mapInArrow(read, _RECORD_COLUMNS).persist()


def _records_by_origin(records: DataFrame) -> DataFrame:
    """For each origin, the records that its redirects may lead to. The judge picks among them."""
    redirects = records.where(f.col("location").isNotNull()).select("url", "location").distinct().hint("shuffle_merge")
    hops = [records.where(f.col("origin").isNotNull()).select(f.col("origin").alias(_ORIGIN), "url")]
    for _ in range(_native.MAX_ROBOTS_REDIRECTS):
        hops.append(hops[-1].join(redirects, "url").select(_ORIGIN, f.col("location").alias("url")))
    reachable = reduce(DataFrame.union, hops).distinct().join(records.hint("shuffle_merge"), "url")
    return reachable.select(_ORIGIN, f.struct("url", "location", "status", "date", "body").alias(_RECORD))


def _judge_partition(url_column: str, question: _Question, batches: Batches) -> Iterator[pa.RecordBatch]:
    """All records of a partition come before its first row, so the judge is made when that row arrives."""
    records = []
    judge = None
    for batch in batches:
        record_count = len(batch) - batch[_RECORD].null_count
        if judge is None:
            records.append(pa.RecordBatch.from_struct_array(batch[_RECORD][:record_count]))
        if record_count == len(batch):
            continue
        if judge is None:
            judge = question.judge(pa.Table.from_batches(records))
            records.clear()
        rows = pa.table(batch[record_count:]).drop_columns(_RECORD)
        verdicts = pa.table(judge.check(rows[url_column], details=False))
        rows = rows.append_column("allowed", verdicts["allowed"])
        rows = rows.append_column("reason", verdicts["reason"])
        yield from rows.to_batches()
