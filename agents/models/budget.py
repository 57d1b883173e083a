"""What a run may spend, and what it has spent."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real

from minddial.environments import InputError

from .protocol import Reply, Request

# English runs at about four bytes a token. Three errs on the side of stopping early.
_BYTES_PER_TOKEN = 3
_TEMPLATE_TOKENS_PER_MESSAGE = 4


@dataclass(frozen=True)
class Budget:
    """Limits on one pool's calls. With neither limit, it only puts prices on them."""

    tokens: int | None = None
    money: float | None = None
    prices: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """By a model's name: the price of a million input tokens, of a million output tokens, and
    optionally of a million input tokens that the server had cached."""

    def __post_init__(self) -> None:
        for kind, limit in (("token", self.tokens), ("money", self.money)):
            if limit is not None and not 0 <= limit < math.inf:
                raise InputError(f"The {kind} budget is {limit}. Give a number from 0 up.")
        for name, price in self.prices.items():
            parts = list(price) if isinstance(price, Iterable) else []
            valid = all(isinstance(part, Real) and 0 <= float(part) < math.inf for part in parts)
            if len(parts) not in (2, 3) or not valid:
                raise InputError(
                    f"The price of '{name}' must be two numbers from 0 up: for a million input "
                    "tokens, and for a million output tokens. A third may price cached input."
                )

    def require_price(self, model: str) -> None:
        if self.money is not None and model not in self.prices:
            raise InputError(
                f"A money budget needs a price for the model '{model}'. Give its price for a "
                "million input and output tokens (0 if it is free), or set a budget in tokens."
            )

    def exhausted_by(self, spent: "Spent") -> str | None:
        """The message to stop with, once a limit is reached."""
        if self.tokens is not None and spent.tokens >= self.tokens:
            limit = f"{self.tokens:,} tokens is spent ({spent.tokens:,} used)"
        elif self.money is not None and spent.money >= self.money:
            limit = f"{self.money:g} is spent ({spent.money:.4g} used)"
        else:
            return None
        return f"The budget of {limit}. Run the command again to go on with a fresh budget."

    def charge(self, model: str, request: Request, reply: Reply) -> "Spent":
        """What one call cost. A count that the server left out is estimated."""
        if reply.finish == "overflow":
            return Spent(calls=1)
        sent, received = reply.input_tokens, reply.output_tokens
        # Some servers fill in zeros for what they do not count.
        estimated = not sent or received is None or (not received and bool(reply.text))
        sent = sent or sum(
            estimate_tokens(message.content) + _TEMPLATE_TOKENS_PER_MESSAGE
            for message in request.messages
        )
        # A record's reasoning may have been taken from its text.
        apart = "" if reply.reasoning in reply.text else reply.reasoning
        spent = Spent(
            calls=1,
            estimated_calls=int(estimated),
            input_tokens=sent,
            output_tokens=received or estimate_tokens(apart + reply.text),
            cached_input_tokens=reply.cached_input_tokens,
        )
        price = self.prices.get(model)
        return spent if price is None else replace(spent, money=money_for(spent, price))


@dataclass(frozen=True, slots=True)
class Spent:
    """A running total. The totals of several pools add up with `+`."""

    calls: int = 0
    """Calls that a model answered. Those that the cache answered are apart, and free."""
    cached_calls: int = 0
    estimated_calls: int = 0
    """The calls whose tokens are our estimate."""
    input_tokens: int = 0
    output_tokens: int = 0
    money: float = 0.0
    """For the models that have a price."""
    cached_input_tokens: int = 0
    """The part of `input_tokens` that servers read from their own caches."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(
            self.calls + other.calls,
            self.cached_calls + other.cached_calls,
            self.estimated_calls + other.estimated_calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.money + other.money,
            self.cached_input_tokens + other.cached_input_tokens,
        )


def money_for(spent: Spent, price: Sequence[float]) -> float:
    """Prices one model's tokens. With no third price, cached input costs as much as other input."""
    fresh = spent.input_tokens - spent.cached_input_tokens
    cached = spent.cached_input_tokens * (price[2] if len(price) > 2 else price[0])
    return (fresh * price[0] + cached + spent.output_tokens * price[1]) / 1e6


def estimate_tokens(text: str) -> int:
    """A generous count, with no tokenizer."""
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)
