import asyncio
import json
import logging
import os
import subprocess
import sys
import textwrap
import threading
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xunlu import tracing
from xunlu.serving import logs
from xunlu.serving.redaction import Redactor
from xunlu.settings import Settings

TOKEN = "0123456789abcdef-write"


def formatted(message, **settings):
    record = logging.makeLogRecord({"msg": message, "levelname": "INFO"})
    return logs.Formatter("index", Settings(**settings)).format(record)


def run_logging(directory, code, stderr):
    start = """
        import logging, os, threading, warnings
        from xunlu import settings
        from xunlu.serving import logs
        logs.start_logging("index", settings.load_settings())
    """
    environment = os.environ | {"XUNLU_DATA_DIR": str(directory), "XUNLU_TOKEN": TOKEN}
    program = textwrap.dedent(start) + textwrap.dedent(code)
    return subprocess.run([sys.executable, "-c", program], env=environment, stderr=stderr).stderr


@given(st.text(st.characters(exclude_characters="=@ ")))
def test_any_text_is_one_record(text):
    line = formatted(text)
    assert "\n" not in line
    assert json.loads(line)["message"] == text
    _, *rest = rows = formatted(text, log_format="text").splitlines()
    assert all(row.startswith("  ") for row in rest)
    assert all(row.isprintable() for row in rows)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("postgresql://me:pw@db/x", "postgresql://me:***@db/x"),
        ("http://me:p@w@proxy:3128 failed", "http://me:***@proxy:3128 failed"),
        ("host=db password='p w' user=me", "host=db password=*** user=me"),
        ("GET /wmts?x=1&tk=abc&y=2", "GET /wmts?x=1&tk=***&y=2"),
        ("('authorization', 'Bearer somebody-elses')", "('authorization', 'Bearer ***')"),
        ("Authorization: Basic bWU6c2VjcmV0", "Authorization: Basic ***"),
        ("http://jt.example:8080/a@b?id=1", "http://jt.example:8080/a@b?id=1"),
        ("send `authorization: Bearer TOKEN`", "send `authorization: Bearer TOKEN`"),
    ],
)
def test_secrets_are_known_by_their_look(text, kept):
    assert Redactor(Settings())(text) == kept


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("token", "{}"),
        ("read_token", "{}"),
        ("tianditu_key", "{}"),
        ("opensearch_password", "{}"),
        ("database_url", "postgresql://me:{}@db/x"),
        ("database_url", "postgresql://db/x?user=me&password={}"),
        ("opensearch_url", "https://a:other-one@n1:9200,https://b:{}@n2:9200"),
        ("proxy", "me:{}@10.0.0.1:3128"),
        ("overpass_url", "https://me:{}@overpass.example/api"),
    ],
)
def test_the_settings_secrets_are_known_by_value(name, value):
    secret = "s3cret/with+marks~0123456789"
    escaped = quote(secret, safe="")
    setting = value.format(secret if value == "{}" else escaped)
    line = formatted(f"a {secret} b {escaped} c", **{name: setting})
    assert json.loads(line)["message"] == "a *** b *** c"


def test_a_proxy_variable_is_a_secret_too(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks5://me:hunter22@10.0.0.1:1080")
    assert Redactor(Settings())("b'hunter22'") == "b'***'"


def test_a_long_message_loses_its_middle_and_no_part_of_a_secret_stays():
    before = "x" * (logs.MAX_TEXT // 2 - 10)
    message = json.loads(formatted(f"{before}{TOKEN}{'://a:' * 200_000}", token=TOKEN))["message"]
    assert len(message) < logs.MAX_TEXT + 10
    assert TOKEN[:5] not in message


def test_warnings_and_uncaught_errors_are_json_without_secrets(tmp_path):
    code = """
        def fail():
            raise ValueError(os.environ["XUNLU_TOKEN"])
        warnings.warn(os.environ["XUNLU_TOKEN"])
        logging.info("%d", os.environ["XUNLU_TOKEN"])
        thread = threading.Thread(target=fail)
        thread.start()
        thread.join()
        fail()
    """
    written = run_logging(tmp_path, code, subprocess.PIPE).decode()
    assert TOKEN not in written
    warning, mistake, *errors = map(json.loads, written.splitlines())
    assert "UserWarning: ***" in warning["message"]
    assert mistake["message"] == "%d"
    assert [each["traceback"].splitlines()[-1] for each in errors] == ["ValueError: ***"] * 2


def test_a_log_file_is_rotated_while_its_process_runs(tmp_path):
    code = """
        logs.MAX_LOG_BYTES = 2000
        for number in range(200):
            logging.info("line %d", number)
        os.write(2, b"native")
    """
    path = tmp_path / "logs" / "index.log"
    path.parent.mkdir()
    with path.open("a") as file:
        run_logging(tmp_path, code, file)
    sizes = {each.name: each.stat().st_size for each in path.parent.iterdir()}
    assert sizes.keys() == {"index.log", "index.log.1"}
    assert max(sizes.values()) < 2300
    assert path.read_text().endswith('line 199"}\nnative')


@pytest.mark.parametrize("offered", ["", "a b", "甲", "x" * 129, 'a"\n'])
def test_an_unfit_id_is_replaced(offered):
    with tracing.request(offered) as id_:
        assert len(bytes.fromhex(id_)) == 8
    assert tracing.metadata() == ()


def test_the_id_follows_work_to_other_threads():
    async def in_pool():
        return await asyncio.get_running_loop().run_in_executor(threads, tracing.request_id)

    seen = []
    with tracing.Threads(1) as threads:
        with tracing.request("mine"):
            work = tracing.carrying(lambda: seen.append(asyncio.run(in_pool())))
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
        assert seen == ["mine"]
        assert threads.submit(tracing.request_id).result() == ""
