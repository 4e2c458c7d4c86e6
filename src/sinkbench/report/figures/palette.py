"""Colours that stay apart under the common kinds of colour blindness: Okabe and Ito's, with greys."""

INK, MUTED, FAINT, TRACK = "#1c2430", "#586273", "#c9cfd8", "#eef1f5"
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
SERIES = tuple(zip((BLUE, ORANGE, GREEN, PINK, SKY, RED, INK), "osD^vPX", strict=True))
"""A colour and a marker for each line, so that colour is never the only sign."""
SUPPLEMENTARY = PINK
SHADES = 11


def rule_colour(metric: str, pale: bool = False) -> str:
    """`pale` is for a bar that carries dark marks."""
    return ORANGE if metric == "localized" else SKY if pale else BLUE


def shade_of(fraction: float) -> int:
    """The palest shade is kept for none and the darkest for all."""
    if fraction <= 0 or fraction >= 1:
        return 0 if fraction <= 0 else SHADES - 1
    return min(max(round(fraction * (SHADES - 1)), 1), SHADES - 2)
