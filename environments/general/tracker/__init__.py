"""The general `bayes` mind: from claims and perceptions to beliefs of both orders."""

from .tracker import NOTHING_FITS, GeneralTracker

__all__ = ["NOTHING_FITS", "GeneralTracker"]
