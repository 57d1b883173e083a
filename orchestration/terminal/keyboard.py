"""Reading a line without blocking the event loop, or Ctrl-C, or the program's exit."""

import asyncio
import sys
from concurrent.futures import Future
from contextlib import suppress
from io import FileIO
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
        self.interactive = sys.stdin is not None and sys.stdin.isatty()

    async def line(self, prompt: str) -> str | None:
        """The next line, or None at the end of input or on Ctrl-C."""
        console = self._console
        if self.interactive and console.is_terminal and not console.is_dumb_terminal:
            return await self._edited(prompt)
        if self.interactive:
            console.print(prompt, end="")
        # Not asyncio's own threads, because the program would wait for those before it exits.
        answer: Future[str | None] = Future()
        answer.set_running_or_notify_cancel()
        Thread(target=lambda: answer.set_result(_read_line()), daemon=True).start()
        return await asyncio.wrap_future(answer)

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


def _read_line() -> str | None:
    with suppress(EOFError, OSError):
        if sys.stdin is None:
            return None
        if sys.stdin is not sys.__stdin__ or "ipykernel" in sys.modules:
            return input()
        # Unbuffered, since a thread that waits inside sys.stdin holds a lock that exiting needs.
        stdin = FileIO(0, closefd=False)
        line = part = stdin.readline(_LONGEST_LINE)
        while part and not part.endswith(b"\n"):  # The rest of too long a line is dropped.
            part = stdin.readline(_LONGEST_LINE)
        if line:
            return line.decode("utf-8-sig", "replace").rstrip("\r\n")
    return None
