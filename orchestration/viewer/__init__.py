"""A run as one self-contained page."""

from .page import view

__all__ = ["view"]
