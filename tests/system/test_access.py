"""A whole stack behind tokens and TLS, used from this machine and as if from another."""

import stat

import pytest
import trustme

from xunlu.settings import GRPC_SERVICES, SERVICES, Settings
from xunlu.stack import lease

TOKEN, READ_TOKEN = "w-4be1c07d95aa31f8", "r-0f3d6e21b8c4970e"


@pytest.mark.parametrize("command", ["up", *(f"serve {name}" for name in SERVICES)])
def test_off_loopback_nothing_starts_without_a_token(command_on, tmp_path, command):
    refused = command_on(tmp_path, XUNLU_HOST="0.0.0.0")(*command.split(), status=1)
    assert "Set XUNLU_TOKEN" in refused.stderr


def test_a_stack_with_tokens_and_tls(command_on, tmp_path, notices):
    authority, data = trustme.CA(), tmp_path / "data"
    authority.cert_pem.write_to_path(ca := str(tmp_path / "ca.pem"))
    pair = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    pair.write_to_path(pem := str(tmp_path / "server.pem"))
    tls = {"XUNLU_TLS_CERT_FILE": pem, "XUNLU_TLS_KEY_FILE": pem, "XUNLU_TLS_CA_FILE": ca}
    server = command_on(data, XUNLU_TOKEN=TOKEN, XUNLU_READ_TOKEN=READ_TOKEN, **tls)
    with (
        server.running("up", "--port", "0"),
        lease(Settings(data_dir=str(data)), GRPC_SERVICES) as held,
    ):
        command_on(data)("import", notices)  # the directory's owner needs no setting
        assert stat.S_IMODE((data / "stack.sock").stat().st_mode) == 0o600
        assert not any(TOKEN in " ".join(each.cmdline()) for each in server.processes().values())

        def afar(**variables):
            where = {f"XUNLU_{name.upper()}_ADDRESS": at for name, at in held.addresses.items()}
            return command_on(tmp_path / "afar", XUNLU_TLS_CA_FILE=ca, **where, **variables)

        reader = afar(XUNLU_TOKEN=READ_TOKEN)
        assert [each["location"]["city"] for each in reader.search("解放东路")] == ["桂林市"]
        assert "may only read" in reader("import", notices, status=1).stderr
        assert "needs a token" in afar()("search", "解放东路", status=1).stderr
        afar(XUNLU_TOKEN=TOKEN)("reindex")

        elsewhere = command_on(data, XUNLU_DATABASE_URL="postgresql://127.0.0.1:0/other")
        assert "its files" in elsewhere("search", "解放东路", status=1).stderr
    logged = "".join(path.read_text() for path in (data / "logs").iterdir())
    assert "PERMISSION_DENIED" in logged
    assert TOKEN not in logged
    assert READ_TOKEN not in logged
