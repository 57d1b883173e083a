"""The `--price` option."""

from argparse import ArgumentTypeError

from .arguments import Parser, amount


def add_prices(parser: Parser) -> None:
    parser.add_argument(
        "--price",
        type=_price,
        action="append",
        default=[],
        metavar="MODEL=IN,OUT",
        help="a model's price for a million input and a million output tokens",
    )


def _price(text: str) -> tuple[str, tuple[float, float]]:
    model, _, numbers = text.rpartition("=")
    try:
        sent, received = map(amount, numbers.split(","))
    except ValueError:
        model = ""
    if not model.strip():
        raise ArgumentTypeError(f"'{text}' is not like gpt-4o=2.5,10")
    return model.strip(), (sent, received)
