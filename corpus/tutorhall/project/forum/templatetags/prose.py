import re

from django import template
from django.utils.html import linebreaks
from django.utils.safestring import mark_safe

register = template.Library()

STYLES = [
    (re.compile(r"\*\*([^*<>]{1,200})\*\*"), r"<strong>\1</strong>"),
    (re.compile(r"`([^`<>]{1,200})`"), r"<code>\1</code>"),
]


@register.filter
def prose(body):
    """Paragraphs, with bold and code spans."""
    markup = linebreaks(body, True)
    for pattern, replacement in STYLES:
        markup = pattern.sub(replacement, markup)
    return mark_safe(markup)
