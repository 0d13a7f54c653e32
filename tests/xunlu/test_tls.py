from functools import partial

import pytest
import trustme

from tests.xunlu.obedient import Obedient, port_of, push, serve
from xunlu import errors
from xunlu.client import Client
from xunlu.settings import Settings


@pytest.fixture
def issue(tmp_path):
    """Make the settings of a server whose certificate bears these names."""
    authority = trustme.CA()

    def settings(*names):
        leaf = authority.issue_cert(*names)
        parts = {"ca": authority.cert_pem, "cert": leaf.cert_chain_pems[0]}
        files = {}
        for part, pem in (parts | {"key": leaf.private_key_pem}).items():
            files[f"tls_{part}_file"] = str(tmp_path / f"{names[0]}.{part}")
            pem.write_to_path(files[f"tls_{part}_file"])
        return files

    return settings


def client_of(address, **settings):
    return Client({"crawler": address}, retries=False, settings=Settings(**settings))


@pytest.mark.parametrize("address", ["127.0.0.1:{}", "localhost:{}", "127.0.0.1:{},127.0.0.1:{}"])
def test_a_caller_that_trusts_the_authority_is_served(issue, address):
    files = issue("127.0.0.1", "localhost")
    replica = partial(serve, Obedient("a"), token="s" * 16, **files)
    with replica() as a, replica() as b:
        address = address.format(port_of(a), port_of(b))
        with client_of(address, token="s" * 16, tls_ca_file=files["tls_ca_file"]) as client:
            assert [push(client) for _ in range(4)] == ["a"] * 4


def test_one_replica_is_known_by_the_name_of_them_all(issue):
    files = issue("localhost")
    with (
        serve(Obedient("a"), **files) as address,
        client_of(f"localhost:{port_of(address)}", **files) as client,
        client.replica("crawler", address) as one,
    ):
        assert push(one) == "a"


def test_a_service_trusts_its_own_certificate_when_no_authority_is_named(issue):
    files = issue("127.0.0.1") | {"tls_ca_file": ""}
    with serve(Obedient("a"), **files) as address, client_of(address, **files) as client:
        assert push(client) == "a"


def test_a_certificate_must_bear_the_name(issue):
    files = issue("xunlu.test")
    with serve(Obedient("a"), **files) as address:
        with (
            client_of(address, **files) as client,
            pytest.raises(errors.UnavailableError, match="XUNLU_TLS_SERVER_NAME"),
        ):
            push(client)
        with client_of(address, **files, tls_server_name="xunlu.test") as client:
            assert push(client) == "a"


def test_another_authoritys_certificate_is_not_trusted(issue, tmp_path):
    trustme.CA().cert_pem.write_to_path(other := str(tmp_path / "other"))
    with (
        serve(Obedient(), **issue("127.0.0.1")) as at,
        client_of(at, tls_ca_file=other) as client,
        pytest.raises(errors.UnavailableError, match="XUNLU_TLS_CA_FILE"),
    ):
        push(client)


@pytest.mark.parametrize("side", ["server", "client"])
def test_neither_side_falls_back_to_plain_text(issue, side):
    files = {"server": {}, "client": {}} | {side: issue("127.0.0.1")}
    with (
        serve(Obedient(), **files["server"]) as at,
        client_of(at, **files["client"]) as client,
        pytest.raises(errors.UnavailableError, match="TLS"),
    ):
        push(client)


@pytest.mark.parametrize(
    ("setting", "file", "cause"),
    [
        ("tls_key_file", "", "both"),
        ("tls_cert_file", "", "both"),
        ("tls_key_file", "missing", "No such file"),
        ("tls_key_file", "b.test.key", "not the key of"),
        ("tls_cert_file", "a.test.key", "holds no certificate"),
    ],
)
def test_a_wrong_file_is_named(issue, tmp_path, setting, file, cause):
    issue("b.test")
    files = issue("a.test") | {setting: file and str(tmp_path / file)}
    with pytest.raises(errors.InvalidInputError, match=cause), serve(Obedient(), **files):
        pass
