"""Every command and Python call on each sample, to show start-up and growth."""

import asyncio
import shlex
import shutil
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, chdir

import doorsign
import pyarrow as pa
from doorsign import arrow
from doorsign.robotparser import RobotFileParser
from doorsign.scrapy import RobotParser
from harness import AGENT, DOORSIGN, ORIGIN, command, nginx, output_and_cost, race, remark, report
from samples import ORIGINS_PORT, SAMPLES, Sample

# Sorting and colder caches account for a little more than ten.
MAX_GROWTH = 20
CRAWLING = f"{ORIGIN} --delay 0 --per-host 16 --max-time 120"
# What is written under `out` is removed before each run.
COMMANDS = {
    "check": "check --urls urls.txt --robots fixed/robots.txt",
    "page": f"page page.html --url {ORIGIN} --links",
    "sitemap write": "sitemap write paths.txt --out out --base https://a.test/",
    "sitemap write FOLDER": f"sitemap write {{site}}/www --out out --base {ORIGIN}",
    "sitemap list": "sitemap list {site}/www/sitemap.xml",
    "lint": "lint robots.txt",
    "lint --fix": "lint out/robots.txt --fix",
    "lint SITEMAP": "lint {site}/www/sitemap.xml",
    "diff": "diff robots.txt new.txt",
    "diff --urls": "diff fixed/robots.txt fixed/new.txt --urls urls.txt",
    "generate": "generate policy.toml",
    "merge": "merge authors",
    "crawl": f"crawl {CRAWLING} --db out/site.db",
    "search, indexing": "search out/kept.db harbour lantern",
    "search": "search kept.db harbour lantern",
    "audit": f"audit {CRAWLING}",
    "audit FOLDER": "audit {site}/www",
    "audit DB": "audit kept.db --html out/audit.html",
    "logs": "logs {site}/access.log --robots fixed/robots.txt --html out/logs.html",
    "bots --robots": "bots --robots robots.txt",
    "fetch": "fetch origins.txt --out out/robots.warc.gz --allow-private",
    "filter": "filter urls.txt --robots robots.warc.gz",
    "filter --annotate": "filter urls.txt --robots robots.warc.gz --annotate",
}
WITHOUT_INPUT = ["bots", "completions bash", "man --out man"]

Timings = dict[str, list[float]]


def _each_sample(time: Callable[[Sample], dict[str, float]]) -> Timings:
    timings: Timings = {}
    for sample in SAMPLES:
        with ExitStack() as stack:
            stack.enter_context(nginx(sample.site))
            stack.enter_context(nginx(sample.folder, ("127.1.0.1", ORIGINS_PORT)))
            stack.enter_context(chdir(sample.folder))
            for name, seconds in time(sample).items():
                timings.setdefault(name, []).append(seconds)
    return timings


def _report(name: str, times: list[float], more: str = "") -> None:
    details = ", ".join(f"{sample.name} {seconds * 1e3:.4g} ms" for sample, seconds in zip(SAMPLES, times, strict=True))
    report(f"{name}, against {MAX_GROWTH}x growth", MAX_GROWTH * times[1] / times[2], 1, details + more)


def commands() -> None:
    memory: Timings = {}

    def time(sample: Sample) -> dict[str, float]:
        out = sample.folder / "out"
        times = {}
        command(DOORSIGN, *shlex.split(f"crawl {CRAWLING} --db kept.db"))()
        for name, line in COMMANDS.items():
            words = shlex.split(line.format(site=shlex.quote(str(sample.site))))

            def prepare(line: str = line) -> None:
                shutil.rmtree(out, ignore_errors=True)
                out.mkdir()
                for copied in ("robots.txt", "kept.db"):
                    if f"out/{copied}" in line:
                        shutil.copy(copied, out)

            prepare()
            memory.setdefault(name, []).append(output_and_cost(*words)[2])
            [times[name]] = race(command(DOORSIGN, *words), rounds=2, prepare=prepare)
        return times

    for name, times in _each_sample(time).items():
        _report(name, times, f"; {memory[name][1]:.0f} and {memory[name][2]:.0f} MB")
    with chdir(SAMPLES[0].folder):
        for line in WITHOUT_INPUT:
            remark(line, f"{race(command(DOORSIGN, *line.split()))[0] * 1e3:.1f} ms")


