"""Makes Scrapy obey robots.txt as doorsign reads it, and page directives too.

ROBOTSTXT_OBEY = True
ROBOTSTXT_PARSER = "doorsign.scrapy.RobotParser"
SPIDER_MIDDLEWARES = {"doorsign.scrapy.PageDirectivesMiddleware": 550}
"""

from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request, robotstxt
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
from scrapy.utils.python import to_unicode
from w3lib.url import canonicalize_url

from ._native import RobotsTxt
from .pages import read_page
from .results import Page
from .robotparser import RulesByAgent


class RobotParser(robotstxt.RobotParser):
    """Scrapy's parser interface. It finds the robot's name in the whole User-Agent header that Scrapy passes."""

    def __init__(self, robotstxt_body: bytes) -> None:
        self._rules = RulesByAgent(robotstxt_body)

    @classmethod
    def from_crawler(cls, crawler: Crawler, robotstxt_body: bytes) -> "RobotParser":
        return cls(robotstxt_body)

    def allowed(self, url: str | bytes, user_agent: str | bytes) -> bool:
        return self._rules[user_agent].allows(url)

    def crawl_delay(self, user_agent: str | bytes) -> float | None:
        return self._rules[user_agent].crawl_delay

    def sitemaps(self) -> list[str]:
        return RobotsTxt(self._rules.body).sitemaps


class PageDirectivesMiddleware(BaseSpiderMiddleware):
    """Drops the items of noindex pages, the requests of nofollow pages, and requests for links marked nofollow.

    A request whose meta has `dont_obey_robotstxt` passes.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pages: WeakKeyDictionary[Response, tuple[Page, set[str]]] = WeakKeyDictionary()

    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        read = None if request.meta.get("dont_obey_robotstxt") else self._read(response)
        if read and (not read[0].follow or (read[1] and canonicalize_url(request.url) in read[1])):
            self._count("nofollow")
            return None
        return request

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        read = self._read(response)
        if read and not read[0].index:
            self._count("noindex")
            return None
        return item

    def _count(self, directive: str) -> None:
        if self.crawler.stats:
            self.crawler.stats.inc_value(f"doorsign/{directive}")

    def _read(self, response: Response | None) -> tuple[Page, set[str]] | None:
        if response is None or not response.url.startswith(("http://", "https://")):
            return None
        if response not in self._pages:
            settings = self.crawler.settings
            sent = response.request.headers.get("User-Agent") if response.request else None
            agent = to_unicode(
                settings["ROBOTSTXT_USER_AGENT"] or sent or settings["USER_AGENT"] or "*", errors="replace"
            )
            headers = [(name, value) for name in response.headers for value in response.headers.getlist(name)]
            page = read_page(response.body, response.url, headers=headers, agent=agent)
            self._pages[response] = (page, {canonicalize_url(url) for url in page.nofollow_links})
        return self._pages[response]
