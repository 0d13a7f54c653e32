"""The example clients, against live services that ask for a token."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from xunlu.settings import GRPC_SERVICES, Settings
from xunlu.stack import lease
from xunlu.v1.crawler_pb2 import ForgetDocumentsRequest

EXAMPLES = Path(__file__).parents[2] / "examples"
TOKEN = "a-token-for-the-example-clients"


@pytest.mark.parametrize(
    "command",
    [
        pytest.param([sys.executable, EXAMPLES / "client.py"], id="python"),
        pytest.param(["node", EXAMPLES / "node/client.js"], id="node", marks=pytest.mark.cluster),
    ],
)
def test_a_client_pushes_searches_and_follows_across_a_restart(xunlu, command):
    settings = Settings(data_dir=str(xunlu.directory), token=TOKEN)
    with lease(settings, GRPC_SERVICES) as held:
        addresses = {f"XUNLU_{name.upper()}_ADDRESS": at for name, at in held.addresses.items()}
        environment = os.environ | addresses | {"XUNLU_TOKEN": TOKEN}
        with (
            subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, text=True
            ) as example,
            held.client() as client,
        ):
            try:
                assert [example.stdout.readline() for _ in range(3)] == [
                    "pushed example and searchable\n",
                    "found example 桂林市\n",
                    "stored example\n",
                ]
                xunlu.processes()["index_svc"].kill()
                client.crawler.ForgetDocuments(ForgetDocumentsRequest(ids=["example"]))
                assert example.stdout.readline() == "withdrawn example\n"
            finally:
                example.kill()