def _calls(sample: Sample) -> dict[str, Callable[[], object]]:
    def text(name: str) -> str:
        return (sample.folder / name).read_text()

    body = text("robots.txt")
    new = text("new.txt")
    page = text("page.html")
    urls = text("urls.txt").splitlines()
    origins = text("origins.txt").split()
    paths = text("paths.txt").split()
    fixed = text("fixed/robots.txt")
    sitemap = (sample.site / "www/sitemap.xml").read_bytes()
    column = pa.array(urls)
    rules = doorsign.Rules(fixed, AGENT)
    parser = RobotFileParser()
    captures = arrow.read_warc("robots.warc.gz")
    parser.parse(fixed.splitlines())

    def gate() -> doorsign.Gate:
        return doorsign.Gate(AGENT, allow_private=True, delay=0)

    async def get_all() -> None:
        shared = doorsign.AsyncGate(AGENT, allow_private=True, delay=0)
        await asyncio.gather(*(shared.get(f"{origin}robots.txt") for origin in origins))

    def permit_all() -> None:
        for permit in map(gate().permit, origins):
            permit.release()

    for_scrapy = RobotParser(fixed.encode())
    whole = doorsign.RobotsTxt(fixed)
    return {
        "Rules": lambda: doorsign.Rules(body, AGENT),
        "Rules.allows": lambda: deque(map(rules.allows, urls), 0),
        "Rules.allows_many": lambda: rules.allows_many(urls),
        "Rules.check": lambda: deque(map(rules.check, urls), 0),
        "Rules.usage": lambda: deque(map(rules.usage, urls), 0),
        "RobotsTxt.records": lambda: doorsign.RobotsTxt(body).records,
        "Rules.noindex": lambda: deque(map(rules.noindex, urls), 0),
        "RobotsTxt.groups": lambda: doorsign.RobotsTxt(body).groups,
        "RobotsTxt.clean_url": lambda: deque(map(whole.clean_url, urls), 0),
        "scrapy.RobotParser.allowed": lambda: [for_scrapy.allowed(url, AGENT) for url in urls],
        "RobotFileParser.can_fetch": lambda: [parser.can_fetch(AGENT, url) for url in urls],
        "lint": lambda: doorsign.lint(body),
        "lint_sitemap": lambda: doorsign.lint_sitemap(sitemap),
        "diff": lambda: doorsign.diff(body, new),
        "read_page": lambda: doorsign.read_page(page, ORIGIN, text=True),
        "read_sitemap": lambda: deque(doorsign.read_sitemap(sitemap), 0),
        "write_sitemaps": lambda: doorsign.write_sitemaps(paths, "out", "https://a.test/"),
        "Gate.check": lambda: deque(map(gate().check, origins), 0),
        "Gate.get": lambda: deque(map(gate().get, [f"{ORIGIN}/"] * sample.origins), 0),
        "Gate.permit": permit_all,
        "AsyncGate.get": lambda: asyncio.run(get_all()),
        "crawl": lambda: deque(doorsign.crawl(ORIGIN, delay=0, per_host=16, max_time=120), 0),
        "arrow.read_warc": lambda: arrow.read_warc("robots.warc.gz"),
        "arrow.check": lambda: arrow.check(column, captures, AGENT),
    }


def calls() -> None:
    timings = _each_sample(lambda sample: {name: race(call, rounds=3)[0] for name, call in _calls(sample).items()})
    for name, times in timings.items():
        _report(f"Python {name}", times)
