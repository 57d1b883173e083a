"""The errors that people are meant to read. Each message names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class MindDialError(Exception):
    """A job could not finish. The command line prints the message and exits with status 1."""


class InputError(MindDialError):
    """Bad usage or bad input. The command line prints the message and exits with status 2."""


class IllegalMove(Exception):
    """A move breaks the rules. Its seat hears the message, which must reveal no secret."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a mistyped name: it offers the nearest valid one, and lists them all."""
    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listing = f"Choose from: {', '.join(names)}." if names else "There are none."
    return InputError(f"Unknown {kind} '{name[:80]}'.{hint} {listing}")


def missing_extra(extra: str, needed_for: str) -> InputError:
    """The error for an optional dependency that is not installed."""
    return InputError(
        f"{needed_for} needs the '{extra}' extra. "
        f'Install it from a MindDial checkout with: pip install ".[{extra}]"'
    )
