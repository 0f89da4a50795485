import asyncio
import itertools
import os
import pickle
import signal
import subprocess
import sys
import time

import doorsign
import pytest
from doorsign.robotparser import RobotFileParser

PAGES = {
    "/robots.txt": "User-agent: *\nDisallow: /private/\nCrawl-delay: 0.2",
    "/": "<a href=/a><a href=/private/>",
    "/a": "A",
}


def test_the_gate_obeys_and_guards(serve):
    site = serve(PAGES)
    assert doorsign.Gate("MyBot").check(site.url).reason == "private-address"
    gate = pickle.loads(pickle.dumps(doorsign.Gate("MyBot", trust=[site.url], max_wait=5)))
    assert gate.get(f"{site.url}/a").body == b"A"
    with pytest.raises(doorsign.Disallowed) as refusal:
        gate.get(f"{site.url}/private/")
    assert pickle.loads(pickle.dumps(refusal.value)).verdict.line == 2
    with gate.permit(site.url) as permit:
        permit.report(429, "60")
    with pytest.raises(doorsign.GateError, match="429"):
        gate.permit(site.url)
    assert site.paths == ["/robots.txt", "/a"]


def test_asyncio_callers_share_one_pace_and_can_give_up(serve):
    site = serve(PAGES)

    async def main():
        gate = doorsign.AsyncGate("MyBot", trust=[site.url], delay=0, per_host=8)
        await asyncio.gather(*(gate.get(f"{site.url}/{page}") for page in range(3)))
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(gate.get(f"{site.url}/abandoned"), 0.01)
        await gate.get(f"{site.url}/last")

    asyncio.run(main())
    assert len(site.paths) == 5 and "/abandoned" not in site.paths
    assert all(later - earlier >= 0.2 for earlier, later in itertools.pairwise(site.times))


def test_a_crawl_is_an_iterator(serve, tmp_path):
    site = serve(PAGES)
    visits = {visit.url.removeprefix(site.url): visit for visit in doorsign.crawl(site.url, db=tmp_path / "site.db")}
    assert {path: visit.outcome for path, visit in visits.items()} == {
        "/": "fetched",
        "/a": "fetched",
        "/private/": "disallowed",
    }
    assert (visits["/a"].body, visits["/a"].page.text) == (b"A", "A\n")


@pytest.mark.parametrize("call", ["list(doorsign.crawl(url))", "doorsign.Gate('a', trust=url).get(url)"])
def test_ctrl_c_ends_a_long_wait(serve, call):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 500"})
    with subprocess.Popen(
        [sys.executable, "-c", f"import doorsign; url = {site.url!r}; {call}"], stderr=subprocess.PIPE
    ) as child:
        while not site.paths and child.poll() is None:
            time.sleep(0.05)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=20)[1]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(PAGES["/robots.txt"], [True, False]), ((403, {}, ""), [True, True]), ((500, {}, ""), [False, False])],
)
def test_the_standard_librarys_interface(serve, answer, expected):
    parser = RobotFileParser(serve({"/other.txt": answer}).url + "/other.txt")
    assert not parser.can_fetch("MyBot", "/")
    parser.read()
    assert [parser.can_fetch("MyBot", path) for path in ("/", "/private/")] == expected
    parser.parse(["User-agent: *\n", "Crawl-delay: 3\n", "Request-rate: 1/5\n"])
    parser = pickle.loads(pickle.dumps(parser))
    assert (parser.crawl_delay("a"), parser.request_rate("a"), parser.site_maps()) == (3, (1, 5), None)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_gate_does_not_hang_after_a_fork(serve):
    site = serve({"/": ""})
    gate = doorsign.Gate("MyBot", trust=site.url)
    gate.check(site.url)
    child = os.fork()
    if not child:
        signal.alarm(5)
        try:
            gate.check(site.url)
        except RuntimeError:
            os._exit(7)
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_a_permit_works_with_async_with_and_as_a_task(serve):
    site = serve({})

    async def main():
        gate = doorsign.AsyncGate("ExampleBot/1.0", trust=[site.url], delay=0)
        async with gate.permit(site.url) as permit:
            permit.report(200)
            second = asyncio.create_task(gate.permit(site.url))
            await asyncio.sleep(0.1)
            assert not second.done()
        (await asyncio.wait_for(second, 5)).release()

    asyncio.run(main())


def test_cancelling_a_permit_at_any_moment_frees_the_host(serve):
    site = serve({})

    async def main():
        gate = doorsign.AsyncGate("ExampleBot/1.0", trust=[site.url], delay=0)
        cancelled = []
        for steps in range(60):
            held = await asyncio.wait_for(gate.permit(site.url), 5)
            waiting = asyncio.create_task(gate.permit(site.url))
            await asyncio.sleep(0)
            held.release()
            # The gate's own threads grant the permit while the event loop is kept from hearing of it.
            time.sleep(steps % 3 / 1000)
            for _ in range(steps % 5):
                await asyncio.sleep(0)
            if waiting.cancel():
                cancelled.append(waiting)
            else:
                waiting.result().release()
        assert cancelled

    asyncio.run(main())


ENDS_EARLY = """
import asyncio, sys
import doorsign

async def main(url):
    gate = doorsign.AsyncGate("ExampleBot/1.0", trust=[url], delay=0)
    await gate.check(url)
    return [asyncio.create_task(gate.check(url)) for _ in range(50)], await gate.check(url)

asyncio.run(main(sys.argv[1]))
"""


def test_a_script_may_end_while_calls_are_finishing(serve):
    site = serve({})
    for _ in range(25):
        script = subprocess.run(
            [sys.executable, "-c", ENDS_EARLY, site.url], capture_output=True, timeout=30, check=False
        )
        assert (script.returncode, script.stderr) == (0, b"")


OUTLIVES_MAIN = """
import asyncio, sys, threading
import doorsign

async def main(url):
    await asyncio.sleep(0.2)
    print((await doorsign.AsyncGate("ExampleBot/1.0", trust=[url]).check(url)).reason)

threading.Thread(target=asyncio.run, args=[main(sys.argv[1])]).start()
"""


def test_a_thread_can_await_the_gate_after_the_main_thread_has_ended(serve):
    command = [sys.executable, "-c", OUTLIVES_MAIN, serve({}).url]
    assert subprocess.run(command, capture_output=True, timeout=30, check=True).stdout == b"no-robots-txt\n"
