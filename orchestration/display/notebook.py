"""A game as HTML for a notebook: its transcript, its outcome and its last belief graph."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from io import StringIO

from rich.console import Console

from minddial.environments import View

from ..records.current_beliefs import CurrentBeliefs
from ..records.events import Ended, Event, Moved
from .text import safe
from .transcript import event_lines, outcome_lines, transcript_table

_FRAME = '<pre style="white-space: pre-wrap; font: 13px/1.35 monospace">{code}</pre>'


def game_html(title: str, views: Sequence[View], events: Iterable[Event], svg: str) -> str:
    """The picture is an image, so that its styles cannot reach the rest of the page."""
    console = Console(file=StringIO(), width=100, record=True, force_jupyter=False)
    current, names, lines = CurrentBeliefs(views), views[0].names, []
    closing: Sequence[tuple[str, str]] = ()
    for event in events:
        current(event)
        if isinstance(event, Moved):
            lines += event_lines(current, event)
        elif isinstance(event, Ended):
            closing = outcome_lines(event.outcome, names)
    console.print(safe(title, "bold"))
    console.print(transcript_table(lines, names))
    for heading, sentence in closing:
        console.print(safe(f"{heading}:", "bold"), safe(sentence))
    html = console.export_html(inline_styles=True, code_format=_FRAME)
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return html + f'<img alt="The beliefs at the last move" src="{source}">' * bool(svg)
