"""The truth of a game: one solution, or several that are equally good."""

from collections.abc import Iterable, Mapping


class Solutions(dict[str, str]):
    """Equally good answers, for `Task.solution` to return. Beliefs in any of them count as right.

    For example: `Solutions({"day": day} for day in free_days)`. As a dict, it is the first answer.
    """

    def __init__(self, answers: Iterable[Mapping[str, object]]) -> None:
        listed = [] if isinstance(answers, Mapping) else list(answers)
        if not listed or not all(isinstance(answer, Mapping) for answer in listed):
            raise TypeError("Solutions takes a list of dicts, each from slot names to values.")
        self.answers = tuple({name: str(v) for name, v in answer.items()} for answer in listed)
        super().__init__(self.answers[0])

    def __reduce__(self) -> tuple[object, ...]:
        return Solutions, (self.answers,)
