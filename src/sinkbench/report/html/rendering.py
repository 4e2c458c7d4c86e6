"""Fills a template. A page needs nothing outside itself, and its policy lets it load nothing."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from sinkbench.model.wording import number
from sinkbench.report.figures.bars import Bars
from sinkbench.report.figures.chart import Chart
from sinkbench.report.figures.palette import DARK_SHADES, FAINT, INK, MUTED, SHADES, TRACK
from sinkbench.report.plain_text import inert
from sinkbench.study.store import encode

_DARK = {"#ffffff": "#14191f", INK: "#e6eaf0", MUTED: "#a5afbd", FAINT: "#566170", TRACK: "#28303a"}
"""What stands for each of a figure's neutral colours in the dark theme."""


def render(template: str, styles: Sequence[str], scripts: Sequence[str], **values: object) -> str:
    """The page, with those assets inside it, after the ones that every page has."""
    style = _assets("page.css", "tables.css", "bars.css", *styles, "print.css") + _shade_classes()
    script = _assets("print.js", *scripts)
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return _environment().get_template(template).render(style=style, script=script, policy=policy, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_defused,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(picture=_picture, number=number, per_cent="{:.2%}".format)
    environment.tests["bars"] = lambda drawing: isinstance(drawing, Bars)
    environment.policies["json.dumps_function"] = lambda value, **_: encode(value).decode()
    return environment


def _defused(value: object) -> object:
    """Escaping stops markup, but not the characters that reorder a line or that UTF-8 cannot hold."""
    return inert(value) if type(value) is str else value


def _assets(*names: str) -> str:
    return "\n".join((files(__package__) / "assets" / name).read_text(encoding="utf-8") for name in names)


def _shade_classes() -> str:
    light, dark = (
        "".join(f".shade-{at}{{background:{fill}}}" for at, fill in enumerate(fills)) for fills in (SHADES, DARK_SHADES)
    )
    return f"{light}@media screen and (prefers-color-scheme:dark){{{dark}}}"


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _figure_style() -> str:
    """Figures are laid out in a wide font, so their text also fits in the narrower ones of the page."""
    font = 'text{font-family:-apple-system,"Segoe UI",Roboto,Arial,sans-serif!important}'
    dark = "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in _DARK.items()
        for paint in ("fill", "stroke")
    )
    return f"<style>{font}@media (prefers-color-scheme:dark){{{dark}}}</style>"


def _picture(chart: Chart) -> str:
    """As an image, an SVG can run nothing, and its styles and ids stay its own."""
    drawing = chart.render("svg", captioned=False).replace(b"</svg>", f"{_figure_style()}</svg>".encode())
    return f"data:image/svg+xml;base64,{b64encode(drawing).decode()}"
