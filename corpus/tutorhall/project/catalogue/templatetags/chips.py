from urllib.parse import urlencode

from django import template
from django.utils.safestring import mark_safe

register = template.Library()


@register.simple_tag
def filter_chip(label, **remaining):
    """An active filter, with a link to the same page without it."""
    link = "?" + urlencode(remaining, doseq=True)
    return mark_safe(f'<span class="chip">{label} <a href="{link}" aria-label="Remove">&times;</a></span>')
