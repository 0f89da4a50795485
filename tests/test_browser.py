"""The reports and the tester, in headless Chromium."""

import http.client
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND, REPOSITORY, doorsign_command, program
from playwright.sync_api import expect, sync_playwright

MARKUP = "</script><img/src=x/onerror=window.hit=1>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: sent.url.startswith(("file:", "http://127.0.0.1")) or problems.append(sent.url))
    yield page
    assert not problems
    assert page.evaluate("!window.hit && !document.querySelector('img')"), "text became markup"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "too wide for a narrow window"
    page.close()


@pytest.fixture(scope="module")
def tester():
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0", "--allow-private"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
        server.kill()


def test_the_audit_report_filters_and_sorts(page, tmp_path):
    doorsign_command("audit", REPOSITORY / "examples/site", "--html", tmp_path / "audit.html")
    page.goto((tmp_path / "audit.html").as_uri())
    rows = page.locator("#findings tbody tr")
    expect(rows).to_have_count(6)
    expect(page.locator("#map button").first).to_contain_text("/shop/")
    page.get_by_role("button", name="Code").click()
    expect(rows.first).to_contain_text("blocked-resource")
    page.get_by_label("Filter by URL or text").fill("spring")
    expect(rows).to_have_count(2)


def test_markup_in_a_site_stays_text(page, tmp_path):
    (tmp_path / "robots.txt").write_text(
        f"User-agent: *\nDisallow: /*{MARKUP}\nDisallow: x{MARKUP}\nCrawl-delay: {MARKUP}"
    )
    (tmp_path / "index.html").write_text(
        f"<title>{MARKUP}</title><meta name=robots content='{MARKUP}'><a href='/{MARKUP}/'>"
    )
    doorsign_command("audit", ".", "--base", "https://a.test", "--html", "audit.html", cwd=tmp_path)
    page.goto((tmp_path / "audit.html").as_uri())
    expect(page.locator("#findings")).to_contain_text(MARKUP)


def test_the_log_report(page, tmp_path):
    line = '192.0.2.1 - - [01/Dec/2026:1{}:00:00 +0000] "GET /{} HTTP/1.1" 200 5 "-" "GPTBot/1.2"\n'
    (tmp_path / "log").write_text(line.format(0, MARKUP) + line.format(5, MARKUP))
    doorsign_command("logs", "log", "--robots", REPOSITORY / "examples/robots.txt", "--html", "logs.html", cwd=tmp_path)
    page.goto((tmp_path / "logs.html").as_uri())
    expect(page.locator("#rules")).to_contain_text(MARKUP)
    assert page.locator("#chart > div").count() > 1


def test_the_tester_from_loading_to_download(page, tester, serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: admin/\n"})
    page.goto(tester)
    page.get_by_label("Site to load from").fill(site.url)
    page.keyboard.press("Enter")
    expect(page.locator("#gutter .error")).to_have_text("2")
    page.get_by_role("button", name="Fix as meant").click()
    expect(page.locator("#changes")).to_contain_text("now denied/admin/")
    page.get_by_role("button", name="denied · 2").first.focus()
    expect(page.locator("#lit")).to_have_css("top", "20px")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert Path(download.value.path()).read_text() == "User-agent: *\nDisallow: /admin/\n"


def test_markup_in_a_draft_stays_text(page, tester):
    page.goto(tester)
    body = f"User-agent: *\nDisallow: /{MARKUP}\nCrawl-delay: {MARKUP}".encode("utf-16")
    page.set_input_files("#file", {"name": "robots.txt", "mimeType": "text/plain", "buffer": body})
    expect(page.locator("#findings")).to_contain_text(MARKUP)
    page.get_by_label("URLs or paths").fill(f"/{MARKUP}")
    expect(page.locator("#grid")).to_contain_text(MARKUP)


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 200), ({"Host": "other.test"}, 403), ({"Origin": "http://other.test"}, 403), ({"Origin": "null"}, 403)],
)
def test_the_api_answers_its_own_page_only(tester, headers, status):
    connection = http.client.HTTPConnection(tester.split("/")[2])
    connection.request("POST", "/api/judge", '{"robots": ""}', {"Content-Type": "application/json", **headers})
    assert connection.getresponse().status == status


def test_the_api_limits_bodies(tester):
    connection = http.client.HTTPConnection(tester.split("/")[2])
    connection.request("POST", "/api/open", b"#" * ((10 << 20) + 1))
    assert connection.getresponse().status == 413
