"""Jinja filters."""

import html
import re
from datetime import date

from markupsafe import Markup, escape

LINK = re.compile(r"https?://\S+")


def init_app(app):
    for function in (long_date, notice_html, highlight):
        app.add_template_filter(function)


def long_date(value):
    day = date.fromisoformat(value)
    return f"{day:%A} {day.day} {day:%B}"


def notice_html(body):
    """Keep a notice's line breaks and make its web addresses clickable."""
    text = html.escape(body, quote=False)
    text = LINK.sub(r'<a href="\g<0>" rel="noopener nofollow">\g<0></a>', text)
    return "<br>".join(text.splitlines())


def highlight(text, term):
    """Mark the first place where a search term occurs."""
    start = text.lower().find(term.lower()) if term else -1
    if start < 0:
        return text
    end = start + len(term)
    before, match, after = (escape(part) for part in (text[:start], text[start:end], text[end:]))
    return Markup(f"{before}<mark>{match}</mark>{after}")
