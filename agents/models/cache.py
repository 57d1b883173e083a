"""Replies kept in an SQLite file, so that no call is paid for twice."""

import hashlib
import json
import sqlite3
import time
import zlib
from functools import lru_cache
from pathlib import Path

from .protocol import ModelSpec, Reply, Request, StopRun
from .settings import answer_settings

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"MdRC")
_LOCK_SECONDS = 10
_IN_EVERY_KEY = ("base_url", "dtype", "temperature", "top_p", "max_tokens")
_IN_EVERY_ROW = ("text", "finish", "reasoning", "input_tokens", "output_tokens")
_STORED_IF_SET = ("cached_input_tokens", "served_model", "fingerprint", "dropped", "detail")


@lru_cache(maxsize=256)
def _optional_settings(spec: ModelSpec, weights: str | None) -> str | None:
    """Returns the settings that join a cache key only when they are set, so older keys hold."""
    named = {**answer_settings(spec), "client": spec.client_digest, "weights": weights}
    given = {k: v for k, v in named.items() if v is not None and k not in _IN_EVERY_KEY}
    return json.dumps(given, sort_keys=True) if given else None


def cache_key(spec: ModelSpec, request: Request, weights: str | None = None) -> bytes:
    """Returns a digest of all that decides a reply.

    Args:
        spec: A resolved spec. Timeouts, retries, keys, headers and the device are left out.
        request: The call.
        weights: The fingerprint of a local model's folder.
    """
    decisive: list[object] = [
        [spec.backend, spec.base_url, spec.name, spec.dtype],
        [None if value is None else float(value) for value in (spec.temperature, spec.top_p)],
        [spec.max_tokens, request.max_tokens, request.raw, request.pattern],
        # The order of a schema's fields is the order in which the model answers.
        request.schema,
        [[message.role, message.content] for message in request.messages],
        request.key,
    ]
    if more := _optional_settings(spec, weights):
        decisive.append(more)
    return hashlib.sha256(json.dumps(decisive, default=dict).encode()).digest()


class ResponseCache:
    """Opened on first use. Each reply is a transaction of its own, in a write-ahead log."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self._connection: sqlite3.Connection | None = None

    def get(self, key: bytes) -> Reply | None:
        try:
            query = "SELECT CAST(reply AS BLOB), checksum FROM replies WHERE key = ?"
            row = self._open().execute(query, (key,)).fetchone()
        except (sqlite3.Error, OSError) as error:
            raise self._explain(error) from None
        if row is None:
            return None
        # SQLite notices damage to its structure, but not to the text inside a row.
        if row[0] is None or zlib.crc32(row[0]) != row[1]:
            raise self._damaged()
        stored = json.loads(row[0])
        return Reply(**stored | {"dropped": tuple(stored.get("dropped", ()))}, cached=True)

    def put(self, key: bytes, reply: Reply) -> None:
        names = (*_IN_EVERY_ROW, *(name for name in _STORED_IF_SET if getattr(reply, name)))
        stored = json.dumps({name: getattr(reply, name) for name in names})
        try:
            self._open().execute(
                "INSERT OR REPLACE INTO replies VALUES (?, ?, ?)",
                (key, stored, zlib.crc32(stored.encode())),
            )
        except (sqlite3.Error, OSError) as error:
            raise self._explain(error) from None

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self._path, timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(connection)
            except BaseException:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        # A killed process loses nothing at this setting; a power cut, only the newest replies.
        connection.execute("PRAGMA synchronous = NORMAL")
        if not (application or tables):
            _create(connection)
        elif application != _APPLICATION_ID:
            raise StopRun(f"{self._path} is a database, but not a response cache. Move it away.")
        elif version != VERSION:
            raise StopRun(
                f"The response cache {self._path} has format {version}, and this MindDial reads "
                f"format {VERSION}. Upgrade MindDial, or move the file away."
            )

    def _explain(self, error: sqlite3.Error | OSError) -> StopRun:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            return self._damaged()
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            fix = "Close the program that is writing to it"
        else:
            fix = "Check that the disk has room and that the folder can be written to"
        cause = error.strerror if isinstance(error, OSError) else error
        return StopRun(
            f"Cannot use the response cache {self._path}: {cause}. {fix}, then run the command "
            "again. The replies that it holds are kept."
        )

    def _damaged(self) -> StopRun:
        return StopRun(
            f"The response cache {self._path} is damaged. Move it away and run the command "
            "again: finished games are kept, and unfinished ones make their calls afresh."
        )


def _create(connection: sqlite3.Connection) -> None:
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # This statement ignores the busy timeout when two workers race to make the file.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.executescript(
        f"""
        BEGIN IMMEDIATE;
        CREATE TABLE IF NOT EXISTS replies (
            key BLOB PRIMARY KEY, reply TEXT NOT NULL, checksum INTEGER NOT NULL
        );
        PRAGMA application_id = {_APPLICATION_ID};
        PRAGMA user_version = {VERSION};
        COMMIT;
        """
    )
