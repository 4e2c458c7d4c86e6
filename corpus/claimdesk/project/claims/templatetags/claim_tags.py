import html
import re

from django import template
from django.utils.html import escape
from django.utils.safestring import mark_safe

register = template.Library()

LINK = re.compile(r"https?://\S+")


@register.filter
def pounds(pence):
    return f"£{pence / 100:,.2f}"


@register.filter
def prose(text):
    """Keep a comment's line breaks and make its links clickable."""
    body = html.escape(text, quote=False)
    body = LINK.sub(r'<a href="\g<0>" rel="noreferrer">\g<0></a>', body)
    return mark_safe(body.replace("\n", "<br>"))


@register.filter
def highlight(text, term):
    """Mark the places where a search term occurs."""
    if not term:
        return text
    pieces = re.split(f"({re.escape(term)})", text, flags=re.IGNORECASE)
    marked = [f"<mark>{piece}</mark>" if index % 2 else piece for index, piece in enumerate(map(escape, pieces))]
    return mark_safe("".join(marked))
