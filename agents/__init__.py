"""Players: minds, speakers and model back ends. These names are for writing your own."""

from typing import TYPE_CHECKING

from .turn import Mind, Speaker, Turn

if TYPE_CHECKING:
    from .chat_player import ChatPlayer

__all__ = ["ChatPlayer", "Mind", "Speaker", "Turn"]


def __getattr__(name: str) -> object:
    """`ChatPlayer` is imported on first use, since AutoGen is slow to load."""
    if name != "ChatPlayer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .chat_player import ChatPlayer

    return ChatPlayer
