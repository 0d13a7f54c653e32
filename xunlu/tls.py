"""The TLS settings as gRPC's credentials. gRPC would not say what is wrong with a file."""

import ssl
from pathlib import Path

import grpc

from xunlu.errors import InvalidInputError
from xunlu.settings import Settings


def server_credentials(settings: Settings) -> grpc.ServerCredentials:
    certificate, key = settings.path("tls_cert_file"), settings.path("tls_key_file")
    if not (certificate and key):
        raise InvalidInputError(
            "To serve with TLS, set both XUNLU_TLS_CERT_FILE and XUNLU_TLS_KEY_FILE."
        )
    pair = _read(key), _certificates(certificate)
    try:
        # With no password given, OpenSSL would ask the terminal for one.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError as error:
        raise InvalidInputError(
            f"{key} is not the key of {certificate} in PEM form with no passphrase."
        ) from error
    return grpc.ssl_server_credentials([pair])


def channel_credentials(settings: Settings) -> grpc.ChannelCredentials:
    """Trust the named authority; with none, the system's and our own certificate."""
    if authority := settings.path("tls_ca_file"):
        return grpc.ssl_channel_credentials(_certificates(authority))
    files = settings.path("tls_cert_file"), ssl.get_default_verify_paths().cafile
    return grpc.ssl_channel_credentials(b"\n".join(_certificates(Path(f)) for f in files if f))


def _certificates(path: Path) -> bytes:
    content = _read(path)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except ssl.SSLError as error:
        raise InvalidInputError(f"{path} holds no certificate in PEM form.") from error
    return content


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"Cannot read the TLS file {path}: {error.strerror}.") from error
