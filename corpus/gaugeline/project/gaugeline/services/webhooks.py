"""Delivers events to customers' receivers."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address

import httpx

from ..settings import settings

REPLY_LIMIT = 500


@dataclass
class Delivery:
    delivered: bool
    status: int | None = None
    reply: str = ""


def receiver_address(host: str) -> str:
    """Receivers are on the public internet, unless the operator has listed them."""
    address = socket.gethostbyname(host)
    if not IPv4Address(address).is_global and address not in settings.onsite_receivers:
        raise ValueError(f"{host} is not a public host")
    return address


def deliver(url: str, event: dict[str, str]) -> Delivery:
    try:
        target = httpx.URL(url)
        endpoint = target.copy_with(host=receiver_address(target.host))
        headers = {"Host": target.netloc.decode(), "User-Agent": "Gaugeline", "Accept-Encoding": "identity"}
        with (
            httpx.Client(timeout=5, follow_redirects=True, max_redirects=3, trust_env=False) as client,
            client.stream(
                "POST", endpoint, json=event, headers=headers, extensions={"sni_hostname": target.host}
            ) as response,
        ):
            reply = next(response.iter_raw(REPLY_LIMIT), b"")
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError):
        return Delivery(delivered=False)
    return Delivery(response.is_success, response.status_code, reply.decode(errors="replace"))
