"""Compose plain-text mail and leave it in the outbox."""

import uuid
from email.message import EmailMessage
from email.utils import formataddr, formatdate

from flask import current_app, url_for
from jinja2 import Environment, TemplateError

from ..models import Issue, now
from . import typeset

letters = Environment(keep_trailing_newline=True)

ISSUE_LAYOUT = """\
Hello {{ name }},

{{ text }}

Leave this list: {{ unsubscribe_url }}
--
"""

INVITATION = """\
Hello {{ name }},

Someone, probably you, asked for {{ publication }} to be sent to {{ email }}.
Confirm it here: {{ confirm_url }}

If it was not you, do nothing.
"""


class LetterError(Exception):
    pass


def link(endpoint, **values):
    return current_app.config["PUBLIC_URL"] + url_for(endpoint, **values)


def merge_tags(publication, subscriber):
    return {
        "name": subscriber.name or "reader",
        "email": subscriber.email,
        "publication": publication.title,
        "archive_url": link("reader.archive", slug=publication.slug),
    }


def issue_letter(publication, text, subscriber):
    tags = merge_tags(publication, subscriber)
    unsubscribe_url = link("reader.unsubscribe", token=subscriber.token)
    layout = ISSUE_LAYOUT + publication.footer
    try:
        return letters.from_string(layout).render(text=text, unsubscribe_url=unsubscribe_url, **tags)
    except TemplateError as error:
        raise LetterError("Check the merge tags in your footer.") from error


def spool(publication, subscriber, subject, text):
    message = EmailMessage()
    message["From"] = formataddr((publication.slug, current_app.config["SENDER"]))
    message["To"] = subscriber.email
    message["Date"] = formatdate()
    # A subject is literal text, never an encoded word.
    message["Subject"] = subject.replace("=?", "= ?")
    message.set_content(text)
    (current_app.config["OUTBOX"] / f"{uuid.uuid4()}.eml").write_bytes(message.as_bytes())


def invitation_letter(publication, subscriber):
    confirm_url = link("reader.confirm", token=subscriber.token)
    return letters.from_string(INVITATION).render(confirm_url=confirm_url, **merge_tags(publication, subscriber))


def send_invitation(publication, subscriber):
    spool(publication, subscriber, f"Confirm {publication.title}", invitation_letter(publication, subscriber))


def send_issue(issue):
    """Mail an issue to every confirmed reader, once. Returns how many there were."""
    publication = issue.publication
    text = typeset.as_text(issue.body)
    batch = [(reader, issue_letter(publication, text, reader)) for reader in publication.readers()]
    unsent = (Issue.id == issue.id) & Issue.sent_at.is_null()
    if not Issue.update(sent_at=now(), recipients=len(batch)).where(unsent).execute():
        raise LetterError("This issue has already been sent.")
    for reader, letter in batch:
        spool(publication, reader, issue.subject, letter)
    return len(batch)
