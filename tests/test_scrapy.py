import json
import subprocess
import sys
from itertools import pairwise

import pytest
from conftest import REPOSITORY
from doorsign import Rules
from doorsign.scrapy import RobotParser
from protego import Protego

SPIDER = """
import scrapy

class Spider(scrapy.Spider):
    name = "all"
    allowed_domains = ["127.0.0.1"]
    custom_settings = {
        "USER_AGENT": "Mozilla/5.0 (compatible; MyBot/1.0)",
        "ROBOTSTXT_OBEY": True,
        "ROBOTSTXT_PARSER": "doorsign.scrapy.RobotParser",
        "DOWNLOADER_MIDDLEWARES": {
            "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
            "doorsign.scrapy.RobotsTxtMiddleware": 100,
        },
        "SPIDER_MIDDLEWARES": {"doorsign.scrapy.PageDirectivesMiddleware": 550},
        "TELNETCONSOLE_ENABLED": False,
    }

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"url": response.url}
        yield from response.follow_all(css="a")
"""


def crawl(site, folder, path="/"):
    """Gives what the crawl logged."""
    (folder / "spider.py").write_text(SPIDER)
    words = [
        "-m",
        "scrapy",
        "runspider",
        "spider.py",
        "-a",
        f"url={site.url}{path}",
        "-o",
        "items.json",
        "-L",
        "WARNING",
    ]
    finished = subprocess.run(
        [sys.executable, *words], cwd=folder, capture_output=True, text=True, timeout=60, check=False
    )
    return finished.stderr


def test_crawl_delay_is_kept(serve, tmp_path):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.4", "/": "<a href=/a></a><a href=/b></a>"})
    crawl(site, tmp_path)
    assert len(site.times) == 4
    assert min(later - earlier for earlier, later in pairwise(site.times)) > 0.3


@pytest.mark.parametrize(("status", "is_open"), [(404, True), (408, False), (503, False)])
def test_the_status_of_robots_txt_counts(serve, tmp_path, status, is_open):
    site = serve({"/robots.txt": (status, {}, "User-agent: *\nDisallow: /" if is_open else ""), "/": "<p>"})
    log = crawl(site, tmp_path)
    assert (f"{site.url} is closed: its robots.txt answers HTTP {status}" in log) != is_open
    assert "/robots.txt" in site.paths
    assert ("/" in site.paths) == is_open


def test_no_answer_for_robots_txt_closes_the_site(serve, tmp_path):
    site = serve({"/robots.txt": (200, {"Content-Encoding": "gzip"}, "not gzip"), "/": "<p>"})
    assert f"{site.url} is closed: its robots.txt gives no answer" in crawl(site, tmp_path)
    assert set(site.paths) == {"/robots.txt"}


def test_a_day_of_crawl_delay_closes_the_site(serve, tmp_path):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 86400", "/": "<p>"})
    assert f"{site.url} is closed: its Crawl-delay" in crawl(site, tmp_path)
    assert site.paths == ["/robots.txt"]


def test_a_ban_on_the_whole_site_is_logged(serve, tmp_path):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/": "<p>"})
    assert f"{site.url} is closed: its robots.txt disallows / for MyBot" in crawl(site, tmp_path)


def test_robots_txt_is_followed_outside_the_allowed_domains(serve, tmp_path):
    other = serve({"/robots.txt": (302, {"Location": "/rules.txt"}, ""), "/rules.txt": "User-agent: *\nDisallow: /b"})
    elsewhere = other.url.replace("127.0.0.1", "localhost")
    moved = (301, {"Location": f"{elsewhere}/robots.txt"}, "")
    site = serve({"/robots.txt": moved, "/": f"<a href=/a></a><a href=/b></a><a href={elsewhere}/c></a>"})
    crawl(site, tmp_path)
    assert site.paths == ["/robots.txt", "/", "/a"]
    assert other.paths == ["/robots.txt", "/rules.txt"]


def test_a_sixth_redirect_of_robots_txt_closes_the_site(serve, tmp_path):
    site = serve({"/robots.txt": (302, {"Location": "/robots.txt"}, ""), "/": "<p>"})
    assert f"{site.url} is closed" in crawl(site, tmp_path)
    assert site.paths == ["/robots.txt"] * 6


@pytest.mark.parametrize("path", ["/robots.txt", "/"])
def test_retry_after_pauses_the_site(serve, tmp_path, path):
    pages = {"/robots.txt": "", "/": "<a href=/a></a>"}
    site = serve(pages | {path: [(429, {"Retry-After": "1"}, ""), pages[path]]})
    crawl(site, tmp_path)
    refused = site.paths.index(path)
    assert site.times[refused + 1] - site.times[refused] >= 1
    assert site.paths[-1] == "/a"


def test_a_day_of_retry_after_closes_the_site(serve, tmp_path):
    links = "".join(f"<a href=/{number}></a>" for number in range(5))
    busy = {f"/{number}": (503, {"Retry-After": "86400"}, "") for number in range(5)}
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.3", "/": links} | busy)
    log = crawl(site, tmp_path)
    assert log.count(f"{site.url} is closed: it asks for a pause of 86400 s") == 1
    assert len(site.paths) == 3


def test_a_real_crawl_obeys_every_sign(serve, tmp_path):
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: mybot\nDisallow: /*.pdf$",
            "/": "<a href=/a.pdf></a><a href='/ad?b=1&a=é' rel=nofollow></a><a href=/shy></a><a href=/hidden></a>",
            "/shy": (200, {"X-Robots-Tag": "mybot: nofollow"}, "<a href=/never></a>"),
            "/hidden": "<meta name=robots content=noindex><a href=/child></a>",
            "/child": "<p>",
        }
    )
    crawl(site, tmp_path)
    assert sorted(site.paths) == ["/", "/child", "/hidden", "/robots.txt", "/shy"]
    items = json.loads((tmp_path / "items.json").read_text())
    assert sorted(item["url"].removeprefix(site.url) for item in items) == ["/", "/child", "/shy"]


def test_the_rest_of_the_interface():
    parser = RobotParser.from_crawler(None, b"User-agent: scrapy\nCrawl-delay: 2\nSitemap: https://a.test/s.xml")
    assert parser.crawl_delay(b"Scrapy/2.20 (+https://scrapy.org)") == 2
    assert list(parser.sitemaps()) == ["https://a.test/s.xml"]


def test_the_manuals_table_of_differences_from_protego_is_true():
    table = (REPOSITORY / "docs/python.md").read_text().split("| Protego | doorsign |")[-1]
    rows = [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in table.splitlines() if row.startswith("| `")]
    assert rows
    for lines, agent, path, theirs, ours in rows:
        body = lines.replace("`, `", "\n")
        assert Protego.parse(body).can_fetch(f"https://a.test{path}", agent) == (theirs == "allowed"), lines
        assert Rules(body, agent).allows(path) == (ours == "allowed") and ours != theirs, lines
