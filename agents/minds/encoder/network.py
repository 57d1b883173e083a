"""An encoder with a small head, which scores a passage for each subject and label."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from minddial.environments import InputError
from minddial.environments.curriculum import Passage

from ...models.local.loading import choose_device, load_pretrained
from ...models.protocol import StopRun
from .folder import HEAD

MAX_TOKENS = 128
_GROUP = 6


class Network:
    """What is said around a subject's name is read alike for every subject. What a passage implies
    without naming it is read for each subject apart."""

    def __init__(self, name: str, shape: tuple[int, int], device: str | None = None) -> None:
        """A pretrained encoder, with a head that says nothing yet."""
        try:
            self.tokenizer = load_pretrained(transformers.AutoTokenizer, name)
            encoder, report = load_pretrained(
                transformers.AutoModel, name, dtype=torch.float32, output_loading_info=True
            )
            self.encoder = encoder.to(choose_device(device))
        except StopRun as error:
            raise InputError(str(error)) from None
        # transformers fills a gap with random numbers, and only warns. The pooler is not used.
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise InputError(f"The weights of '{name}' lack {missing[0]}. Give a complete model.")
        if self.tokenizer.mask_token is None or encoder.config.is_encoder_decoder:
            raise InputError(f"'{name}' is no text encoder. Give a model of BERT's kind.")
        self.shape = subjects, labels = shape
        width = encoder.config.hidden_size
        self.head = torch.nn.ModuleDict(
            {
                "named": torch.nn.Linear(width, labels),
                "unnamed": torch.nn.Linear(width, labels),
                "implied": torch.nn.Linear(width, subjects * labels, bias=False),
            }
        ).to(encoder.device)
        for parameter in self.head.parameters():
            torch.nn.init.zeros_(parameter)

    @classmethod
    def trained(cls, folder: Path, shape: tuple[int, int]) -> "Network":
        network = cls(str(folder), shape)
        try:
            network.head.load_state_dict(load_file(folder / HEAD))
        except (SafetensorError, RuntimeError):
            raise InputError(f"{folder / HEAD} is damaged. Copy the folder again.") from None
        return network

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / HEAD)

    def rescale(self, factors: Any) -> None:
        """Multiplies each label's scores from now on."""
        with torch.no_grad():
            for parameter in self.head.parameters():
                rows = factors.repeat(len(parameter) // len(factors))
                parameter *= rows if parameter.ndim == 1 else rows[:, None]

    def read(self, passages: Sequence[Passage]) -> Any:
        """The scores, with nothing to learn from them."""
        with torch.no_grad():
            return self.scores(passages)

    def scores(self, passages: Sequence[Passage]) -> Any:
        """A tensor by passage, subject and label."""
        # Passages of like length go together, as padding costs as much as text.
        order = sorted(range(len(passages)), key=lambda at: len(passages[at].text))
        groups = [order[start : start + _GROUP] for start in range(0, len(order), _GROUP)]
        scores = torch.cat([self._group([passages[at] for at in group]) for group in groups])
        return scores[torch.tensor(order).argsort()]

    def _group(self, passages: Sequence[Passage]) -> Any:
        tokens = self.tokenizer(
            [passage.text for passage in passages],
            padding=True,
            truncation=True,
            max_length=MAX_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        starts, ends = tokens.pop("offset_mapping").unbind(-1)
        names = torch.zeros(len(passages), self.shape[0], starts.shape[1])
        for row, passage in enumerate(passages):
            for subject, spans in enumerate(passage.spans):
                for start, end in spans:
                    names[row, subject, (starts[row] < end) & (ends[row] > start)] = 1
        tokens, names = tokens.to(self.encoder.device), names.to(self.encoder.device)
        states = self.encoder(**tokens).last_hidden_state
        mask = tokens["attention_mask"].unsqueeze(1).to(states.dtype)
        whole = mask @ states / mask.sum(-1, keepdim=True)
        counts = names.sum(-1, keepdim=True)
        named = self.head["named"](names @ states / counts.clamp(min=1))
        implied = self.head["implied"](whole).view(-1, *self.shape)
        return torch.where(counts > 0, named, self.head["unnamed"](whole)) + implied
