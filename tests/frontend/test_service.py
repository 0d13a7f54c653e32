import socket

import httpx
import pytest

from frontend.service import serve
from xunlu.errors import ConflictError
from xunlu.settings import load_settings


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    settings = load_settings(data_dir=str(tmp_path_factory.mktemp("data")), frontend_port=0)
    with (
        serve(settings) as address,
        httpx.Client(base_url=f"http://{address}", trust_env=False) as client,
    ):
        yield client


@pytest.mark.parametrize("view", ["", "zoom=99&area=1,2,3,4", "zoom=5&area=x"])
def test_a_bad_view_is_refused(http, view):
    assert http.get(f"/basemap.json?{view}").status_code == 400


def test_a_taken_port_is_a_clear_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = load_settings(data_dir=str(tmp_path), frontend_port=taken.getsockname()[1])
        with pytest.raises(ConflictError, match="XUNLU_FRONTEND_PORT"), serve(settings):
            pass


def test_off_loopback_the_page_needs_a_token(tmp_path):
    settings = load_settings(data_dir=str(tmp_path), host="0.0.0.0", frontend_port=0)
    with pytest.raises(ConflictError, match="XUNLU_TOKEN"), serve(settings):
        pass
