"""Builds the page. Its content security policy allows its own script, and no network request."""

import base64
import hashlib
import tempfile
import webbrowser
import zlib
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from minddial.environments import InputError

from ..display.shapes import FONT, PALETTE
from ..records.fork_origin import CHANGED, ForkOrigin
from ..records.game import Game
from ..records.run import Run
from ..records.writing import write_output
from .content import Data, game_content
from .results import results_content

MOST_GAMES = 1000
MOST_BYTES = 200 * 2**20
"""The limit on the compressed games. Browsers refuse a page of a few times that size."""
_SCRIPTS = ("dom.js", "picture.js", "charts.js", "minds.js", "game.js", "results.js", "run.js")


def view(
    run: Run | str | Path,
    out: str | Path | None = None,
    *,
    game: str | int | None = None,
    games: int | None = None,
) -> dict[str, Any]:
    """Writes a run as one HTML page, which works offline.

    Args:
        run: The run, or its folder.
        out: The file to write. Without it, a temporary file is written and opened in the browser.
        game: A game's id, or its scenario's number. The page includes that game and opens at it.
        games: The most games to include, 1,000 by default. The results cover the whole run.

    Returns:
        What `minddial view --json` prints: the path as `page`, the numbers of `games` included and
        `left_out`, and whether a browser was `opened`.

    Example:
        >>> view("runs/camp", "camp.html", game=3)["page"]
        'camp.html'
    """
    stored = run if isinstance(run, Run) else Run(run)
    if games is not None and games < 1:
        raise InputError(f"A page cannot hold {games} games. Ask for 1 or more.")
    first = None if game is None else stored.game(game)
    origin = next((ForkOrigin.of(cell.settings) for cell in stored.manifest.cells.values()), None)
    if origin and not first:
        changed = (one for one in stored.games() if one.setup.cell == CHANGED)
        first = min(changed, key=lambda one: one.setup.repeat, default=None)
    wanted, total = _chosen(stored, games or MOST_GAMES, first)
    packed = _pack(stored, wanted, first, origin)
    data = {
        "name": stored.folder.resolve().name,
        "total": max(total, len(packed)),
        "start": first and first.id,
        "games": [entry for entry, _ in packed],
        "palette": {name: light for name, (light, _) in PALETTE.items()},
        "font": FONT,
        **results_content(stored, origin),
    }
    if out is None:
        path = Path(tempfile.mkdtemp(prefix="minddial-")) / "view.html"
    else:
        path = Path(out).expanduser()
    write_output(path, _html(data, packed))
    opened = out is None and webbrowser.open(path.as_uri())
    left_out = max(total - len(packed), 0)
    return {"page": str(path), "games": len(packed), "left_out": left_out, "opened": opened}


def _chosen(run: Run, most: int, first: Game | None) -> tuple[set[str], int]:
    """The ids of each cell's lowest-numbered games, in equal shares, and how many there are."""
    setups = [result.setup for result in chain(run.results(), run.unfinished())]
    setups.sort(key=lambda setup: (setup.index, setup.repeat))
    seen, ranks = Counter[str](), {}
    for setup in setups:
        seen[setup.cell] += 1
        ranks[setup.id] = 0 if first and setup.id == first.id else seen[setup.cell]
    return set(sorted(ranks, key=ranks.__getitem__)[:most]), len(ranks)


def _pack(
    run: Run, wanted: set[str], first: Game | None, origin: ForkOrigin | None
) -> list[tuple[Data, str]]:
    """Each game's entry in the list, and its content as compressed text."""
    cells = {label: place for place, label in enumerate(run.manifest.cells)}
    packed, size = {}, 0
    for game in chain([first] if first else [], run.games(), run.unfinished()):
        if game.id in wanted:
            wanted.remove(game.id)
            cell = run.manifest.cells.get(game.setup.cell)
            entry, content = game_content(game, origin, cell.original if cell else None)
            text = base64.b64encode(zlib.compress(to_json(content, inf_nan_mode="null"))).decode()
            setup, size = game.setup, size + len(text)
            place = (cells.get(setup.cell, 0), setup.index, setup.repeat, game.id)
            packed[place] = entry, text
        if not wanted or size > MOST_BYTES:
            break
    return [packed[place] for place in sorted(packed)]


def _html(data: Data, packed: list[tuple[Data, str]]) -> str:
    def part(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    colours = "".join(f"--{name}:light-dark({a},{b});" for name, (a, b) in PALETTE.items())
    style = f":root{{{colours}}}\n{part('page.css')}"
    script = "\n".join(['"use strict";', *map(part, _SCRIPTS)])
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # With no "<" in it, no text of the run can end its element.
    run = to_json(data).decode().replace("<", "\\u003c")
    blocks = (f'<script type="text/plain" class="packed">{text}</script>' for _, text in packed)
    return part("page.html").format(
        policy=policy, style=style, run=run, games="\n".join(blocks), script=script
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
