"""One answer as it is generated: its thought, its grammar, its sampling and its end."""

import json
from hashlib import sha256
from typing import Any

import llguidance.hf
import numpy as np
import torch
from llguidance import LLMatcher, LLTokenizer

from ..protocol import Finish, ModelError, ModelSpec, Reply, Request, StopRun
from ..roles import alternating
from .call import PendingCall
from .kv_cache import KVCache
from .thinking import thought_markers
from .tokens import TUNED_MARK, encode_chat, encode_raw, takes_system_role

DEFAULT_THINKING_TOKENS = 1024
# Enough tokens to hold any marker, even at a byte a token.
_MARKER_TOKENS = 40


class Vocabulary:
    """A network's tokenizer, the tokens that end an answer, and the length of its context."""

    def __init__(self, network: Any, tokenizer: Any, commit: str = "") -> None:
        config = network.config.get_text_config()
        listed = network.generation_config.eos_token_id
        ends = [tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])]
        self.tokenizer = tokenizer
        self.ends = [token for token in dict.fromkeys(ends) if token is not None]
        self.size: int = config.vocab_size
        self.context: int = getattr(config, "max_position_embeddings", None) or 2**31
        self.commit = commit
        self.markers = thought_markers(tokenizer)
        self.has_system_role = takes_system_role(tokenizer)
        self._tuned = getattr(network.config, TUNED_MARK, False)
        self._guide: LLTokenizer | None = None

    @property
    def guide(self) -> LLTokenizer:
        if self._guide is None:
            size = max(self.size, len(self.tokenizer))
            self._guide = llguidance.hf.from_tokenizer(self.tokenizer, size, self.ends)
        return self._guide

    def encode(self, request: Request, spec: ModelSpec) -> list[int]:
        if request.raw:
            return encode_raw(self.tokenizer, request.messages[0].content)
        if self._tuned:
            raise StopRun(
                f"'{self.tokenizer.name_or_path}' is a fine-tuned speaker, and cannot be prompted "
                "or serve as a mind. Seat it as hf:FOLDER, from a local copy of all its files."
            )
        messages = alternating(
            request.messages, self.has_system_role and spec.system_role is not False
        )
        return encode_chat(self.tokenizer, messages, bool(spec.thinking))

    def spell(self, markers: str) -> list[int]:
        """Returns the tokens of a template's own text, in which special tokens count."""
        return list(self.tokenizer(markers, add_special_tokens=False).input_ids)

    def decode(self, tokens: list[int]) -> str:
        """A reasoning model's special tokens are kept, since they mark what is private."""
        text: str = self.tokenizer.decode(
            tokens, skip_special_tokens=not self.markers, clean_up_tokenization_spaces=False
        )
        return text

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
    """`tokens` is the input, any thought and the answer so far. `memory` covers a prefix of it.

    A model that thinks does so freely. The grammar holds only the answer that follows.
    """

    def __init__(self, call: PendingCall, vocabulary: Vocabulary) -> None:
        self.call = call
        self.tokens = vocabulary.encode(call.request, call.spec)
        self.memory = KVCache()
        self.finish: Finish | None = None
        self._vocabulary = vocabulary
        self._limit = call.spec.max_tokens or call.request.max_tokens
        self._matcher = vocabulary.matcher(call.request)
        key = call.request.key + ("" if call.spec.seed is None else f"/{call.spec.seed}")
        seed = int.from_bytes(sha256(key.encode(errors="replace")).digest())
        self._rng = np.random.default_rng(seed)
        self._thought = ""
        self._is_thinking = not call.request.raw and self._open_thought()
        self._input = self._start = len(self.tokens)
        """`_start` moves on to the answer's first token when a thought ends."""
        if self._start >= vocabulary.context:
            self.finish = "overflow"
        elif not self._is_thinking:
            self._follow_grammar()

    @property
    def unread(self) -> list[int]:
        return self.tokens[len(self.memory.tokens) :]

    @property
    def text(self) -> str:
        written = [] if self._is_thinking else self.tokens[self._start :]
        if self._matcher is not None:
            return self._vocabulary.guide.decode_str(written)
        return self._vocabulary.decode(written)

    def reply(self) -> Reply:
        vocabulary, request = self._vocabulary, self.call.request
        folded = request.messages[0].role == "system" and not vocabulary.has_system_role
        sizes = f"{self._input:,} tokens of input, in a context of {vocabulary.context:,}"
        return Reply(
            self.text,
            self.finish or "stop",
            self._thought,
            self._input,
            len(self.tokens) - self._input,
            fingerprint=vocabulary.commit,
            dropped=("system_role",) if folded else (),
            detail=sizes if self.finish == "overflow" else "",
        )

    def advance(self, logits: torch.Tensor) -> None:
        """Chooses the next token, and adds any that the grammar then leaves no choice about."""
        token = self._choose(logits.numpy())
        if self._is_thinking:
            self._think(token)
        elif token in self._vocabulary.ends:
            self.finish = "stop"
        elif self._add(token):
            self._follow_grammar()

    def _open_thought(self) -> bool:
        """Makes the input end within a thought if the model is to think, and tells if it is."""
        vocabulary, wanted = self._vocabulary, self.call.spec.thinking
        markers = vocabulary.markers
        end = vocabulary.decode(self.tokens[-_MARKER_TOKENS:]).rstrip()
        if wanted and (markers is None or end.endswith(markers.closes)):
            raise StopRun(
                f"thinking=true does nothing for '{self.call.spec.name}': its chat template has "
                "no way to think that MindDial knows. Leave it out."
            )
        if markers is None:
            return False
        is_open = end.endswith(markers.opens.rstrip())
        if is_open and wanted is False:
            self.tokens += vocabulary.spell(markers.closes + markers.before_answer)
            return False
        if wanted and not is_open:
            self.tokens += vocabulary.spell(markers.opens)
        elif not is_open and "<|channel|>" in markers.opens:  # gpt-oss must name a channel.
            self.tokens += vocabulary.spell("<|channel|>final<|message|>")
        return is_open or bool(wanted)

    def _think(self, token: int) -> None:
        """Adds a token to the thought, and closes the thought if it is over or out of room."""
        vocabulary, spec, request = self._vocabulary, self.call.spec, self.call.request
        markers = vocabulary.markers
        assert markers is not None
        has_ended = token in vocabulary.ends
        self.tokens += [] if has_ended else [token]
        thought = self.tokens[self._input :]
        closed = markers.closes in vocabulary.decode(thought[-_MARKER_TOKENS:])
        room = DEFAULT_THINKING_TOKENS
        if spec.max_tokens:
            room = max(spec.max_tokens - request.max_tokens, spec.max_tokens // 2)
        room = min(room, vocabulary.context - self._input - request.max_tokens - _MARKER_TOKENS)
        if not (closed or has_ended or len(thought) >= room):
            return
        self._thought = vocabulary.decode(thought).partition(markers.closes)[0].strip()
        self.tokens += vocabulary.spell(("" if closed else markers.closes) + markers.before_answer)
        self._is_thinking, self._start = False, len(self.tokens)
        self._limit -= len(thought) if spec.max_tokens else 0
        if self._start >= vocabulary.context:
            self.finish = "overflow"
        else:
            self._follow_grammar()

    def _choose(self, logits: Any) -> int:
        if np.isnan(logits).any():
            raise StopRun(
                f"The model '{self.call.spec.name}' computes NaN. If its dtype is float16, "
                "choose bfloat16 or float32. Otherwise its weights are broken."
            )
        if self._matcher is not None and not self._is_thinking:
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
