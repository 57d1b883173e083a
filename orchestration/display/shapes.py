"""SVG shapes with named colours, text that is shortened to fit, and the file that holds them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from ..records.graph_export import without_controls

FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
# Each name has a light and a dark colour. No meaning rests on colour alone.
PALETTE = {
    "paper": ("#ffffff", "#171b22"),
    "ink": ("#1b2230", "#e7ebf2"),
    "muted": ("#5b6576", "#9ca7b8"),
    "rule": ("#cfd5df", "#3b4452"),
    "agree": ("#17784a", "#5fd09a"),
    "conflict": ("#c4302b", "#ff8a80"),
    "gold": ("#936400", "#f0c24b"),
    "seat0": ("#1f62b8", "#7db4ff"),
    "seat1": ("#ad5408", "#f5a962"),
    "seat2": ("#7445b8", "#c0a0fa"),
    "seat3": ("#08757e", "#5ccfd8"),
    "seat4": ("#ad3279", "#f593c8"),
    "seat5": ("#5c6b14", "#bacd62"),
}
# Drawn, not typed, so that they need no font. Each is centred on the origin.
_SIGNS = {
    "agree": "M-4 -2h8M-4 2h8",
    "conflict": "M-4 -2h8M-4 2h8M2.4 -5l-4.8 10",
    "right": "M-4.5 0.5l3 3.2l6 -7.4",
    "wrong": "M-3.6 -3.6l7.2 7.2M3.6 -3.6l-7.2 7.2",
    "false": "M0 -4v4.6M0 3.8v0.1",
    "star": "M0 -5.5l1.6 3.6l3.9 0.4l-2.9 2.6l0.8 3.9l-3.4 -2l-3.4 2l0.8 -3.9l-2.9 -2.6l3.9 -0.4z",
    "changed": "M0 -4.4l4.4 4.4l-4.4 4.4l-4.4 -4.4z",
    "up": "M0 0l4 8h-8z",
    "down": "M0 0l4 -8h-8z",
}
# Widths in em, rounded up from DejaVu Sans. Machines without the fonts of `FONT` mostly fall back
# on that one, and it is wider than they are, so text that fits in it fits in all of them.
_WIDTHS = {
    **dict.fromkeys("ijlI'", 0.29),
    **dict.fromkeys(" ,.’·", 0.32),
    **dict.fromkeys("f/:;|-", 0.36),
    **dict.fromkeys("rt()[]!", 0.41),
    **dict.fromkeys("szc“”?†", 0.54),
    **dict.fromkeys("kvxyFLPTYaoe", 0.62),
    **dict.fromkeys("wM#+<=>~&→", 0.85),
    **dict.fromkeys("mW@%…—", 1.0),
}
BOLD = 1.16
"""How much wider bold text is."""


def _tint(name: str, strength: float) -> tuple[str, str]:
    """A colour mixed into the paper's. Some converters to PDF ignore opacity, so none is used."""

    def mixed(colour: str, paper: str) -> str:
        pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(paper[1:]), strict=True)
        return "#" + bytes(round(b + strength * (a - b)) for a, b in pairs).hex()

    light, dark = map(mixed, PALETTE[name], PALETTE["paper"])
    return light, dark


PALETTE |= {
    f"{name}-{kind}": _tint(name, strength)
    for name in PALETTE
    for kind, strength in (("pale", 0.09), ("soft", 0.24))
    if name not in ("paper", "ink", "rule", "agree")
}


class Shape(NamedTuple):
    """An SVG element. `fill` and `stroke` hold names from the palette."""

    tag: str
    attributes: tuple[tuple[str, str | float], ...]
    text: str = ""
    whole: str = ""
    """All of a text that had to be shortened."""


def shape(tag: str, text: str = "", whole: str = "", **attributes: str | float) -> Shape:
    pairs = [(name.replace("_", "-"), value) for name, value in attributes.items()]
    return Shape(tag, tuple(pairs), text, whole)


@lru_cache(4096)
def box(x: float, y: float, width: float, height: float, rx: float, **paint: str | float) -> Shape:
    return shape("rect", "", "", x=x, y=y, width=width, height=height, rx=rx, **paint)


@lru_cache(4096)
def line(path: str, colour: str, width: float = 1.5, dashes: str = "none") -> Shape:
    return shape("path", d=path, stroke=colour, stroke_width=width, stroke_dasharray=dashes)


@lru_cache(4096)
def sign(name: str, x: float, y: float, colour: str) -> Shape:
    path, place = _SIGNS[name], f"translate({x:g} {y:g})"
    if path.endswith("z"):
        return shape("path", d=path, transform=place, fill=colour)
    return shape("path", d=path, transform=place, stroke=colour, stroke_width=1.7)


@lru_cache(4096)
def label(
    text: str,
    x: float,
    y: float,
    size: float = 12,
    colour: str = "ink",
    *,
    room: float = 1e4,
    bold: bool = False,
    anchor: str = "start",
) -> Shape:
    """One line of text, whose middle is at the height `y`."""
    text = without_controls(text)
    shown = shortened(text, size * (BOLD if bold else 1), room)
    more = {"font_weight": "bold"} if bold else {}
    more |= {} if anchor == "start" else {"text_anchor": anchor}
    whole, base = "" if shown == text else text, round(y + size * 0.35, 1)
    return shape("text", shown, whole, x=x, y=base, font_size=size, fill=colour, **more)


def seat_colour(seat: int) -> str:
    return f"seat{seat % 6}"


@lru_cache(4096)
def width_of(text: str, size: float) -> int:
    """The most room that the text is likely to take, whichever font draws it."""
    return round(size * sum(map(_em, text)))


def shortened(text: str, size: float, room: float) -> str:
    if width_of(text, size) <= room:
        return text
    used = size
    for end, character in enumerate(text):
        if (used := used + size * _em(character)) > room:
            return text[:end].rstrip() + "…"
    return text


def wrapped(text: str, size: float, room: float, most: int) -> list[str]:
    """At most `most` lines. The last takes all that is left, for `label` to shorten."""
    lines: list[str] = []
    while len(lines) < most - 1 and (fitting := shortened(text, size, room)) != text:
        space = text.rfind(" ", 0, len(fitting))
        end = space if space > 0 else len(fitting) - 1
        lines.append(text[:end])
        text = text[end:].lstrip()
    return [*lines, text]


def svg(shapes: Iterable[Shape], width: float, height: float, title: str) -> str:
    """Plain attributes and no style sheet, since those are what every converter understands."""
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" font-family="{FONT}" fill="none" '
        'stroke-linecap="round" stroke-linejoin="round">',
        f"<title>{escape(without_controls(title))}</title>",
    ]
    for tag, attributes, text, _ in shapes:
        written = " ".join(
            f"{name}={quoteattr(PALETTE[str(v)][0] if name in ('fill', 'stroke') else str(v))}"
            for name, v in attributes
        )
        lines.append(f"<{tag} {written}>{escape(text)}</{tag}>")
    return "\n".join([*lines, "</svg>"])


def _em(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return 0.76 if character.isupper() else 0.64
