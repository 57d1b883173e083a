"""`minddial report`."""

from argparse import Namespace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from minddial.environments import InputError

from ..records.writing import write_output
from .arguments import Commands, Result, Unfinished, add_prices, command

if TYPE_CHECKING:
    from ..reports import Report

_FORMATS = {".txt": "text", ".md": "markdown", ".csv": "csv", ".tex": "latex", ".json": "json"}


def add(commands: Commands) -> None:
    parser = command(commands, "report", "tables with intervals, and plots, for stored runs", run)
    add = parser.add_argument
    add("runs", nargs="+", metavar="RUN", help="a run's folder")
    add("--baseline", metavar="CELL", help="compare with this cell (default: each at level none)")
    add(
        "--format",
        type=str.lower,
        choices=list(_FORMATS.values()),
        help="default: from --out, or else text",
    )
    add("--out", type=Path, metavar="FILE", help="write to a file instead of standard output")
    add("--plots", type=Path, metavar="DIR", help="write each plot there, as PNG and PDF")
    add("--full", action="store_true", help="for a scorecard, every table of its cells")
    add_prices(parser)


def run(args: Namespace) -> Result:
    import json

    from ..display.text import make_console
    from ..reports import build_report, render
    from ..reports.formats import show
    from ..scorecard.report import Scorecard
    from ..scorecard.suite import is_scorecard
    from ..study.folder import is_study
    from ..study.report import StudyReport

    form = args.format or (_FORMATS.get(args.out.suffix.lower()) if args.out else "text")
    if form is None:
        raise InputError(
            f"Cannot tell a format from {args.out}. End its name in one of "
            f"{', '.join(_FORMATS)}, or add --format."
        )
    report: Report | StudyReport | Scorecard
    in_full = args.full or args.baseline or args.plots or args.price or len(args.runs) > 1
    if is_scorecard(args.runs[0]) and not in_full:
        report = Scorecard(args.runs[0])
    elif not any(map(is_study, args.runs)):
        report = build_report(args.runs, args.baseline, dict(args.price))
    elif len(args.runs) > 1 or args.plots or args.price:
        raise InputError("A study has its own report: give its folder alone, and no plot or price.")
    else:
        report = StudyReport(args.runs[0], args.baseline)
    result = report.as_json()
    if args.plots and not isinstance(report, StudyReport | Scorecard):
        result["plots"] = _write_plots(report, args.plots)
    if form == "text" and not args.out and not args.json:
        show(make_console(), report.tables)
    elif args.out or not args.json:
        if form == "json":
            text = json.dumps(result, indent=2) + "\n"
        elif form == "csv" and isinstance(report, StudyReport):
            text = report.as_csv()
        else:
            text = render(report.tables, form)
        if args.out:
            write_output(args.out, text)
        else:
            print(text, end="")
    if not (isinstance(report, StudyReport) or report.complete):
        count = result["missing"] or "Some"
        raise Unfinished(
            f"{count} games are missing, so these figures are not those of the whole run. Copy "
            "the run again, or repeat the command that made it, which plays what is missing.",
            result,
        )
    return result


def _write_plots(report: "Report", folder: Path) -> list[str]:
    from matplotlib import rc_context

    from ..display.text import make_console, safe

    written = []
    for name, figure in report.plots().items():
        for kind in ("png", "pdf"):
            image = BytesIO()
            with rc_context({"pdf.fonttype": 42}):  # Publishers refuse the default, Type 3.
                figure.savefig(image, format=kind, dpi=150)
            write_output(path := folder / f"{name}.{kind}", image.getvalue())
            written.append(str(path))
    note = f"Wrote {len(written) // 2} plots to {folder}" if written else "No game to plot yet."
    make_console(stderr=True).print(safe(note, "dim"), soft_wrap=True)
    return written
