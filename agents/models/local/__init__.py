"""Local transformers models. Importing this package imports no torch."""

from .model import check, open_model

__all__ = ["check", "open_model"]
