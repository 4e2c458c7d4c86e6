"""Joining and leaving a list."""

from peewee import SQL

from ..models import Subscriber, now
from . import post, webhooks

SORTABLE = ("email", "name", "requested_at", "confirmed_at")
PAGE_SIZE = 50


def request_subscription(publication, email, name):
    """Ask the owner of the address to confirm. An address that is already known gets no second mail."""
    subscriber, created = Subscriber.get_or_create(publication=publication, email=email, defaults={"name": name})
    if created:
        post.send_invitation(publication, subscriber)
        webhooks.announce(publication, "requested", subscriber)


def confirm(subscriber):
    if subscriber.confirmed_at is None:
        subscriber.confirmed_at = now()
        subscriber.save()
        webhooks.announce(subscriber.publication, "confirmed", subscriber)


def unsubscribe(subscriber):
    subscriber.delete_instance()
    webhooks.announce(subscriber.publication, "unsubscribed", subscriber)


def roll(publication, sort, page):
    """One page of subscribers. `sort` is a column, with a leading minus for descending order."""
    column = sort.removeprefix("-")
    if column not in SORTABLE:
        column = "requested_at"
    direction = "DESC" if sort.startswith("-") else "ASC"
    return list(publication.subscribers.order_by(SQL(f"{column} {direction}")).paginate(page, PAGE_SIZE))
