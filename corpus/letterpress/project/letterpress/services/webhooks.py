"""Tell a writer's own systems when their list changes."""

import ipaddress

import httpx
from flask import current_app


def routable(address):
    return address.is_global or any(address in network for network in current_app.config["WEBHOOK_NETWORKS"])


def acceptable(text):
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    if url.scheme not in ("http", "https") or url.host in ("", "localhost"):
        return False
    try:
        return routable(ipaddress.ip_address(url.host))
    except ValueError:
        return True


def deliver(url, payload):
    """Post one event, and describe the outcome for the settings page."""
    with httpx.Client(timeout=4, trust_env=False) as client, client.stream("POST", url, json=payload) as response:
        opening = next(response.iter_raw(200), b"")
        return f"{response.status_code} {opening.decode(errors='replace')}"


def announce(publication, event, subscriber):
    if not publication.webhook_url:
        return
    try:
        result = deliver(publication.webhook_url, {"event": event, "email": subscriber.email})
    except (httpx.HTTPError, OSError, UnicodeError):
        result = "No answer"
    publication.webhook_result = result
    publication.save()
