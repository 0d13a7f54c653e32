"""Pack a small data directory as a release writes it, with what that release answers from it.

Run it in a checkout of the release, from that checkout's root:

    PYTHONPATH=. python PATH/TO/make.py PATH/TO/tests/released/VERSION.tar.xz

It holds only the demo's made-up samples. An archive is never made again, as its point is its age.
"""

import json
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from datetime import date
from pathlib import Path

from xunlu import connect
from xunlu.demo import GAZETTEER, serve_site
from xunlu.v1.crawler_pb2 import CrawlRequest, ForgetDocumentsRequest

LEFT_OUT = ("logs", "stack.sock")


def make(directory: Path) -> dict[str, list[object]]:
    def xunlu(*args: object) -> str:
        command = [sys.executable, "-m", "xunlu", "--data-dir", directory, *args]
        return subprocess.check_output(list(map(str, command)), text=True)

    day = date(2026, 3, 10)
    with serve_site(today=day) as site, serve_site(today=day) as other, connect(directory) as stack:
        xunlu("gazetteer", "import", GAZETTEER)
        xunlu(
            "source",
            "add",
            site,
            "--name",
            "样例",
            "--city",
            "桂林",
            "--allow-private",
            "--delay=0",
        )
        xunlu("source", "visit")
        xunlu("route", "save", "早班", "解放东路", "--city", "桂林", "--vehicle", "truck")
        first, second, *_ = map(json.loads, xunlu("export").splitlines())
        stack.crawler.ForgetDocuments(ForgetDocumentsRequest(ids=[first["id"]]))
        unfinished = CrawlRequest(seeds=[other], delay=0.5, allow_private=True)
        with closing(stack.crawler.Crawl(unfinished)) as updates:
            next(update for update in updates if update.progress.done > 2)
    questions = [
        "export",
        "export 解放东路 --sort date",
        "route list --json",
        "gazetteer list --json",
        "geocode 桂林市解放东路 --json",
        f"why {second['topic']['url']} --json",
        "source list --json",
    ]
    with connect(directory):
        return {each: [*map(json.loads, xunlu(*each.split()).splitlines())] for each in questions}


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    if Path(member.name).name in LEFT_OUT:
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        answers = make(Path(folder, "data"))
        Path(folder, "answers.json").write_text(json.dumps(answers, ensure_ascii=False))
        with tarfile.open(sys.argv[1], "x:xz") as archive:
            for name in ("data", "answers.json"):
                archive.add(Path(folder, name), name, filter=anonymous)
