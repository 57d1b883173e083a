"""The week, and a calendar of it."""

from collections.abc import Mapping, Sequence

from .. import Table

DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri")
HOURS = {"10am": 10, "11am": 11, "2pm": 14, "3pm": 15}
TIMES = tuple(f"{day} {hour}" for day in DAYS for hour in HOURS)
SLOT = "time"

RATINGS = ("busy", "poor", "good", "best")
"""Each is worth its index in points."""
POINTS = (0,) * 8 + (1, 2, 3) * 4
"""Every calendar is a shuffle of these."""

Calendar = tuple[int, ...]
"""A player's points for each of `TIMES`."""


def write_calendar(calendar: Calendar) -> Table:
    cells = iter(RATINGS[points] for points in calendar)
    return Table(("Day", *HOURS), [(day, *(next(cells) for _ in HOURS)) for day in DAYS])


def read_calendar(table: Table) -> Mapping[str, int]:
    points = [RATINGS.index(cell) for row in table.rows for cell in row[1:]]
    return dict(zip(TIMES, points, strict=True))


def totals(calendars: Sequence[Calendar]) -> dict[str, int]:
    """What each time is worth to the group: nothing, if anybody is busy."""
    columns = zip(TIMES, zip(*calendars, strict=True), strict=True)
    return {time: sum(points) if all(points) else 0 for time, points in columns}
