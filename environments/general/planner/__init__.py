"""The general `planner` speaker: from beliefs to claims, words and actions."""

from .planner import GeneralPlanner

__all__ = ["GeneralPlanner"]
