"""The docs' examples, and a shell that types them with loopback in place of the world."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from xunlu.settings import SERVICES

ROOT = Path(__file__).parents[2]
PAGES = {
    page.relative_to(ROOT).as_posix(): MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}

ELSEWHERE = re.compile(
    r"^(make test|python -m pytest|make peers|make bench"
    r"|python -m benchmarks\.\w+ .*DATA"
    r"|python -m benchmarks\.soak"  # test_soak.py
    r"|python examples/client\.py|cd examples/node).*",  # test_examples.py
    re.MULTILINE,
)
"""Lines that another test runs, or that need the registries or the measuring data."""

_HOST = re.compile(r"(?<!DNS:)\b[a-z][\w.-]*\.(?:cn|com|org|de|example)\b")
# A command that stays is left running once it is ready, and stopped when the script ends.
_PRELUDE = r"""
trap 'for each in $(jobs -p); do kill $each; wait $each || true; done' EXIT
stay() {
  local log=$(mktemp -p .) && { "$@" >$log 2>&1 & }
  until grep -qE 'Xunlu is at|serving at' $log; do
    kill -0 $! || { cat $log >&2; exit 1; }
    sleep 0.1
  done
}
"""
_STAYING = re.compile(
    r"^((?:\w+=\S+ )*)((?:\S*xunlu (?:up|demo|serve)|make demo)\b[^&\n]*)&?", re.MULTILINE
)


class Block(NamedTuple):
    page: str
    language: str
    text: str


BLOCKS = [
    Block(page, token.info, token.content)
    for page, tokens in PAGES.items()
    for token in tokens
    if token.type in ("fence", "code_block")
]


def blocks(language):
    return [block for block in BLOCKS if block.language == language]


def inline(page, kind):
    return [each for token in PAGES[page] for each in token.children or () if each.type == kind]


def type_in(script, folder, home, stand_ins=(), **variables):
    """Run a script, after some replacements. It must succeed, and name no host."""
    script = ELSEWHERE.sub(":", script)
    for written, local in dict(stand_ins).items():
        script = re.sub(written, local, script)
    assert not _HOST.search(script), script
    environment = os.environ | {f"XUNLU_{name.upper()}_PORT": "0" for name in SERVICES}
    environment |= {"HOME": str(home), "no_proxy": "127.0.0.1"}
    environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", _PRELUDE + _STAYING.sub(r"\1stay \2", script)],
        cwd=folder,
        env=environment | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    assert "Traceback" not in done.stderr
    return done.stdout


def installs(block):
    return bool(re.search("pip install|make install|make demo", block.text))
