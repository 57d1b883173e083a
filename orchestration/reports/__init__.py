"""Reports on stored runs: tables with intervals, in several formats, and plots."""

from .formats import render
from .report import Report, build_report
from .rows import belief_rows, game_rows
from .tables import ReportTable

__all__ = ["Report", "ReportTable", "belief_rows", "build_report", "game_rows", "render"]
