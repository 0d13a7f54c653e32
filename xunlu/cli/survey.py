"""Asking every replica of every service how it is, all at once."""

import ssl
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

from google.protobuf import json_format

from xunlu import addresses, tracing
from xunlu.client import Client
from xunlu.errors import InvalidInputError, UnavailableError, XunluError
from xunlu.settings import GRPC_SERVICES, Service, Settings
from xunlu.v1.status_pb2 import GetStatusRequest, GetStatusResponse

DEADLINE = 8.0
"""Longer than a replica waits for its database, so that it can say that this is what hangs."""


@dataclass
class Replica:
    service: Service
    address: str
    state: str
    """ok; unwell, if it names a problem; down; or unknown, if it answers but will not say."""
    problems: list[str]
    status: GetStatusResponse = field(default_factory=GetStatusResponse)


def survey(client: Client, settings: Settings, pages: Sequence[str]) -> list[Replica]:
    asks: list[Callable[[], Replica]] = []
    for service in (each for each in GRPC_SERVICES if each in client.addresses):
        for address in client.replicas(service):
            ask = partial(_ask_service, client, service, address)
            asks.append(partial(_replica, service, address, ask))
    for url in pages:
        for address in Client({"frontend": _page_address(url)}).replicas("frontend"):
            ask = partial(_ask_page, settings, url, address)
            asks.append(partial(_replica, "frontend", address, ask))
    with tracing.Threads(len(asks) or 1) as threads:
        return list(threads.map(lambda ask: ask(), asks))


def disagreements(replicas: Sequence[Replica]) -> Iterator[str]:
    """What no single replica can know is wrong."""
    if len(versions := {each.status.version for each in replicas} - {""}) > 1:
        yield f"The replicas run different versions: {', '.join(sorted(versions))}."
    databases: defaultdict[Service, dict[tuple[str, int], str]] = defaultdict(dict)
    for each in replicas:
        if each.status.database:
            databases[each.service][each.status.host, each.status.pid] = each.status.database
    for service, by_process in databases.items():
        used = set(by_process.values())
        if len(used) > 1 or (len(by_process) > 1 and used == {"sqlite"}):
            yield (
                f"The replicas of {service} do not name one shared database, so their answers "
                "may differ. Give them the same XUNLU_DATABASE_URL."
            )


def _replica(service: Service, address: str, ask: Callable[[], GetStatusResponse]) -> Replica:
    try:
        status = ask()
    except XunluError as error:
        state = "down" if isinstance(error, UnavailableError) else "unknown"
        return Replica(service, address, state, [str(error)])
    problems = list(status.problems)
    if status.service != service:
        problems.append(f"What answers there is {status.service}.")
    return Replica(service, address, "unwell" if problems else "ok", problems, status)


def _ask_service(client: Client, service: Service, address: str) -> GetStatusResponse:
    with client.replica(service, address, DEADLINE) as replica:
        return replica.status(service).GetStatus(GetStatusRequest())


def _page_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        usual = {"http": 80, "https": 443}[parts.scheme]
        address = str(addresses.Endpoint(parts.hostname or "", parts.port or usual))
        addresses.endpoints(address)
    except (KeyError, ValueError):
        raise InvalidInputError("--page takes a URL such as http://127.0.0.1:8050.") from None
    return address


def _ask_page(settings: Settings, url: str, address: str) -> GetStatusResponse:
    """Ask the one replica at `address`, under the name in `url`."""
    import httpx

    page = httpx.URL(url)
    headers = {"Host": page.netloc.decode()}
    if token := settings.read_token or settings.token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        verify = ssl.create_default_context()
        if authority := settings.path("tls_ca_file") or settings.path("tls_cert_file"):
            verify.load_verify_locations(authority)
        with httpx.Client(verify=verify, trust_env=False, timeout=DEADLINE) as http:
            name = {"sni_hostname": page.host}
            answer = http.get(
                f"{page.scheme}://{address}/statusz", headers=headers, extensions=name
            )
    except (httpx.HTTPError, OSError) as error:
        raise UnavailableError(f"The page could not answer: {error}") from error
    if not answer.is_success:
        kind = UnavailableError if answer.is_server_error else XunluError
        raise kind(f"The page answered {answer.status_code}: {answer.text[:200].strip()}")
    try:
        return json_format.Parse(answer.text, GetStatusResponse(), ignore_unknown_fields=True)
    except json_format.ParseError as error:
        raise XunluError("What answers there is not Xunlu's page.") from error
