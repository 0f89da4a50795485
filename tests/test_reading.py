import doctest
import json
import pickle
import subprocess
import sys

import doorsign
import pytest
from conftest import REPOSITORY, doorsign_command
from doorsign import Rules, SitemapEntry
from usp.tree import sitemap_from_str

BODY = "User-agent: *\nDisallow: /é\nCrawl-delay: 1.5\nRequest-rate: 2/1m\nSitemap: https://a.test/s.xml\n"


@pytest.mark.parametrize("body", [BODY, BODY.encode(), bytearray(BODY.encode("utf-16"))])
def test_rules_from_any_body_survive_pickling(body):
    rules = pickle.loads(pickle.dumps(Rules(body, "MyBot/1.0 (+https://a.test)")))
    assert rules.allows_many(iter(["/a", "/é", b"/%C3%A9", "/\ud800"] * 2000)) == [True, False, False, True] * 2000
    assert (rules.agent, rules.crawl_delay, rules.request_rates[0].seconds) == ("MyBot", 1.5, 60)
    assert rules.sitemaps == pickle.loads(pickle.dumps(doorsign.RobotsTxt(body))).sitemaps == ["https://a.test/s.xml"]
    verdict = pickle.loads(pickle.dumps(rules.check("/é")))
    assert not verdict and (verdict.line, verdict.rule) == (2, "Disallow: /é")


def test_mistakes_are_ordinary_exceptions():
    with pytest.raises(ValueError, match="dialect"):
        Rules("", "a", "bing")
    with pytest.raises(TypeError):
        Rules("", "a").allows(None)
    with pytest.raises(TypeError):
        Rules("", "a").allows_many("/one")
    with pytest.raises(ValueError, match="HTML"):
        list(doorsign.read_sitemap("<html>"))
    with pytest.raises(ValueError, match="seconds"):
        doorsign.Gate("a", delay=-1)


def test_the_corpus_verdicts(shared):
    checked = 0
    for line in (shared / "corpus/verdicts.jsonl").read_text().splitlines():
        site = json.loads(line)
        body = (shared / "corpus/robots" / site["site"]).read_bytes()
        for agent, dialects in site["verdicts"].items():
            for dialect, digits in dialects.items():
                assert Rules(body, agent, dialect).allows_many(site["urls"]) == [digit == "1" for digit in digits]
                checked += len(digits)
    assert checked


def test_a_str_page_is_not_decoded_twice():
    page = doorsign.read_page("<meta charset=latin1><title>é</title><a href=a rel=ugc>", "https://a.test/")
    assert (page.title, page.links, page.nofollow_links) == ("é", [], ["https://a.test/a"])
    assert pickle.loads(pickle.dumps(page)) == page


def test_written_sitemaps_are_read_by_us_and_by_another_parser(tmp_path):
    entry = SitemapEntry("https://a.test/a?b&c='d'", "2026-01-31", "daily", 0.8, images=("https://a.test/i.png",))
    [path] = doorsign.write_sitemaps([entry, "/é"], tmp_path, "https://a.test/")
    ours = list(doorsign.read_sitemap(path))
    theirs = list(sitemap_from_str(path.read_text()).all_pages())
    assert ours == [entry._replace(url="https://a.test/a?b&c=%27d%27"), SitemapEntry("https://a.test/%C3%A9")]
    assert [page.url for page in theirs] == [entry.url for entry in ours]
    assert (float(theirs[0].priority), theirs[0].last_modified.day, theirs[0].images[0].loc) == (
        0.8,
        31,
        entry.images[0],
    )


def test_the_installed_command_runs_outside_the_checkout(tmp_path):
    (tmp_path / "robots.txt").write_text("User-agent: *\nDisallow: /a")
    run = doorsign_command("check", "/a", "--robots", "robots.txt", cwd=tmp_path)
    assert run.returncode == 1 and "line 2" in run.stdout
    assert "site-packages" in doorsign.__file__


def test_the_stubs_match_the_module(tmp_path):
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "doorsign._native"], cwd=tmp_path, check=True)


def test_the_manual_prints_what_it_shows(serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /admin/", "/": "<title>Home</title><a href=/admin/>"})
    text = (REPOSITORY / "docs/python.md").read_text().replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {"site": site.url}, "python.md", None, 0)
    assert examples.examples and doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("agent", ["@ai-training", "User-agent: *\nDisallow: /"])
def test_what_is_no_single_robot_is_refused(agent):
    with pytest.raises(ValueError, match=r"many robots|wrong order"):
        doorsign.Rules("", agent)


def test_diff_takes_purposes():
    changes = doorsign.diff("", "User-agent: GPTBot\nDisallow: /", "@ai-training")
    assert [change.agent for change in changes] == ["GPTBot"]


def test_diff_does_not_prove_two_file_names_equal():
    with pytest.raises(ValueError, match=r"no robots\.txt record"):
        doorsign.diff("old.txt", "new.txt")
    assert doorsign.diff("", "# nothing") == []


def test_a_bad_argument_raises_its_own_error(tmp_path):
    with pytest.raises(OverflowError):
        doorsign.Gate("ExampleBot", per_host=-1)
    entry = doorsign.SitemapEntry("https://a.test/", priority="high")
    with pytest.raises(TypeError, match="must be real number"):
        doorsign.write_sitemaps([entry], tmp_path, "https://a.test/")


def test_a_videos_restriction_is_a_list():
    sitemap = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"><url><loc>https://a.test/</loc>
        <video:video><video:restriction relationship="deny">GB</video:restriction></video:video></url></urlset>"""
    [entry] = doorsign.read_sitemap(sitemap)
    assert entry.videos[0]["restriction"] == ["deny", "GB"]
