"""The messages between a browser and the server: a `Click` comes in, and a `Page` goes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field

from minddial.environments import Table

LOWEST, HIGHEST = 0, 10


class Click(BaseModel):
    """What a browser asks for. Sending one twice does no more than sending it once."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    key: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    """The secret that says whose browser it is."""
    recruit: str = ""
    """The value of `SiteOptions.parameter` in the link that the visitor followed."""
    active: bool = False
    """The visitor has typed or chosen something since the last click."""
    do: Literal["look", "join", "begin", "move", "leave", "rate"] = "look"
    game: int = 0
    at: int = 0
    """With `game`, the `Screen.at` of the page that was clicked on."""
    text: str = ""
    action: str | None = None
    values: dict[str, str] = {}
    to: list[int] = []
    """The seats that `text` is whispered to. Empty is everybody."""
    ratings: list[Annotated[int, Field(ge=LOWEST, le=HIGHEST)]] = []
    """In the order of `Page.questions`."""


@dataclass(frozen=True)
class Choice:
    """One value that a field of a form can take."""

    value: str
    label: str
    rest: int | None = None
    """What a share leaves for the other seat."""
    points: float | None = None


@dataclass(frozen=True)
class FormField:
    name: str
    kind: Literal["share", "choice", "text"]
    choices: Sequence[Choice]


@dataclass(frozen=True)
class Control:
    """An action that is legal now."""

    name: str
    help: str
    fields: Sequence[FormField]
    rows: Sequence[Sequence[str]]
    """If there are any, one of them fills all the fields."""
    in_table: bool
    """The rows are those of the private table, and are picked there."""
    grid: Table | None
    """The private table with a column for each field, in which values are picked."""
    quits: bool
    asks_first: bool
    """The page asks for a confirmation, because one slip would end the game."""


@dataclass(frozen=True)
class ChatLine:
    who: str
    own: bool
    kind: Literal["words", "action", "event", "note"]
    text: str
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Screen:
    """One seat's side of a game."""

    name: str
    others: str
    rules: str
    table: Table
    lines: Sequence[ChatLine]
    beliefs: Sequence[str]
    """Those of the person's own mind, if the seat has one."""
    turns: str
    at: int
    """The moves that this seat has made or perceived so far."""
    status: str
    notice: str
    asked: bool
    may_talk: bool
    """Words alone make a move."""
    may_speak: bool
    pass_label: str
    """The text on the button that passes, if the seat may pass."""
    listeners: Mapping[int, str]
    """The seats that can be whispered to, with their names."""
    max_words: int | None
    controls: Sequence[Control]
    max_message: int
    expires_in: float | None = field(compare=False)
    """The seconds until the game expires, unless the person does something."""


@dataclass(frozen=True)
class Page:
    stage: Literal["consent", "ready", "playing", "over", "done", "closed"]
    heading: str = ""
    paragraphs: Sequence[str] = ()
    button: str = ""
    progress: str = ""
    game: int = 0
    """The visitor's games so far, with this one."""
    screen: Screen | None = None
    questions: Sequence[str] = ()
    code: str = ""
    redirect: str = ""
    """The address that a participant is sent to after the study."""
    may_leave: bool = False
    pause: float = 0.5
    """Seconds before the browser looks for the answer to a move."""


@dataclass(frozen=True)
class SiteOptions:
    """What is the same for all visitors of a site."""

    title: str
    kind: Literal["game", "study"]
    """A game's keys are in the links that we hand out. In a study, each browser makes its own."""
    parameter: str = ""
    """The parameter of the link that names a recruit, if there is one."""
    frame_origins: Sequence[str] = ()
    """The sites that may show the page in a frame."""


class Site(Protocol):
    """What the server serves: a single game, or a study."""

    options: SiteOptions

    async def answer(self, click: Click) -> Page:
        """Does what was clicked, if it still applies, and returns the visitor's page."""
        ...


UNKNOWN_LINK = Page(
    "closed",
    "This link leads to no game",
    ["Check that you copied all of it, or ask for a new one."],
)
