"""The `planner`: it answers the last utterance, and asks the most informative question.

Of the dialogue it takes only the last exchange. All that it remembers about the friend comes
through the beliefs that it is handed, so a level that leaves an order out really removes it.
"""

from dataclasses import dataclass, replace
from random import Random

from ... import Action, Beliefs, Move, Table, View
from ...english import SmallTalk
from ..disclosure import named
from ..reader.evidence import Aside, SpeechAct
from ..scenarios import Row
from .answers import answering, listing
from .candidates import Candidates
from .exchange import Exchange
from .wording import Cell, Manner, MessagePlan, worded

_LOST = (None, SmallTalk.SAY_AGAIN, SmallTalk.COMPLAINT)


@dataclass(frozen=True)
class FriendPlanner:
    """Plays MutualFriend from beliefs, with no language model."""

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        """The seat's next words and selection."""
        exchange = Exchange.of(view)
        candidates = Candidates.of(view, beliefs, exchange)
        found = candidates.found()
        if not view.may_speak:
            return Move(action=_select(view, exchange, found or candidates.last_guess()))
        if found:
            plan, row = _closing(view.table, exchange, found)
            action = _select(view, exchange, row)
            # A partner who has just selected this very friend needs no more words.
            if action and exchange.just_selected and not view.must_speak:
                return Move(action=action)
        else:
            plan, row = _asking(candidates, rng)
            # A selection cannot be withdrawn. It follows the question, as a yes may end the game.
            action = _select(view, exchange, row if exchange.selected else None)
        return Move(_within_budget(plan, view.table, exchange, rng), action)


def _select(view: View, exchange: Exchange, row: Row | None) -> Action | None:
    return view.form("select").pick(row) if row and row != exchange.selected else None


def _closing(table: Table, exchange: Exchange, friend: Row) -> tuple[MessagePlan, Row | None]:
    """What to say once the friend is found, and the row to select."""
    claims = exchange.put_forward
    asked = any(c.stance is SpeechAct.ASKS or len(c.terms) == len(friend) for c in claims)
    agrees = asked and all(claim.fits(friend) for claim in claims)
    plan = MessagePlan(agrees=True) if agrees else answering(table, exchange)
    plan = replace(plan, friend=_cells(table, friend), manner=Manner.PICK)
    if friend == exchange.selected:
        return replace(plan, manner=Manner.REMIND), friend
    same_choice = (exchange.heard.settles and exchange.affirms(friend)) or (
        exchange.spoke_of_selecting and friend == exchange.raised
    )
    if exchange.partner_selected and not same_choice:
        # Selecting now would end the game, perhaps on the partner's old guess.
        return replace(plan, manner=Manner.PROPOSE), None
    return plan, friend


def _asking(candidates: Candidates, rng: Random) -> tuple[MessagePlan, Row]:
    """What to say while the friend is unknown, and the row that it bets on."""
    exchange, table = candidates.exchange, candidates.view.table
    heard, raised = exchange.heard, exchange.raised
    plan = answering(table, exchange)
    if not candidates.view.history:
        plan = replace(plan, remark=SmallTalk.GREETING)
    chances = candidates.rows.probabilities
    ranked = sorted(chances, key=lambda row: -chances[row])
    meant = [row for row in ranked if all(term.fits(row) for term in heard.among)]
    if heard.topics and exchange.followed and not heard.among:
        return replace(plan, friend=_cells(table, exchange.followed)), exchange.followed
    if len(heard.topics) == 1 and meant:
        return listing(plan, table, exchange, ranked), ranked[0]
    if heard.among and meant:
        return replace(plan, friend=_cells(table, meant[0])), meant[0]
    row, manner = candidates.to_ask(rng), Manner.ASK
    if raised and not exchange.text:
        row, manner = raised, Manner.CHECK
    elif raised and exchange.doubtful:
        row, manner = raised, Manner.CONFIRM
    elif exchange.idle and raised and heard.remark in _LOST and not heard.settles:
        # A whole friend drew no answer, so it tries one value.
        plan = replace(plan, puzzled=heard.remark is None)
        column = candidates.most_telling(row)
        return replace(plan, friend=(_cells(table, row)[column],), manner=Manner.SIMPLIFY), row
    elif raised and (exchange.unclear or (exchange.idle and heard.remark is not Aside.TELL_ALL)):
        row, manner = raised, Manner.REPEAT
    elif row == raised:
        manner = Manner.REPEAT
    mistaken = exchange.announced and row != raised
    return replace(plan, mistaken=mistaken, friend=_cells(table, row), manner=manner), row


def _cells(table: Table, row: Row) -> tuple[Cell, ...]:
    return tuple(zip(table.columns, row, strict=True))


def _within_budget(plan: MessagePlan, table: Table, exchange: Exchange, rng: Random) -> str:
    """Words for the plan, with at most a row's worth of own values not in the last utterance."""
    values = {cell for row in table.rows for cell in row}
    old, lone = named(exchange.text, values), len(exchange.put_forward) == 1
    while len(named(text := worded(plan, rng), values) - old) > len(table.columns):
        if (shorter := _shortened(plan, lone)) == plan:
            break
        plan = shorter
    return text


def _shortened(plan: MessagePlan, lone: bool) -> MessagePlan:
    """The plan less the value that it can best spare. A `lone` question need not be repeated."""
    if len(plan.lists) > (2 if plan.has or plan.matches else 1):
        return replace(plan, lists=plan.lists[:-1], cut=True)
    if len(plan.has) == 1 and plan.counts and lone and not (plan.lacks or plan.asks_back):
        return replace(plan, has=(), counts=(), fitting=plan.counts[0])
    if plan.has and not plan.counts:
        return (
            replace(plan, has=(), apart=False) if plan.apart else replace(plan, has=plan.has[:-1])
        )
    if plan.friend and plan.manner.asks:
        return replace(plan, friend=plan.friend[:-1])
    if plan.has:
        return replace(plan, has=plan.has[:-1], counts=plan.counts[:-1])
    if plan.matches:
        return replace(plan, matches=plan.matches[:-1])
    if plan.lacks:
        return replace(plan, lacks=plan.lacks[:-1])
    # One value may hold another, as "Art History" holds "History".
    return replace(plan, friend=plan.friend[:-1] or plan.friend)
