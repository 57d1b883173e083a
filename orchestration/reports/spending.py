"""What recorded calls came to, in tokens and in money."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from minddial.agents.models.budget import Budget, Spent, money_for
from minddial.agents.models.protocol import Message, Reply, Request

from ..records.events import Called

Prices = Mapping[str, Sequence[float]]


def priced_as(model: str) -> str:
    """A record names a model with its back end, and a price without."""
    return model.partition(":")[2]


def usage(call: Called) -> Spent:
    """A recorded call's tokens, counted as a budget counts them."""
    finish: Literal["overflow", "stop"] = "overflow" if call.finish == "overflow" else "stop"
    reply = Reply(
        call.reply,
        finish,
        call.reasoning,
        call.input_tokens,
        call.output_tokens,
        cached_input_tokens=call.cached_input_tokens,
    )
    return Budget().charge(call.model, Request((Message("user", call.prompt),), ""), reply)


def cost(spent: Mapping[str, Spent], prices: Prices) -> float | None:
    """None unless every model has a price: a part of the cost would pass for the whole."""
    if not spent.keys() <= prices.keys():
        return None
    return sum(money_for(part, prices[model]) for model, part in spent.items())


def unpriced_notes(models: Iterable[str], prices: Prices) -> list[str]:
    names = ", ".join(model for model in dict.fromkeys(models) if model not in prices)
    return [f"No price for {names}. Give it as --price MODEL=IN,OUT."] if names else []
