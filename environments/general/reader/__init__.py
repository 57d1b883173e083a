"""The reader that any task gets: it turns words into claims, by rules."""

from .dialogue import GeneralReader, reader_of

__all__ = ["GeneralReader", "reader_of"]
