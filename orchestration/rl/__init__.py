"""Training on games by reward: a PettingZoo environment, and preference pairs from runs."""

from .api import aec_env
from .pairs import preference_pairs

__all__ = ["aec_env", "preference_pairs"]
