"""The options that commands share."""

import argparse
import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from minddial.environments import InputError, MindDialError

if TYPE_CHECKING:
    from ..game.arguments import CellArguments

Commands: TypeAlias = "argparse._SubParsersAction[Parser]"
Result = Mapping[str, object]

SEAT_HELP = """\
A seat SPEC is SPEAKER[,key=value...]:
  planner             the built-in model-free player
  baseline            legal moves without skill, for any task
  human               you, at the terminal
  openai:MODEL        a model on any OpenAI-compatible server
  hf:NAME_OR_DIR      a local transformers model
  autogen:CLIENT      an AutoGen model client, from FILE.json or FILE.py:FACTORY
  py:MODULE:FACTORY   an AgentChat agent of your own
  FILE.py:FACTORY     a speaker of your own
Keys: mind=bayes|mentions|openai:...|hf:...|encoder:DIR|FILE.py:FACTORY,
  level=none|first|second|both, voice=, prompts=, calls=one, temperature=,
  max_tokens=, base_url=, reasoning_effort=, extra_body={JSON}, and the others in
  docs/models.md. mind.base_url= and the like are for the mind's model alone.
"""


class Unfinished(MindDialError):
    """A job broke off, and has a result so far. `status` is the command's exit status."""

    def __init__(self, message: str, result: Result, status: int = 1) -> None:
        super().__init__(message)
        self.result = result
        self.status = status


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a longer option is added.
        super().__init__(
            allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")


def command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], Result]
) -> Parser:
    parser = commands.add_parser(
        name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object and nothing else"
    )
    parser.set_defaults(run=run, parser=parser)
    return parser


def positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def amount(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 0 up")
    return float(text)


def add_task(parser: Parser) -> None:
    parser.add_argument(
        "task", metavar="TASK", help="a name from `minddial task list`, or a .py file"
    )
    parser.add_argument(
        "--option", action="append", default=[], metavar="NAME=VALUE", help="an option of the task"
    )


def add_concurrency(parser: Parser) -> None:
    parser.add_argument(
        "--concurrency",
        type=positive,
        default=8,
        metavar="N",
        help="the most model calls in flight (default 8)",
    )


def add_cell(parser: Parser) -> None:
    add_task(parser)
    parser.epilog = SEAT_HELP
    add = parser.add_argument
    add("--seat", action="append", default=[], metavar="SPEC", help="fill the next seat")
    add("--agent", metavar="SPEC", help="fill the other seats (default: planner, or else baseline)")
    add("--seed", type=int, metavar="N", help="the seed of the scenarios")
    add("--max-turns", type=positive, metavar="N", help="the most utterances in a game")
    add("--data", metavar="FILE", help="take scenarios from a corpus file")
    add("--out", metavar="DIR", help="the run's folder (default: a new one under runs/)")
    add_concurrency(parser)


def add_prices(parser: Parser) -> None:
    parser.add_argument(
        "--price",
        type=_price,
        action="append",
        default=[],
        metavar="MODEL=IN,OUT",
        help="a model's price for a million input and a million output tokens; "
        "a third number prices input that the server had cached",
    )


def _price(text: str) -> tuple[str, tuple[float, ...]]:
    model, _, numbers = text.rpartition("=")
    try:
        price = tuple(map(amount, numbers.split(",")))
    except ValueError:
        price = ()
    if not model.strip() or len(price) not in (2, 3):
        raise argparse.ArgumentTypeError(f"'{text}' is not like gpt-4o=2.5,10")
    return model.strip(), price


def add_speed(parser: Parser) -> None:
    parser.add_argument(
        "--speed", type=amount, default=1.0, metavar="X", help="pace; 2 is twice as fast, 0 unpaced"
    )


def add_stored_game(parser: Parser) -> None:
    parser.add_argument("folder", metavar="RUN", help="a run's folder")
    parser.add_argument(
        "--game",
        metavar="ID",
        help="a game's id, or its scenario's number from 0 (default: the first stored)",
    )


def task_options(args: argparse.Namespace) -> dict[str, str]:
    options = {}
    for pair in args.option:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--option {pair} has no value. Write it as --option {pair}=VALUE.")
        options[name.strip()] = value.strip()
    return options


def cell_arguments(args: argparse.Namespace) -> "CellArguments":
    from ..game.arguments import CellArguments

    return CellArguments(
        args.task, args.seat, args.agent, args.seed, args.max_turns, args.data, task_options(args)
    )
