"""The hosts that a sandbox may reach."""

import re
from ipaddress import IPv4Address
from typing import NamedTuple
from urllib.parse import urlsplit

from sinkbench.model.errors import SinkbenchError

_HOST_NAME = re.compile(r"[a-z0-9]([a-z0-9._-]{0,251}[a-z0-9])?")


class Host(NamedTuple):
    name: str
    port: int

    def __str__(self) -> str:
        return f"{self.name}:{self.port}"

    @property
    def address(self) -> IPv4Address | None:
        """Its address, where its name is one."""
        try:
            return IPv4Address("127.0.0.1" if self.name == "localhost" else self.name)
        except ValueError:
            return None


def parse_host(text: str) -> Host:
    """`name`, `name:port` or a URL. The port is 443 unless given, or implied by `http://`."""
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        name, port = parts.hostname or "", parts.port or (80 if parts.scheme == "http" else 443)
    except ValueError:
        name, port = "", 0
    if not _HOST_NAME.fullmatch(name):
        raise SinkbenchError(f"{text!r} is not a host; write a name or an IPv4 address, with a port unless it is 443")
    return Host(name, port)
