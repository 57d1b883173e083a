"""The event loop's side of a local model: it checks the spec, and waits for an engine."""

import asyncio
import re
import threading
from concurrent.futures import Future
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from minddial.environments.errors import InputError, missing_extra, unknown_name

from ..protocol import Listener, Model, ModelSpec, Reply, Request, StopRun
from ..weights import adapter_base
from .call import PendingCall

if TYPE_CHECKING:
    from .engine import InferenceEngine

DTYPES = ("float32", "bfloat16", "float16")
_LIBRARIES = ("torch", "transformers", "accelerate", "peft", "llguidance")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)


def check(spec: ModelSpec) -> None:
    """Raises `InputError` for what can be seen to be wrong without loading anything."""
    if not all(find_spec(library) for library in _LIBRARIES):
        raise missing_extra("hf", f"The local model '{spec.name}'")
    if spec.dtype is not None and spec.dtype not in DTYPES:
        raise unknown_name("dtype", spec.dtype, DTYPES)
    if spec.device is not None and not re.fullmatch(r"cpu|mps|cuda(:\d+)?", spec.device):
        raise unknown_name("device", spec.device, ("cpu", "cuda", "cuda:N", "mps"))
    if spec.device and spec.device_map:
        raise InputError("device= and device_map= both say where the model goes. Keep one.")
    folder = Path(spec.name).expanduser()
    if folder.is_dir():
        if spec.revision and not adapter_base(spec.name):
            raise InputError(
                f"revision= is for a model on the Hub, and {folder} is a folder. Leave it out."
            )
        if not any((folder / name).is_file() for name in ("config.json", "adapter_config.json")):
            raise InputError(
                f"{folder} holds no model: it has no config.json. Give the folder that the model "
                "was saved in. If its fine-tuning was interrupted, run that command again."
            )
    elif not _HUB_NAME.fullmatch(spec.name):
        raise InputError(
            f"There is no model folder '{spec.name}'. Check the path, or give a name on the "
            "Hugging Face Hub, like HuggingFaceTB/SmolLM2-135M-Instruct."
        )


def open_model(spec: ModelSpec) -> Model:
    """The model, which loads at its first call. Specs with the same weights share them."""
    check(spec)
    return LocalModel(spec)


class LocalModel:
    """One spec's sampling settings, in front of an engine that it may share."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._engine: Future[InferenceEngine] | None = None

    async def complete(self, request: Request, listener: Listener) -> Reply:
        engine = await self._loaded(listener)
        loop = asyncio.get_running_loop()
        call = PendingCall(request, self._spec)

        def show(text: str) -> None:
            if not call.abandoned:
                listener.partial(text)

        if listener.streams:
            call.partial = lambda text: loop.call_soon_threadsafe(show, text)
        engine.submit(call)
        try:
            return await asyncio.wrap_future(call.reply)
        finally:
            call.abandoned = True

    async def close(self) -> None:
        engine, self._engine = self._engine, None
        if engine is not None:
            engine.add_done_callback(_release)

    async def _loaded(self, listener: Listener) -> "InferenceEngine":
        if self._engine is None:
            self._engine = Future()
            # A running future ignores the cancellation of any one game that waits for it.
            self._engine.set_running_or_notify_cancel()
            # Not the loop's executor, which would hold up Ctrl-C until the model had loaded.
            threading.Thread(target=_acquire, args=(self._spec, self._engine), daemon=True).start()
            listener.waiting(f"Loading {self._spec.name}")
        if not self._engine.done():
            return await asyncio.wrap_future(self._engine)
        return self._engine.result()


def _acquire(spec: ModelSpec, result: "Future[InferenceEngine]") -> None:
    try:
        from .engine import InferenceEngine

        result.set_result(InferenceEngine.acquire(spec))
    except StopRun as error:
        result.set_exception(error)
    except Exception as error:
        result.set_exception(StopRun(f"Cannot start the local model '{spec.name}': {error}"))


def _release(engine: "Future[InferenceEngine]") -> None:
    if engine.exception() is None:
        engine.result().release()
