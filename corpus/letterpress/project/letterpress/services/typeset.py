"""Turn an issue's Markdown into a web page or into the text of a mail."""

import subprocess

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

TAGS = {"a", "blockquote", "br", "code", "em", "h1", "h2", "h3", "hr", "li", "ol", "p", "pre", "strong", "ul"}
DEFAULT_WIDTH = 72


def as_html(source):
    html = MarkdownIt("commonmark").render(source)
    return Markup(nh3.clean(html, tags=TAGS, url_schemes={"http", "https", "mailto"}))


def columns(width):
    try:
        return min(max(int(width), 30), 120)
    except (TypeError, ValueError):
        return DEFAULT_WIDTH


def as_text(source, width=None):
    """Wrap long lines at blanks, and leave the writer's own line breaks alone."""
    command = f"expand -t 4 | fold -s -w {columns(width)}"
    result = subprocess.run(command, shell=True, input=source.encode(), capture_output=True, check=True, timeout=10)
    return result.stdout.decode(errors="replace")
