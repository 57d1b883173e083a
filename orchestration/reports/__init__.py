"""Reports on stored runs: tables with intervals, in several formats, and plots."""

from .formats import render
from .report import Report, build_report
from .rows import game_rows
from .tables import ReportTable

__all__ = ["Report", "ReportTable", "build_report", "game_rows", "render"]
