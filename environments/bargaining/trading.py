"""What to ask for, and what to settle for."""

import numpy as np

from .outlook import Partial, Prospects
from .situation import Situation
from .splits import Counts

# As fractions of the points for getting everything, which are 36 in CaSiNo.
OPENING = 21 / 36
EVEN = 17 / 36
FIRM = 16 / 36
FLOOR = 12 / 36


class Trader:
    """Opens a little above the fair split, then concedes slowly, and never below a floor."""

    def __init__(self, now: Situation) -> None:
        self.now = now
        self.prospects = Prospects(now.outlook, now.posterior)
        self.total = now.outlook.total
        self.worth = now.outlook.worth
        self.fair = self.prospects.fair

    def points(self, fraction: float) -> int:
        """A fraction of the whole in points. It always beats no deal."""
        return max(round(fraction * self.total), self.now.outlook.fallback + 1)

    @property
    def last_chance(self) -> bool:
        """This seat will not speak again."""
        return self.now.turns_left <= 2

    @property
    def aim(self) -> float:
        """The points that this seat holds out for now."""
        fair = self.worth(self.fair)
        firm = min(fair, self.points(FIRM))
        return float(np.interp(self.now.progress, [0.15, 0.7], [fair, firm]).round())

    def opening(self) -> Counts:
        """The fair split if it favours this seat. Otherwise one that leaves room to concede."""
        prospects, fair = self.prospects, self.worth(self.fair)
        if fair >= self.points(OPENING):
            return self.fair
        bold = prospects.own >= max(self.points(OPENING), fair + self.total / 12)
        return prospects.best(bold & (prospects.other >= FLOOR * self.total)) or self.fair

    def counter(self) -> Counts:
        """The mind's own expectation if that will do, or the best trade that meets the aim."""
        now, prospects = self.now, self.prospects
        if (
            now.expected
            and not now.rejected
            and now.progress <= 0.2
            and self.worth(now.expected) >= self.aim - 1
        ):
            return now.expected
        if now.progress <= 0.15:
            return self.fair
        # A partner who keeps asking for the same things wants them, whatever it has claimed.
        asked = [(item, n) for item, n in enumerate(self.asked) if n is not None]
        denied = sum((prospects.grid[:, item] - n).clip(0) for item, n in asked)
        pleasing = (prospects.other - denied) / self.total + 0.2 * prospects.merit
        return prospects.best(prospects.own >= self.aim, pleasing) or self.fair

    def last_offer(self) -> Counts:
        """What the partner is likeliest to take, of all that is not below the floor."""
        prospects = self.prospects
        if any(n is not None for n in self.asked):
            enough = prospects.own >= self.points(FLOOR)
            if theirs := prospects.best(prospects.fitting(self.asked) & enough):
                return theirs
        return self.counter()

    @property
    def asked(self) -> Partial:
        """The partner's position: its last words, and what it is believed to expect besides."""
        pairs = zip(self.now.offered, self.now.theirs, strict=True)
        return tuple(believed if heard is None else heard for heard, believed in pairs)

    def completion(self, partial: Partial) -> Counts | None:
        """The best split that grants a partial request and is still acceptable."""
        fitting = self.prospects.fitting(partial)
        good = np.array(
            [
                fits and self.content_with(s)
                for s, fits in zip(self.prospects.shares, fitting, strict=True)
            ]
        )
        return self.prospects.best(good)

    def content_with(self, share: Counts) -> bool:
        """Whether to say yes to an offer made in words."""
        prospects, at = self.prospects, self.prospects.index(share)
        own, other = prospects.own[at], prospects.other[at]
        if own <= self.now.outlook.fallback or self.breaks_word(share):
            return False
        if own >= self.aim or prospects.nash[at] >= 0.985 * prospects.nash.max():
            return True
        if self.last_chance:
            return bool(own >= self.points(FLOOR))
        even = own >= self.points(EVEN) and own >= other - self.total / 12
        return bool(even or (own >= self.total / 2 and self.now.turns >= 3))

    def better_for_both(self, share: Counts) -> Counts | None:
        """A split that gives this seat more and the partner no less, while there is time to try."""
        prospects, at = self.prospects, self.prospects.index(share)
        if self.now.turns >= 4 or self.last_chance or prospects.efficient[at] > 0.5:
            return None
        return prospects.best(
            (prospects.own >= prospects.own[at])
            & (prospects.other >= prospects.other[at] - 0.1)
            & (prospects.efficient > prospects.efficient[at] + 0.3)
        )

    def breaks_word(self, share: Counts) -> bool:
        """Whether a split is worse than the one agreed on, and it is worth saying so."""
        now = self.now
        if not (now.settled and now.expected) or self.last_chance:
            return False
        forgiven = self.worth(share) >= self.total / 2 and now.progress >= 0.4
        return self.worth(share) < self.worth(now.expected) and not forgiven

    def accepts(self, share: Counts, final: bool) -> bool:
        """Whether to accept a formal proposal. If it is `final`, a rejection ends the game."""
        own, now = self.worth(share), self.now
        if now.turns_left <= 0:
            return own > now.outlook.fallback
        if final or self.last_chance:
            return own >= self.points(15 / 36 if self.breaks_word(share) else FLOOR)
        enough = min(self.aim, self.points(EVEN if now.turns < 6 else FIRM))
        return own >= enough and not self.breaks_word(share)
