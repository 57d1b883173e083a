"""Training on games by reward: a PettingZoo environment, and preference pairs from runs."""

from .api import aec_env

__all__ = ["aec_env"]
