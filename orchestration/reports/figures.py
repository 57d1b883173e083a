"""A report's plots."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from .report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plots(report: Report) -> Mapping[str, "Figure"]:
    """Each plot that the report has data for, by a name that is fit for a file."""
    return {}
