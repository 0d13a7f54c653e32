"""TLS and passwords, with nginx standing in for the security plug-in that this OpenSearch lacks."""

from urllib.parse import quote

import pytest
import trustme

from benchmarks.cluster.nginx import running_nginx
from benchmarks.cluster.stack import reserved_port
from xunlu.errors import ConflictError

pytestmark = pytest.mark.cluster

PASSWORD = "s3/cret,@#密"


@pytest.fixture
def guarded(opensearch, tmp_path):
    """The address of a guarded node. Its authority is in ca.pem, and a stranger's in other.pem."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    pem = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    (tmp_path / "users").write_text(f"me:{{PLAIN}}{PASSWORD}\n", "utf-8")
    with reserved_port() as port:
        server = f"""server {{
            listen 127.0.0.1:{port} ssl; ssl_certificate {pem}; ssl_certificate_key {pem};
            auth_basic search; auth_basic_user_file {tmp_path / "users"};
            location /search/ {{ proxy_pass {opensearch.urls[0]}/; }}
        }}"""
        with running_nginx(server, port):
            yield f"127.0.0.1:{port}/search/"


def test_a_password_may_be_a_setting_or_in_the_url(guarded, engine_at, built, holders, tmp_path):
    built({1: "a"})
    ca_file = str(tmp_path / "ca.pem")
    writer = engine_at(f"https://{guarded}", user="me", password=PASSWORD, ca_file=ca_file)
    assert writer.applied() == 1
    writer.write([], [(2, {"text": "a"})], 2)
    reader = engine_at(f"https://me:{quote(PASSWORD, safe='')}@{guarded}", ca_file=ca_file)
    assert holders(reader, "a") == [1, 2]


def test_strangers_are_refused_both_ways(guarded, engine_at, tmp_path, caplog):
    caplog.set_level("DEBUG")
    by_name = guarded.replace("127.0.0.1", "localhost")
    for address, password, ca_file, cause in [
        (guarded, "s3/wrong", tmp_path / "ca.pem", "denies access: HTTP 401"),
        (guarded, PASSWORD, tmp_path / "other.pem", "certificate verify failed"),
        (guarded, PASSWORD, "", "certificate verify failed"),
        (by_name, PASSWORD, tmp_path / "ca.pem", "Hostname mismatch"),
    ]:
        engine = engine_at(f"https://{address}", user="me", password=password, ca_file=str(ca_file))
        with pytest.raises(ConflictError, match=cause) as raised:
            engine.applied()
        assert "s3/" not in f"{raised.value}{caplog.text}"
