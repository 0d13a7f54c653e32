"""A service's address: one HOST:PORT, a DNS name with many records, or a list of either."""

import ipaddress
import re
import socket
from contextlib import suppress
from typing import NamedTuple

# gRPC's own spellings, such as `dns:///index:7053` and `ipv4:10.0.0.1:7053,10.0.0.2:7053`.
_SCHEME = re.compile(r"^(dns://[^/]*/|ipv[46]:)")
_ENDPOINT = re.compile(r"(?:\[(?P<ipv6>[\w:.%]+)\]|(?P<host>[\w.-]+)):(?P<port>[0-9]{1,5})")


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_named(self) -> bool:
        with suppress(ValueError):
            return not ipaddress.ip_address(self.host)
        return True


def endpoints(address: str) -> list[Endpoint]:
    """The entries of an address, parted by commas or spaces. Raises `ValueError`.

    >>> [str(each) for each in endpoints("index:7053, [::1]:7053")]
    ['index:7053', '[::1]:7053']
    """
    found = []
    for entry in _SCHEME.sub("", address).replace(",", " ").split() or [address]:
        match = _ENDPOINT.fullmatch(entry)
        if not match or int(match["port"]) > 65535:
            raise ValueError("must be HOST:PORT, or several parted by commas")
        found.append(Endpoint(match["ipv6"] or match["host"], int(match["port"])))
    return found


def resolve(endpoint: Endpoint) -> list[Endpoint]:
    """The replicas behind an entry now: none if its name is unknown.

    A host with addresses of both families is one replica, so IPv6 counts only in want of IPv4.
    """
    if not endpoint.is_named:
        return [endpoint]
    for family in (socket.AF_INET, socket.AF_INET6):
        with suppress(OSError, UnicodeError):
            records = socket.getaddrinfo(*endpoint, family, socket.SOCK_STREAM)
            return sorted({Endpoint(str(record[4][0]), endpoint.port) for record in records})
    return []


def target(address: str) -> str:
    """The address as gRPC wants it. gRPC follows one name by itself, but lists only numbers.

    >>> target("index:7053"), target("10.0.0.1:1,10.0.0.2:2"), target("10.0.0.1:1,[::1]:2")
    ('dns:///index:7053', 'ipv4:10.0.0.1:1,10.0.0.2:2', 'ipv6:[::ffff:10.0.0.1]:1,[::1]:2')
    """
    entries = endpoints(address)
    if len(entries) == 1 and entries[0].is_named:
        return address if address.startswith("dns://") else f"dns:///{entries[0]}"
    replicas = list(dict.fromkeys(replica for entry in entries for replica in resolve(entry)))
    if not replicas:
        return f"dns:///{entries[0]}"  # whose calls fail with the resolver's own reason
    if not any(":" in host for host, _ in replicas):
        return "ipv4:" + ",".join(map(str, replicas))
    mapped = (Endpoint(host if ":" in host else f"::ffff:{host}", port) for host, port in replicas)
    return "ipv6:" + ",".join(map(str, mapped))
