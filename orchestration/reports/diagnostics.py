"""The tables of what happened on the way: beliefs, failures, bad answers, tokens and cost."""

from collections import Counter
from collections.abc import Iterator, Sequence

from minddial.agents.models.budget import Spent

from ..records.fork_origin import ForkOrigin
from .answers import AnswerCounts
from .cell_results import CellResults
from .player_marks import READ, TRUTHFULNESS, Mark
from .spending import Prices, cost, unpriced_notes
from .tables import ReportTable, figure_entry

_ACCURACIES = {
    "first_accuracy": "First order right (%)",
    "second_accuracy": "Second order right (%)",
}
_CALIBRATION = {
    "first_brier": "First order: Brier score",
    "first_calibration_error": "First order: calibration error",
    "second_brier": "Second order: Brier score",
    "second_calibration_error": "Second order: calibration error",
}
_FALSE_BELIEFS = {
    f"{order}_{kind}_belief": f"{order.capitalize()} order, {kind} beliefs (%)"
    for order in ("first", "second")
    for kind in ("false", "true")
}
_STATEMENTS = {TRUTHFULNESS: "True statements (%)", READ: "Utterances read (%)"}
_MARK_TABLES = {
    "accuracy of beliefs": (
        _ACCURACIES,
        "Shares of slots, over all turns. The first order is marked against the truth of its "
        "moment, and the second against what the other seat really believed, where that is known.",
    ),
    "calibration of beliefs": (_CALIBRATION, "For beliefs with probabilities. Lower is better."),
    "false beliefs": (
        _FALSE_BELIEFS,
        "How often a belief is what its subject last saw, for things that nobody has spoken of "
        "since. That sighting is out of date in a false belief, and still holds in a true one.",
    ),
    "truthfulness": (
        _STATEMENTS,
        "Statements about the speaker's own table, as the task's reader understood them. An "
        "utterance that it could not read is not checked, and a misreading can count as false.",
    ),
}


def marks(title: str, cells: Sequence[CellResults]) -> Iterator[ReportTable]:
    """The tables of each player's beliefs and statements, as far as the records allow."""
    players = [
        (cell.name + f", player {number}" * (len(cell.marks) > 1), player.marks())
        for cell in cells
        for number, player in enumerate(cell.marks, start=1)
    ]
    for topic, (labels, note) in _MARK_TABLES.items():
        names = [name for name in labels if any(name in own for _, own in players)]
        rows = [
            [player, *(_mark_entry(own.get(name), labels[name]) for name in names)]
            for player, own in players
            if own.keys() & names
        ]
        if rows:
            yield ReportTable(
                f"{title}: {topic}", ["Cell", *map(labels.__getitem__, names)], rows, [note]
            )


def agreement(title: str, cells: Sequence[CellResults]) -> Iterator[ReportTable]:
    def last(values: Sequence[float]) -> str:
        return f"{values[-1]:.1f}" if values else "n/a"

    rows = [
        [cell.name, last(cell.agreement.percentages()), last(cell.reading.percentages())]
        for cell in cells
        if cell.agreement.games or cell.reading.games
    ]
    headings = ["Cell", "Agreement (%)", "Partner read (%)"]
    note = (
        "Shares of slots. Agreement: two first-order beliefs name one value. Partner read: a "
        "second-order belief names the partner's own. Unknown never counts."
    )
    if not all(cell.is_self_play for cell in cells):
        note += " Where players are unlike, the second is of player 1's beliefs."
    if rows:
        yield ReportTable(f"{title}: beliefs at the end", headings, rows, [note])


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
    if cached := sum(total(cell).cached_input_tokens for cell in cells):
        notes.append(
            f"Servers had cached {cached} of the input tokens. These cost the third price of "
            "--price MODEL=IN,OUT,CACHED, or else the first."
        )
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


def _mark_entry(mark: Mark | None, label: str) -> str:
    if mark is None:
        return "n/a"
    limits = None if mark.low is None or mark.high is None else (mark.low, mark.high)
    return figure_entry(mark.value, limits, 1 if "%" in label else 3)


def _commonest(counters: Sequence[Counter[str]]) -> list[str]:
    counts = sum(counters, Counter())
    return sorted(counts, key=lambda name: (-counts[name], name))


def _rate(part: int, whole: int) -> str:
    return f"{100 * part / whole:.2f}" if whole else "n/a"
