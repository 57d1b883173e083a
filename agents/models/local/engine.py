"""A loaded model, and the thread that answers all its calls together."""

import atexit
import queue
import threading
from collections import deque
from contextlib import suppress
from typing import Any, ClassVar

import torch

from ..protocol import ModelError, ModelSpec, StopRun
from . import loading
from .call import PendingCall
from .forward import Interrupted, Piece, pack, run_packed
from .generation import Generation, Vocabulary
from .kernels import prepare_linear_layers
from .kv_cache import KVCache, PrefixCache
from .tokens import shared_length

MAX_BATCH = 64
MAX_PREFIX_BYTES_ON_CPU = 2 * 2**30
_WORTH_WAITING_FOR = 32
"""A call waits for another that is about to read this many tokens of its own input."""


class InferenceEngine:
    """Calls join and leave the batch between any two passes through the network."""

    _loaded: ClassVar[dict[loading.LoadOptions, "InferenceEngine"]] = {}
    _registry = threading.Lock()
    _loading = threading.Lock()

    @classmethod
    def acquire(cls, spec: ModelSpec) -> "InferenceEngine":
        """The engine for these weights, loaded if need be. Match each call with a `release`."""
        key = loading.LoadOptions.of(spec)
        with cls._loading:
            with cls._registry:
                if engine := cls._loaded.get(key):
                    engine._users += 1
                    return engine
            engine = cls(key, key.network(), loading.load_tokenizer(key.name, key.revision))
            cls._loaded[key] = engine
            return engine

    def __init__(self, key: loading.LoadOptions, network: Any, tokenizer: Any) -> None:
        self._key = key
        self._users = 1
        self._network = network.eval().requires_grad_(False)
        self._vocabulary = Vocabulary(network, tokenizer, key.commit())
        with torch.inference_mode():
            self._packed = pack(network)
        if self._packed and not (key.device_map or key.quantization_config):
            prepare_linear_layers(network)
        self._prefixes = PrefixCache(_prefix_budget(network.device))
        self._tokens_a_pass = 4096 if network.device.type == "cuda" else 512
        self._batch = MAX_BATCH if self._packed else 1
        self._calls: queue.SimpleQueue[PendingCall | None] = queue.SimpleQueue()
        self._waiting: deque[Generation] = deque()
        self._running: list[Generation] = []
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="minddial-model", daemon=True)
        self._thread.start()
        atexit.register(self._halt)

    def submit(self, call: PendingCall) -> None:
        with self._registry:
            if self._stop.is_set():
                raise ModelError(f"The model '{self._key.name}' has been closed.")
            self._calls.put(call)

    def release(self) -> None:
        with self._registry:
            self._users -= 1
            if not self._users:
                del self._loaded[self._key]
                self._stop.set()
                self._calls.put(None)

    def _halt(self) -> None:
        """Python aborts if it exits while a thread is inside torch."""
        self._stop.set()
        self._calls.put(None)
        self._thread.join(timeout=2)

    def _serve(self) -> None:
        with torch.inference_mode():
            while not self._stop.is_set():
                self._receive()
                try:
                    self._admit()
                    self._advance()
                except Interrupted:
                    break
                except Exception as error:
                    self._recover(error)
        self._receive()
        for answer in (*self._running, *self._waiting):
            answer.call.reply.set_exception(ModelError("The model was closed during a call."))
        self._running, self._waiting, self._prefixes = [], deque(), PrefixCache(0)
        self._network = None
        atexit.unregister(self._halt)

    def _receive(self) -> None:
        idle = not (self._running or self._waiting or self._stop.is_set())
        while idle or not self._calls.empty():
            idle = False
            if call := self._calls.get():
                try:
                    answer = Generation(call, self._vocabulary)
                    if answer.finish:
                        call.reply.set_result(answer.reply())
                    else:
                        self._waiting.append(answer)
                except Exception as error:
                    call.reply.set_exception(self._explained(error))
        self._running = [answer for answer in self._running if not answer.call.abandoned]
        self._waiting = deque(answer for answer in self._waiting if not answer.call.abandoned)

    def _admit(self) -> None:
        room = self._tokens_a_pass
        for answer in list(self._waiting):
            unread = sum(len(other.unread) for other in self._running)
            if len(self._running) >= self._batch or unread >= room:
                return
            if any(_will_read_for(other, answer) for other in self._running):
                continue
            self._waiting.remove(answer)
            memories = [other.memory for other in self._running]
            self._running.append(answer)
            answer.memory = self._prefixes.recall(answer.tokens, memories)

    def _advance(self) -> None:
        if not self._running:
            return
        if not self._packed:
            self._advance_alone(self._running[0])
            return
        room = self._tokens_a_pass
        pieces: list[Piece] = []
        for answer in self._running:
            pieces.append((answer.memory, answer.unread[: max(room, 1)]))
            room -= len(pieces[-1][1])
        logits = run_packed(self._network, pieces, self._stop)
        for answer, row in zip(list(self._running), logits, strict=True):
            if not answer.unread:
                self._write(answer, row)

    def _advance_alone(self, answer: Generation) -> None:
        """For networks that cannot be packed: one whole answer, on transformers' own cache."""
        read, cache = 0, None
        while answer in self._running and not (answer.call.abandoned or self._stop.is_set()):
            inputs = torch.tensor(
                [answer.tokens[0 if cache is None else read :]], device=self._network.device
            )
            past: dict[str, Any] = {} if cache is None else {"cache": cache}
            output = self._network(input_ids=inputs, use_cache=True, **past)
            read, cache = len(answer.tokens), output.get("cache")
            self._write(answer, output.logits[0, -1].float().cpu())

    def _write(self, answer: Generation, logits: torch.Tensor) -> None:
        try:
            answer.advance(logits)
        except ModelError as error:
            self._running.remove(answer)
            answer.call.reply.set_exception(error)
            return
        if answer.call.partial:
            with suppress(RuntimeError):  # The caller's event loop has closed.
                # A character may be spread over several tokens.
                answer.call.partial(answer.text.rstrip("\ufffd"))
        if answer.finish:
            reply = answer.reply()
            self._running.remove(answer)
            self._prefixes.keep(answer.memory)
            answer.call.reply.set_result(reply)

    def _recover(self, error: Exception) -> None:
        """When memory runs out, go on with half as much. Otherwise the batch fails."""
        failed, self._running = self._running, []
        if loading.out_of_memory(error) and (len(failed) > 1 or self._prefixes.size):
            self._batch = max(1, len(failed) // 2) if len(failed) > 1 else self._batch
            self._prefixes = PrefixCache(self._prefixes.size // 2)
            for answer in reversed(failed):
                answer.memory = KVCache()
                self._waiting.appendleft(answer)
        else:
            for answer in failed:
                answer.call.reply.set_exception(self._explained(error))

    def _explained(self, error: Exception) -> ModelError:
        if isinstance(error, ModelError):
            return error
        if loading.out_of_memory(error):
            return StopRun(
                f"The model '{self._key.name}' ran out of memory on a single call. Choose a "
                "smaller model, the dtype bfloat16, or a device with more free memory."
            )
        return ModelError(f"The model '{self._key.name}' failed: {type(error).__name__}: {error}")


def _will_read_for(running: Generation, waiting: Generation) -> bool:
    shared = shared_length(running.tokens, waiting.tokens)
    return shared - len(running.memory.tokens) >= _WORTH_WAITING_FOR


def _prefix_budget(device: torch.device) -> int:
    if device.type == "cuda":
        return int(torch.cuda.mem_get_info(device)[0]) // 4
    total = loading.physical_memory()
    return min(MAX_PREFIX_BYTES_ON_CPU, total // 8) if total else MAX_PREFIX_BYTES_ON_CPU // 2
