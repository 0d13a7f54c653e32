"""A command's settings against those of the running stack that it joins."""

import logging
from collections.abc import Mapping

import msgspec

from xunlu.errors import ConflictError
from xunlu.settings import Service, Settings

_TLS = ("tls_cert_file", "tls_ca_file", "tls_server_name")

log = logging.getLogger(__name__)


def terms(stack: Settings) -> dict[str, str]:
    """What a supervisor tells each command that joins it."""
    return {
        "database": stack.database,
        "engine": stack.engine,
        "token": stack.token,
        "tls_server_name": stack.tls_server_name,
        "tls_cert_file": str(stack.path("tls_cert_file") or ""),
        "tls_ca_file": str(stack.path("tls_ca_file") or ""),
    }


def settled(own: Settings, stack: Mapping[str, str], addresses: Mapping[Service, str]) -> Settings:
    """The settings to call a stack with, unless it holds other data than the command means."""
    theirs, ours = stack.get("database", ""), own.database
    if theirs != ours:
        where = "another database" if theirs and ours else "PostgreSQL" if theirs else "its files"
        difference = f"keep their data in {where}, unlike this command"
        raise _conflict(own, difference, "XUNLU_DATABASE_URL")
    for service, address in addresses.items():
        if own.remote_address(service) not in ("", address):
            difference = f"have {service} at {address}, unlike this command"
            raise _conflict(own, difference, f"XUNLU_{service.upper()}_ADDRESS")
    engine = stack.get("engine", own.engine)
    if own.engine not in (engine, Settings().engine):
        # Every engine holds the same tetrads, so the answers are still right.
        log.warning("The running services use %s. Restart them to use %s.", engine, own.engine)
    return msgspec.structs.replace(
        own,
        token=own.token or ("" if own.read_token else stack.get("token", "")),
        tls_key_file="",
        **{name: stack.get(name, "") for name in _TLS},
    )


def _conflict(own: Settings, difference: str, variable: str) -> ConflictError:
    return ConflictError(
        f"The services running on {own.directory} {difference}. "
        f"Give it the same {variable} or another --data-dir, or stop them."
    )
