"""Telling a local model's folder from the same folder after it has been changed."""

import hashlib
from functools import lru_cache
from pathlib import Path

from minddial.environments import InputError
from minddial.environments.files import read_json

_WEIGHTS = ("*.safetensors", "*.bin")
_CONFIGURATION = ("*config.json", "tokenizer.json", "chat_template.*")
_TAIL_BYTES = 2**24


def adapter_base(name: str) -> str | None:
    """Returns the model that a folder's PEFT adapter was trained on, or None if it holds none."""
    folder = Path(name).expanduser()
    if (folder / "config.json").is_file() or not (folder / "adapter_config.json").is_file():
        return None
    config = read_json(folder / "adapter_config.json")
    base = config.get("base_model_name_or_path") if isinstance(config, dict) else None
    if not isinstance(base, str) or not base:
        raise InputError(
            f"{folder / 'adapter_config.json'} names no base model. Set base_model_name_or_path."
        )
    return base


def weights_fingerprint(name: str) -> str | None:
    """Returns a hash that changes with any weight of a model folder, or None for a Hub name.

    It has the form `TAILS+WHOLE`. `WHOLE` covers every weight, the configuration, the tokenizer,
    the chat template and an adapter's base folder. `TAILS` covers the end of each weights file.
    Runs of version 0.1.0 stored that part alone, and are checked against it when they resume.
    """
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return None
    tails, whole = hashlib.sha256(), hashlib.sha256()
    files = _files(folder, _WEIGHTS + _CONFIGURATION)
    if base := adapter_base(name):
        files += _files(Path(base).expanduser(), _WEIGHTS + _CONFIGURATION)
    try:
        for path in _files(folder, _WEIGHTS):
            with path.open("rb") as file:
                file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
                tails.update(file.read())
        for path in files:
            status = path.stat()
            whole.update(_digest(path.resolve(), status.st_mtime_ns, status.st_ctime_ns))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return f"{tails.hexdigest()[:16]}+{whole.hexdigest()[:16]}"


def _files(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return sorted(path for pattern in patterns for path in folder.glob(pattern))


@lru_cache(maxsize=1024)
def _digest(path: Path, *times: int) -> bytes:
    """Weights take seconds to hash, so a file is read again only when its `times` change."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
