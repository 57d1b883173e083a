"""What to ask for, and what to settle for."""

import numpy as np

from ..reader.offers import Partial
from ..task.splits import Counts
from ..tracker.knowledge import ExpectedPayoffs
from .situation import Situation

# As fractions of the points for getting everything, which are 36 in CaSiNo.
OPENING = 21 / 36
EVEN = 17 / 36
FIRM = 16 / 36
BETRAYED = 15 / 36
FLOOR = 12 / 36


class Trader:
    """Opens a little above the fair split, then concedes slowly, and never below a floor."""

    def __init__(self, now: Situation) -> None:
        self.now = now
        self.prospects = ExpectedPayoffs(now.knowledge, now.posterior)
        self.total = now.knowledge.total
        self.worth = now.knowledge.worth
        self.fair = self.prospects.fair

    def points(self, fraction: float) -> int:
        """A fraction of the whole in points. It always beats no deal."""
        return max(round(fraction * self.total), self.now.knowledge.fallback + 1)

    @property
    def last_chance(self) -> bool:
        """This seat will not speak again."""
        return self.now.turns_left <= 2

    @property
    def turned_down(self) -> bool:
        """The partner has just said no to this seat's offer, or asked for more."""
        now = self.now
        return bool(now.own.standing and (now.rejected or now.remarks.refuses or now.wishes))

    @property
    def aim(self) -> float:
        """The points that this seat holds out for now."""
        fair = self.worth(self.fair)
        firm = min(fair, self.points(FIRM))
        tried = max(len(set(self.now.own.offers)) - 1, 0) + self.turned_down
        by_time = np.interp(self.now.progress, [0.3, 0.8], [fair, firm])
        return float(round(max(min(by_time, fair - tried * self.total / 36), firm)))

    def opening(self) -> Counts:
        """The fair split if it favours this seat. Otherwise one that leaves room to concede."""
        prospects, fair = self.prospects, self.worth(self.fair)
        if fair >= self.points(OPENING):
            return self.fair
        bold = prospects.own >= max(self.points(OPENING), fair + self.total / 12)
        return prospects.best(bold & (prospects.other >= FLOOR * self.total)) or self.fair

    def counter(self) -> Counts:
        """The fair split, and after that whatever meets the aim and might please the partner."""
        now, prospects, offers = self.now, self.prospects, self.now.own.offers
        if not offers:
            return self.fair
        last, fair = prospects.index(offers[-1]), prospects.index(self.fair)
        untried = self.fair not in offers and prospects.other[fair] >= prospects.other[last]
        if untried and not (now.wishes or now.changes) and now.progress <= 0.4:
            return self.fair
        # A partner who keeps asking for the same things wants them, whatever it has claimed.
        asked = [(item, n) for item, n in enumerate(self.asked) if n is not None]
        denied = sum((prospects.grid[:, item] - n).clip(0) for item, n in asked)
        pleasing = (prospects.other - denied) / self.total + 0.2 * prospects.merit
        for item in now.wishes:
            pleasing = pleasing + 0.15 * (prospects.grid[:, item] < offers[-1][item])
        for offer in offers:
            pleasing[prospects.index(offer)] -= 0.02
        pleasing[last] -= 0.1 * self.turned_down
        # Asking for more than last time would be no concession.
        ceiling = max(prospects.own[last], self.aim) + self.total / 36
        allowed = (prospects.own >= self.aim) & (prospects.own <= ceiling)
        # Nor would giving less of the very thing that the partner has asked to have more of.
        kept = allowed.copy()
        for item in (*now.wishes, *(i for i, n in now.changes.items() if n < offers[-1][i])):
            kept &= prospects.grid[:, item] <= offers[-1][item]
        if now.changes and not kept.any():
            return offers[-1]
        return prospects.best(kept, pleasing) or prospects.best(allowed, pleasing) or self.fair

    def last_offer(self) -> Counts:
        """What the partner is likeliest to take, of all that is not below the floor."""
        prospects, now = self.prospects, self.now
        if any(n is not None for n in self.asked):
            # Once the turns have run out on a rejection, anything beats no deal.
            enough = prospects.own >= self.points(
                0 if now.rejected and not now.turns_left else FLOOR
            )
            if theirs := prospects.best(prospects.fitting(self.asked) & enough):
                return theirs
        return self.counter()

    @property
    def asked(self) -> Partial:
        """The partner's position: its last words, and what it is believed to expect besides."""
        pairs = zip(self.now.proposal or self.now.offered, self.now.theirs, strict=True)
        return tuple(believed if heard is None else heard for heard, believed in pairs)

    def completion(self, partial: Partial) -> Counts | None:
        """The best split that grants a partial request and is still acceptable."""
        prospects = self.prospects
        pairs = zip(prospects.shares, prospects.fitting(partial), strict=True)
        good = np.array([fits and self.content_with(share) for share, fits in pairs])
        moved = abs(prospects.grid - standing).sum(1) if (standing := self.now.own.standing) else 0
        return prospects.best(good, prospects.merit - 0.05 * moved)

    def content_with(self, share: Counts) -> bool:
        """Whether to say yes to an offer made in words."""
        prospects, at = self.prospects, self.prospects.index(share)
        own, other = prospects.own[at], prospects.other[at]
        if own <= self.now.knowledge.fallback or self.breaks_word(share):
            return False
        if own >= self.aim or share in self.now.own.offers:
            return True
        if self.last_chance:
            return bool(own >= self.points(FLOOR))
        if prospects.nash[at] >= 0.985 * prospects.nash.max():
            return True
        even = own >= self.points(EVEN) and own >= other - self.total / 12
        return bool(even or (own >= self.total / 2 and len(self.now.own.offers) >= 2))

    def better_for_both(self, share: Counts) -> Counts | None:
        """A split that gives neither less and one of them more, if none was tried before."""
        prospects, at = self.prospects, self.prospects.index(share)
        if self.now.own.offers or self.last_chance or not self.wastes(share):
            return None
        return prospects.best(
            (prospects.own >= prospects.own[at])
            & (prospects.other >= prospects.other[at] - 0.1)
            & (prospects.efficient > prospects.efficient[at] + 0.3)
        )

    def wastes(self, share: Counts) -> bool:
        """Whether some other split is probably better for both."""
        return bool(self.prospects.efficient[self.prospects.index(share)] <= 0.5)

    def too_good(self, share: Counts) -> bool:
        """Whether the partner would keep so little that it has probably been misread."""
        return bool(self.prospects.other[self.prospects.index(share)] < 0.2 * self.total)

    def breaks_word(self, share: Counts) -> bool:
        """Whether a split is worse than the one agreed on, and it is worth saying so."""
        now = self.now
        if not (now.settled and now.expected) or self.last_chance:
            return False
        forgiven = self.worth(share) >= self.total / 2 and now.progress >= 0.6
        return self.worth(share) < self.worth(now.expected) and not forgiven

    def accepts(self, share: Counts, final: bool) -> bool:
        """Whether to accept a formal proposal. If it is `final`, a rejection ends the game."""
        own, now = self.worth(share), self.now
        if share == now.own.standing and own > now.knowledge.fallback:
            return True
        if now.turns_left <= 0:
            return own > now.knowledge.fallback
        if final or self.last_chance:
            return own >= self.points(BETRAYED if self.breaks_word(share) else FLOOR)
        return self.content_with(share)
