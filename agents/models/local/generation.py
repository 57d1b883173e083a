"""One answer in the making: its grammar, its sampling and when it is finished."""

import json
from hashlib import sha256
from typing import Any, Literal

import llguidance.hf
import numpy as np
import torch
from llguidance import LLMatcher, LLTokenizer

from ..protocol import ModelError, Reply, Request, StopRun
from .call import PendingCall
from .kv_cache import KVCache
from .tokens import TUNED_MARK, encode_chat, encode_raw

Finish = Literal["stop", "length", "overflow"]


class Vocabulary:
    """A network's tokenizer, the tokens that end an answer, and the length of its context."""

    def __init__(self, network: Any, tokenizer: Any) -> None:
        config = network.config.get_text_config()
        listed = network.generation_config.eos_token_id
        ends = [tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])]
        self.tokenizer = tokenizer
        self.ends = [token for token in dict.fromkeys(ends) if token is not None]
        self.size: int = config.vocab_size
        self.context: int = getattr(config, "max_position_embeddings", None) or 2**31
        self._tuned = getattr(network.config, TUNED_MARK, False)
        self._guide: LLTokenizer | None = None

    @property
    def guide(self) -> LLTokenizer:
        if self._guide is None:
            size = max(self.size, len(self.tokenizer))
            self._guide = llguidance.hf.from_tokenizer(self.tokenizer, size, self.ends)
        return self._guide

    def encode(self, request: Request) -> list[int]:
        if request.raw:
            return encode_raw(self.tokenizer, request.messages[0].content)
        if self._tuned:
            raise StopRun(
                f"'{self.tokenizer.name_or_path}' is a fine-tuned speaker, and cannot be prompted "
                "or serve as a mind. Seat it as hf:FOLDER, from a local copy of all its files."
            )
        return encode_chat(self.tokenizer, request.messages)

    def matcher(self, request: Request) -> LLMatcher | None:
        if request.schema is not None:
            # Free white space lets a small model write blanks until its tokens run out.
            grammar = LLMatcher.grammar_from_json_schema(
                json.dumps(dict(request.schema)),
                {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
            )
        elif request.pattern is not None:
            grammar = LLMatcher.grammar_from_regex(request.pattern)
        else:
            return None
        return LLMatcher(self.guide, grammar, log_level=0)


class Generation:
    """`tokens` is the input and then the answer so far, and `memory` covers a prefix of it."""

    def __init__(self, call: PendingCall, vocabulary: Vocabulary) -> None:
        self.call = call
        self.tokens = vocabulary.encode(call.request)
        self.memory = KVCache()
        self.finish: Finish | None = None
        self._vocabulary = vocabulary
        self._start = len(self.tokens)
        self._limit = call.spec.max_tokens or call.request.max_tokens
        self._matcher = vocabulary.matcher(call.request)
        seed = int.from_bytes(sha256(call.request.key.encode(errors="replace")).digest())
        self._rng = np.random.default_rng(seed)
        if self._start >= vocabulary.context:
            self.finish = "overflow"
        else:
            self._follow_grammar()

    @property
    def unread(self) -> list[int]:
        return self.tokens[len(self.memory.tokens) :]

    @property
    def text(self) -> str:
        written = self.tokens[self._start :]
        if self._matcher is not None:
            return self._vocabulary.guide.decode_str(written)
        text: str = self._vocabulary.tokenizer.decode(
            written, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return text

    def reply(self) -> Reply:
        written = len(self.tokens) - self._start
        return Reply(self.text, self.finish or "stop", "", self._start, written)

    def advance(self, logits: torch.Tensor) -> None:
        """Chooses the next token, and adds any that the grammar then leaves no choice about."""
        token = self._choose(logits.numpy())
        if token in self._vocabulary.ends:
            self.finish = "stop"
        elif self._add(token):
            self._follow_grammar()

    def _choose(self, logits: Any) -> int:
        if np.isnan(logits).any():
            raise StopRun(
                f"The model '{self.call.spec.name}' computes NaN. If its dtype is float16, "
                "choose bfloat16 or float32. Otherwise its weights are broken."
            )
        if self._matcher is not None:
            allowed = np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)
            self._check_grammar()
            logits = np.where(allowed[: len(logits)], logits, -np.inf)
        spec = self.call.spec
        if not spec.temperature:
            return int(logits.argmax())
        weights = np.exp((logits.astype(np.float64) - logits.max()) / spec.temperature)
        if spec.top_p is not None and spec.top_p < 1:
            ranked = np.sort(weights)[::-1]
            last = np.searchsorted(ranked.cumsum(), spec.top_p * ranked.sum())
            weights[weights < ranked[min(last, len(ranked) - 1)]] = 0
        # A race between the tokens: rounding changes its winner only in a near tie.
        return int((weights / self._rng.standard_exponential(len(weights))).argmax())

    def _follow_grammar(self) -> None:
        if self._matcher is None:
            return
        self._check_grammar()
        if all(self._add(token) for token in self._matcher.compute_ff_tokens()):
            self._check_grammar()
            if self._matcher.is_stopped():
                self.finish = "stop"

    def _add(self, token: int) -> bool:
        if len(self.tokens) - self._start >= self._limit:
            self.finish = "length"
        elif len(self.tokens) >= self._vocabulary.context:
            self.finish = "overflow"
        else:
            self.tokens.append(token)
            if self._matcher is not None:
                self._matcher.consume_token(token)
        return self.finish is None

    def _check_grammar(self) -> None:
        if self._matcher is not None and self._matcher.is_error():
            cause = " ".join(self._matcher.get_error().split())[:200]
            raise ModelError(f"The form of the answer cannot be enforced: {cause}")
