"""Sitemaps and pages, beside Scrapy."""

from collections import deque

import doorsign
from harness import DOORSIGN, ORIGIN, WORK, command, output_and_cost, race, remark, report, site
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.utils.sitemap import Sitemap


def sitemap() -> None:
    head, *entries, tail = (site(10_000) / "www/sitemap.xml").read_text().replace("?>\n", "?>").splitlines()
    for copies in (5, 25):
        body = "\n".join(
            [head, *(entry.replace(".html", f"-{copy}.html") for copy in range(copies) for entry in entries), tail]
        )
        (WORK / f"sitemap-{copies}.xml").write_text(body)
        _, seconds, memory = output_and_cost("sitemap", "list", WORK / f"sitemap-{copies}.xml", "-f", "json")
        remark(f"sitemap list, {copies * len(entries):,} URLs", f"{seconds:.2f} s, {memory:.0f} MB")
    data = (WORK / "sitemap-5.xml").read_bytes()
    times = race(
        command(DOORSIGN, "sitemap", "list", WORK / "sitemap-5.xml", "-f", "json"),
        lambda: deque(doorsign.read_sitemap(data), 0),
        lambda: deque(Sitemap(data), 0),
    )
    ours, python, theirs = (len(data) / 1e6 / time for time in times)
    report(
        "Read a sitemap, whole process",
        ours / theirs,
        10,
        f"doorsign {ours:.0f} MB/s ({python:.0f} in Python); Scrapy {theirs:.0f}",
    )


def page() -> None:
    pages = [path.read_bytes() for path in sorted((site(10_000) / "www/harbour").iterdir())[:200]]
    extractor = LinkExtractor()
    ours, theirs = race(
        lambda: [doorsign.read_page(body, ORIGIN).links for body in pages],
        lambda: [extractor.extract_links(HtmlResponse(ORIGIN, body=body, encoding="utf-8")) for body in pages],
    )
    details = f"doorsign {ours / len(pages) * 1e6:.0f} us; LinkExtractor {theirs / len(pages) * 1e6:.0f}"
    report("Directives and links of a page, in Python", theirs / ours, 10, details)
