"""Downloads the official corpus files, and keeps none that fails its check."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote, urlsplit

from platformdirs import user_cache_path

from minddial.environments import InputError, MindDialError
from minddial.environments.corpus import Download
from minddial.environments.files import MAX_BYTES, atomic_write, read_text

Progress = Callable[[str, int, int | None], None]
"""Hears a file's name, the bytes so far, and the bytes in all if the server says."""

SILENCE_SECONDS = 30.0


def cache_folder() -> Path:
    """MINDDIAL_CACHE, or else the system's place for this user's caches."""
    chosen = os.environ.get("MINDDIAL_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("minddial", appauthor=False)


def fetch(
    downloads: Sequence[Download],
    folder: Path,
    mirror: str | None,
    progress: Progress,
    read: Callable[[Path], object] = read_text,
) -> list[Path]:
    """The files' paths in `folder`. One that is already right is not fetched again.

    A file with no known checksum counts as right if `read` accepts it and finds something in it.
    """
    urls = [_source(download, mirror) for download in downloads]
    paths = [_target(download, folder) for download in downloads]
    wanted = []
    for download, url, path in zip(downloads, urls, paths, strict=True):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not _is_right(path, download, read):
                _download(download, url, path, progress, read)
            wanted.append(_unpack(path, download.member) if download.member else path)
        except OSError as error:
            raise MindDialError(
                f"Cannot write {path}: {error.strerror}. Make room, or choose another folder."
            ) from None
    return wanted


def _source(download: Download, mirror: str | None) -> str:
    try:
        url = urlsplit(download.url if mirror is None else mirror.strip())
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    if not valid:
        what = f"The address of {download.name}" if mirror is None else "The mirror"
        raise InputError(f"{what} is not a URL. It must start with http:// or https://.")
    if mirror is not None:
        url = url._replace(path=f"{url.path.rstrip('/')}/{quote(download.name)}")
    return url.geturl()


def _target(download: Download, folder: Path) -> Path:
    name = Path(download.name)
    if name.anchor or ".." in name.parts or not name.parts:
        raise InputError(f"A task names a download '{download.name}'. Give it a plain file name.")
    return folder / name


def _is_right(path: Path, download: Download, read: Callable[[Path], object]) -> bool:
    if not path.is_file():
        return False
    if download.sha256 is None:
        try:
            return zipfile.is_zipfile(path) if download.member else bool(read(path))
        except InputError:
            return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == download.sha256.lower()


def _unpack(archive: Path, member: str) -> Path:
    path = archive.parent / Path(member).name
    try:
        with zipfile.ZipFile(archive) as packed, packed.open(member) as file:
            data = file.read(MAX_BYTES + 1)
    except (KeyError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise MindDialError(
            f"{archive} is not a zip archive with {member} in it. Check the task's downloads."
        ) from None
    if len(data) > MAX_BYTES:
        raise MindDialError(f"{member} in {archive} is over {MAX_BYTES / 2**20:g} MiB. Split it.")
    with atomic_write(path) as draft:
        draft.write_bytes(data)
    return path


def _download(
    download: Download, url: str, path: Path, progress: Progress, read: Callable[[Path], object]
) -> None:
    import httpx2

    parts = urlsplit(url)
    # A mirror's login or token stays out of messages.
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def failure(cause: str) -> MindDialError:
        return MindDialError(
            f"Cannot fetch {download.name} from {shown}: {cause}. Try again or use a mirror, "
            f"or put the file at {path} yourself."
        )

    too_large = f"it is over the limit of {MAX_BYTES / 2**20:g} MiB"
    try:
        with (
            atomic_write(path) as draft,
            draft.open("wb") as file,
            httpx2.stream(
                "GET",
                url,
                follow_redirects=True,
                timeout=SILENCE_SECONDS,
                # A proxy cannot reach this machine's own servers.
                trust_env=parts.hostname not in ("localhost", "127.0.0.1", "::1"),
            ) as response,
        ):
            if response.status_code != 200:
                raise failure(f"the server answered with status {response.status_code}")
            length = response.headers.get("content-length", "")
            # A compressed answer's length is not the file's.
            known = length.isdecimal() and "content-encoding" not in response.headers
            total = int(length) if known else None
            if (total or 0) > MAX_BYTES:
                raise failure(too_large)
            progress(download.name, 0, total)
            for piece in response.iter_bytes():
                if file.tell() + len(piece) > MAX_BYTES:
                    raise failure(too_large)
                file.write(piece)
                progress(download.name, file.tell(), total)
            file.flush()
            if not _is_right(draft, download, read):
                part = "format" if download.sha256 is None else "checksum"
                raise failure(f"its {part} is not the official file's, so it was not kept")
    except httpx2.TimeoutException:
        raise failure(f"the server was silent for {SILENCE_SECONDS:g} s") from None
    except httpx2.ConnectError as error:
        raise failure(f"no connection ({error})") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise failure(f"the transfer broke off ({str(error).rstrip('.')})") from None
