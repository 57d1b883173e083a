"""Players: minds, speakers and model back ends. These names are for writing your own."""

from .turn import Mind, Speaker, Turn

__all__ = ["Mind", "Speaker", "Turn"]
