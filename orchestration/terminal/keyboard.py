"""Reading a line without blocking the event loop, or Ctrl-C, or the program's exit."""

import asyncio
import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING

from rich.console import Console

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

_LONGEST_LINE = 2**20


class Keyboard:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._session: PromptSession[str] | None = None
        self._lines = _typed_lines()
        self.interactive = sys.stdin is not None and sys.stdin.isatty()

    async def line(self, prompt: str) -> str | None:
        """The next line, or None at the end of input or on Ctrl-C."""
        console = self._console
        if self.interactive and console.is_terminal and not console.is_dumb_terminal:
            return await self._edited(prompt)
        if self.interactive:
            console.print(prompt, end="")
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[str | None] = loop.create_future()

        def deliver(line: str | None) -> None:
            if not answer.done():
                answer.set_result(line)

        def read() -> None:
            line = next(self._lines, None)
            with suppress(RuntimeError):  # The loop has closed meanwhile.
                loop.call_soon_threadsafe(deliver, line)

        Thread(target=read, daemon=True).start()
        return await answer

    async def _edited(self, prompt: str) -> str | None:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.output import create_output

        if self._session is None:
            output = create_output(self._console.file)  # type: ignore[arg-type]
            self._session = PromptSession(output=output)
        try:
            return await self._session.prompt_async(prompt, handle_sigint=False)
        except (EOFError, KeyboardInterrupt):
            return None


def _typed_lines() -> Iterator[str]:
    if sys.stdin is None:
        return
    if sys.stdin is not sys.__stdin__ or "ipykernel" in sys.modules:
        with suppress(EOFError, OSError):
            while True:
                yield input()
        return
    # Unbuffered, since a thread that waits inside sys.stdin holds a lock that exiting needs.
    decoder, pending = codecs.getincrementaldecoder("utf-8-sig")("replace"), ""
    with suppress(OSError):
        while data := os.read(0, 65536):
            *lines, pending = (pending + decoder.decode(data)).split("\n")
            pending = pending[:_LONGEST_LINE]
            yield from (line.rstrip("\r") for line in lines)
    if pending:
        yield pending
