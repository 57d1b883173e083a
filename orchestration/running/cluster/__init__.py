"""Playing a run's games on a Ray cluster. Importing this package imports no Ray."""

from .connection import require_ray
from .engine import ray_engine

__all__ = ["ray_engine", "require_ray"]
