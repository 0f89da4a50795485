"""Inputs of three sizes for every command and call: tiny, usual, and ten times that."""

import random
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from answers import corpus
from bulk import write_warc
from harness import WORK, site

ORIGINS_PORT = 18090


@dataclass(frozen=True)
class Sample:
    name: str
    rules: int
    urls: int
    pages: int
    origins: int

    @property
    def site(self) -> Path:
        return site(self.pages)

    @property
    def folder(self) -> Path:
        return _written(self)


SAMPLES = [
    Sample("tiny", 5, 10, 20, 1),
    Sample("usual", 300, 50_000, 1000, 50),
    Sample("10x", 3000, 500_000, 10_000, 500),
]


def _robots_txt(rules: list[str]) -> str:
    groups = {"*": rules[len(rules) // 3 :], "Googlebot": rules[: len(rules) // 3], "GPTBot": ["Disallow: /"]}
    return "\n".join(f"User-agent: {name}\n" + "".join(f"{rule}\n" for rule in own) for name, own in groups.items())


def _real_rules(bodies: list[str]) -> list[str]:
    lines = (line.split() for body in bodies for line in body.splitlines() if line.isascii() and "#" not in line)
    rules = {words[1]: words[0] for words in lines if len(words) == 2 and words[0] in ("Allow:", "Disallow:")}
    return [
        f"{key} {path}" for path, key in rules.items() if path.startswith("/") and len(path) > 3 and path.isprintable()
    ]


@cache
def _written(sample: Sample) -> Path:
    """Rules and URLs are drawn at random from the corpus's. `fixed` has rules for work that grows in something else."""
    folder = WORK / f"sample-{sample.name}"
    chance = random.Random(sample.rules)
    (bodies, urls) = corpus()
    shutil.rmtree(folder, ignore_errors=True)
    rules = chance.sample(_real_rules(bodies), sample.rules)
    paths = chance.choices([url.split("/", 3)[3] for own in urls for url in own], k=sample.urls)
    addresses = [f"127.1.{number // 250}.{number % 250 + 1}:{ORIGINS_PORT}" for number in range(sample.origins)]
    listening = " ".join(f"listen {address};" for address in addresses)
    page = max((sample.site / "www").glob("*/article-*.html")).read_text()
    bans = [rule.split()[1] for rule in rules if rule.startswith("Disallow") and "'" not in rule]
    files = {
        "robots.txt": _robots_txt(rules),
        "fixed/robots.txt": _robots_txt(random.Random(0).sample(_real_rules(bodies), 300)),
        "fixed/new.txt": _robots_txt(random.Random(0).sample(_real_rules(bodies), 300)[5:]),
        "new.txt": _robots_txt([rule for number, rule in enumerate(rules) if number % 50 != 2]),
        "policy.toml": f"refuse = '@ai-training'\ndisallow = [{', '.join(f'{ban!r}' for ban in bans)}]\n",
        "urls.txt": "".join(
            f"https://site{number % sample.origins}.test/{path}\n" for number, path in enumerate(paths)
        ),
        "paths.txt": "".join(f"/item-{number}\n" for number in range(sample.urls)),
        "origins.txt": "".join(f"http://{address}/\n" for address in addresses),
        "page.html": page[:500] if sample.name == "tiny" else page * (sample.pages // 250),
        "nginx.conf": f"pid {folder}/nginx.pid; error_log {folder}/error.log; events {{ worker_connections 4000; }}\n"
        f"http {{ access_log off; server {{ {listening} root {folder}/fixed; }} }}",
        **{
            f"authors/{number}/robots.txt": _robots_txt(rules[number :: sample.origins])
            for number in range(sample.origins)
        },
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    write_warc(folder / "robots.warc.gz", chance.sample(bodies, sample.origins))
    return folder
