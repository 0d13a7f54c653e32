"""The installed `xunlu` command, run as a user runs it."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

NOTICES = 40
NOTICE = "<p>因道路施工，桂林市解放东路{}号门前封闭，实行交通管制，请车辆绕行东华路。</p>"
LIST = "".join(f'<li><a href="/{n}.html">关于道路封闭施工的通告</a>' for n in range(NOTICES))


class Xunlu:
    """The command on one data directory."""

    def __init__(self, directory, **variables):
        self.directory = directory
        self.command = [str(Path(sys.executable).with_name("xunlu")), "--data-dir", str(directory)]
        self.environment = os.environ | {"TZ": "America/Chicago"} | variables

    def __call__(self, *args, status=0):
        done = subprocess.run(
            [*self.command, *map(str, args)], env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def records(self, *args):
        return [json.loads(line) for line in self(*args).stdout.splitlines()]

    def search(self, *args):
        return [hit["tetrad"] for hit in self.records("search", "--json", *args)[0]["hits"]]

    @contextmanager
    def running(self, *args):
        """Run `up` or `demo` until the block ends with Ctrl-C. The process gets a `url`."""
        with subprocess.Popen(
            [*self.command, *args], env=self.environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                process.url = process.stdout.readline().split()[-1]
                yield process
            finally:
                process.send_signal(signal.SIGINT)

    def processes(self):
        """The stack's live processes, by module."""
        found = {}
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("XUNLU_DATA_DIR") == str(self.directory):
                    found[process.cmdline()[3]] = process
        return found

    def wait_until(self, holds):
        for _ in range(600):
            if holds(self.processes()):
                return
            time.sleep(0.05)
        pytest.fail(f"The processes are still {self.processes()}")


@pytest.fixture(scope="session")
def command_on():
    return Xunlu


@pytest.fixture
def xunlu(tmp_path):
    return Xunlu(tmp_path / "data")


@pytest.fixture
def notices(tmp_path):
    path = tmp_path / "notices.jsonl"
    documents = [
        {
            "id": "works",
            "title": "关于解放东路封闭施工的通告",
            "text": "自3月5日起至3月20日，每日22:00至次日6:00，桂林市解放东路"
            "（中山中路至滨江路段）封闭施工，请车辆绕行东华路。",
            "published": "2026-03-02",
        },
        {"id": "bank", "text": "交通银行发布年报，净利润保持高速增长，股东分红比例提高。"},
        {
            "id": "metro",
            "text": "受台风影响，深圳地铁3号线高架段今日起暂停运营，请乘客改乘公交出行。",
            "published": "2026-07-01",
        },
    ]
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in documents))
    return path


@pytest.fixture
def stalled_crawl(serve_http):
    """The site stalls, three quarters through, for the length of the block."""
    pages = {"/": LIST} | {f"/{n}.html": NOTICE.format(n) for n in range(NOTICES)}
    asked, midway, go_on = [], threading.Event(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path in pages:
                asked.append(self.path)
            if len(asked) == NOTICES * 3 // 4:
                midway.set()
                go_on.wait(60)
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

        def log_message(self, *_):
            pass

    @contextmanager
    def stalled(xunlu):
        site = serve_http(Handler)
        crawl = ["crawl", site, "--allow-private", "--delay", "0"]
        urls = {site + path for path in pages if path != "/"}
        with subprocess.Popen([*xunlu.command, *crawl], env=xunlu.environment) as process:
            assert midway.wait(120)
            yield SimpleNamespace(command=crawl, process=process, asked=asked, urls=urls)
            go_on.set()

    return stalled
