"""The reader, tracker and planner that any task gets."""

from .reader import GeneralReader, reader_of
from .wording import word

__all__ = ["GeneralReader", "reader_of", "word"]
