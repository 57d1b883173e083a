"""The tables of what happened on the way: beliefs, failures, bad answers, tokens and cost."""

from collections import Counter
from collections.abc import Iterator, Sequence

from minddial.agents.models.budget import Spent

from ..records.fork_origin import ForkOrigin
from .answers import AnswerCounts
from .cell_results import ACCURACY, CellResults, Column
from .results import entry
from .spending import Prices, cost, unpriced_notes
from .tables import ReportTable


def beliefs(title: str, cells: Sequence[CellResults]) -> Iterator[ReportTable]:
    def last(values: Sequence[float]) -> str:
        return f"{values[-1]:.1f}" if values else "n/a"

    column = Column(ACCURACY)
    rows = [
        [c.name, entry(c, column), last(c.agreement.percentages()), last(c.reading.percentages())]
        for c in cells
        if c.answers[0].beliefs
    ]
    headings = ["Cell", column.label, "Agreement at the end (%)", "Partner read at the end (%)"]
    note = (
        "Shares of slots. Right: a belief names the task's solution, over all turns. Agreement: "
        "two first-order beliefs name one value. Partner read: a second-order belief names the "
        "partner's own. Unknown never counts."
    )
    if not all(cell.is_self_play for cell in cells):
        note += " Where players are unlike, right and partner read are of player 1's beliefs."
    if rows:
        yield ReportTable(f"{title}: beliefs", headings, rows, [note])


def failures(title: str, cells: Sequence[CellResults]) -> Iterator[ReportTable]:
    reasons = _commonest([cell.failures for cell in cells])
    rows = [
        [cell.name, str(cell.failures.total())]
        + [str(cell.failures[name]) for name in reasons]
        + [str(cell.summary.errors), str(cell.abandoned)]
        for cell in cells
    ]
    notes = [
        "Scored games that did not succeed, by how they ended. Errors and abandoned games are "
        "not scored, and the command that made the run plays them again.",
        *(f"The last error of {c.name}: {c.last_error[:300]}" for c in cells if c.last_error),
    ]
    if any(count != "0" for row in rows for count in row[1:]):
        headings = ["Cell", "Failed", *reasons, "Errors", "Abandoned"]
        yield ReportTable(f"{title}: why games failed", headings, rows, notes)


def answers(title: str, cells: Sequence[CellResults]) -> Iterator[ReportTable]:
    named = [pair for cell in cells for pair in _answers_by_kind(cell)]
    troubled = any(one.refused or one.counted or one.unreadable_beliefs for _, one in named)
    if not troubled and not any(cell.spent for cell in cells):
        return
    reasons = list(dict.fromkeys(["unreadable", *_commonest([one.refused for _, one in named])]))
    events = _commonest([one.counted for _, one in named])
    rows = [
        [name, str(one.beliefs), _rate(one.unreadable_beliefs, one.beliefs)]
        + [str(one.tries), *(_rate(one.refused[reason], one.tries) for reason in reasons)]
        + [str(one.counted[event]) for event in events]
        for name, one in named
    ]
    headings = ["Cell", "Beliefs", "Beliefs unreadable (%)", "Tries at a move"]
    headings += [*(f"Tries {name} (%)" for name in reasons), *(f"Count of {e}" for e in events)]
    yield ReportTable(f"{title}: unreadable answers and counted events", headings, rows)


def usage(title: str, cells: Sequence[CellResults], prices: Prices) -> Iterator[ReportTable]:
    models = list(dict.fromkeys(model for cell in cells for model in cell.spent))
    if not models:
        return
    rows = []
    for cell in cells:
        spent, money = total(cell), cost(cell.spent, prices)
        counts = (spent.calls, spent.input_tokens, spent.output_tokens)
        each = f"{spent.tokens / cell.summary.games:.0f}" if cell.summary.games else "n/a"
        rows.append(
            [cell.name, *map(str, counts), each, "n/a" if money is None else f"{money:.4f}"]
        )
    notes = ["For the scored games, whether a model or the cache answered."]
    if any(ForkOrigin.of(cell.stored.settings) for cell in cells):
        notes.append("Each fork also counts the calls that it took over from the original game.")
    if estimated := sum(total(cell).estimated_calls for cell in cells):
        notes.append(f"The tokens of {estimated} calls are estimated: the server reported none.")
    notes += unpriced_notes(models, prices)
    headings = ["Cell", "Calls", "Input tokens", "Output tokens", "Tokens a game", "Cost"]
    yield ReportTable(f"{title}: tokens and cost", headings, rows, notes)


def total(cell: CellResults) -> Spent:
    return sum(cell.spent.values(), Spent())


def _answers_by_kind(cell: CellResults) -> list[tuple[str, AnswerCounts]]:
    """Unlike players stay apart, or a faultless partner would halve a model's rates."""
    if cell.is_self_play:
        return [(cell.name, sum(cell.answers, AnswerCounts()))]
    return [(f"{cell.name}, player {n}", one) for n, one in enumerate(cell.answers, start=1)]


def _commonest(counters: Sequence[Counter[str]]) -> list[str]:
    counts = sum(counters, Counter())
    return sorted(counts, key=lambda name: (-counts[name], name))


def _rate(part: int, whole: int) -> str:
    return f"{100 * part / whole:.2f}" if whole else "n/a"
