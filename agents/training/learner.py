"""A network in training: which weights learn, the loss on a pack, and saving."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from minddial.environments import InputError, MindDialError

from ..models.local import loading
from ..models.local.tokens import TUNED_MARK, encode_raw
from .budget import InputBudget
from .packing import Encoded, Pack, pack
from .recipe import Recipe


class Learner:
    """Weights that learn are float32. The others, and all arithmetic, have the recipe's dtype."""

    def __init__(self, recipe: Recipe) -> None:
        self.device = loading.choose_device(recipe.device)
        self.dtype = loading.choose_dtype(recipe.dtype, self.device)
        self.tokenizer = loading.load_tokenizer(recipe.model)
        if self.tokenizer.eos_token_id is None:
            raise InputError(f"'{recipe.model}' has no end-of-sequence token. Choose another.")
        self.budget = InputBudget.of(self.tokenizer.backend_tokenizer.to_str(), recipe.max_length)
        self.network = loading.load_network(recipe.model, self.device, self.dtype)
        if (self.device, self.dtype) == ("cpu", "bfloat16"):
            # torch's fused attention makes no use of a CPU's bfloat16 instructions.
            self.network.set_attn_implementation("eager")
        self.branching = self._can_branch(recipe.max_length)
        torch.manual_seed(recipe.seed)
        self._choose_weights(recipe)
        self.weights = {name: w for name, w in self.network.named_parameters() if w.requires_grad}
        # A weight that learns also has a gradient and the optimizer's two averages.
        size = sum(
            16 * w.numel() if w.requires_grad else w.nbytes for w in self.network.parameters()
        )
        if loading.exceeds_memory(self.device, size):
            raise MemoryError
        for weight in self.weights.values():
            weight.data = weight.data.float()

    def encode(self, text: str, response: str) -> Encoded:
        """The input has the very tokens that it will have in play."""
        start = encode_raw(self.tokenizer, text)
        whole = encode_raw(self.tokenizer, text + response)
        if whole[: len(start)] == start:
            rest = whole[len(start) :]
        else:
            rest = self.tokenizer.encode(
                response, add_special_tokens=False, split_special_tokens=True
            )
        return Encoded(start, [*rest, self.tokenizer.eos_token_id])

    def loss(self, pack: Pack) -> torch.Tensor:
        """The summed loss of the responses' tokens. Logits are computed nowhere else."""
        dtype = getattr(torch, self.dtype)
        inputs = {
            "input_ids": torch.tensor([pack.tokens]),
            "position_ids": torch.tensor([pack.positions]),
            "logits_to_keep": torch.tensor(pack.sources),
        }
        if pack.branches:
            inputs["attention_mask"] = _ancestors_only(pack, dtype)
        inputs = {name: tensor.to(self.device) for name, tensor in inputs.items()}
        kind = torch.device(self.device).type
        with torch.autocast(kind, dtype, enabled=dtype != torch.float32):
            logits = self.network(**inputs, use_cache=False).logits[0]
        if len(logits) != len(pack.sources):  # Some architectures ignore `logits_to_keep`.
            logits = logits[inputs["logits_to_keep"]]
        targets = torch.tensor(pack.targets, device=self.device)
        return cross_entropy(logits.float(), targets, reduction="sum")

    def mean_loss(self, packs: Sequence[Pack]) -> float | None:
        if not packs:
            return None
        self.network.eval()
        with torch.no_grad():
            total = sum(float(self.loss(one)) for one in packs)
        return total / sum(len(one.targets) for one in packs)

    def restore(self, weights: Mapping[str, torch.Tensor]) -> None:
        for name, weight in self.weights.items():
            weight.data.copy_(weights[name])

    def save(self, folder: Path) -> None:
        """Writes a whole model, with any adapter merged. Nothing can be trained afterwards."""
        network = self.network
        if hasattr(network, "merge_and_unload"):
            network = network.merge_and_unload()
        setattr(network.config, TUNED_MARK, True)
        try:
            network.to(getattr(torch, self.dtype)).save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
        except Exception as error:  # safetensors and tokenizers have error types of their own.
            raise MindDialError(
                f"Cannot save the model in {folder}: {error}. Make room and run the command again."
            ) from None

    def _choose_weights(self, recipe: Recipe) -> None:
        trained = self._top_layers(recipe) if recipe.layers else self.network
        if recipe.method == "full":
            self.network.requires_grad_(False)
            trained.requires_grad_(True)
        if self.device != "cpu" and self.network.supports_gradient_checkpointing:
            self.network.gradient_checkpointing_enable(
                gradient_checkpointing_kwargs={"use_reentrant": False}
            )
        if recipe.method == "lora":
            from peft import LoraConfig, get_peft_model
            from transformers.pytorch_utils import Conv1D

            chosen = set(trained.modules()) - {self.network.get_output_embeddings()}
            # A subclass with a `forward` of its own, like Llama 4's router, is no plain layer.
            plain = (torch.nn.Linear.forward, Conv1D.forward)
            names = [
                name
                for name, module in self.network.named_modules()
                if module in chosen and type(module).forward in plain
            ]
            config = LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=names)
            self.network = get_peft_model(self.network, config)

    def _top_layers(self, recipe: Recipe) -> Any:
        depth = self.network.config.get_text_config().num_hidden_layers
        for module in self.network.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == depth:
                return module[-min(depth, recipe.layers or depth) :]
        raise InputError(f"Cannot find the layers of '{recipe.model}'. Leave `layers` unset.")

    def _can_branch(self, max_length: int) -> bool:
        """Whether this architecture gives a branching pack the loss of its separate examples."""
        config = self.network.config.get_text_config()
        if set(getattr(config, "layer_types", None) or ()) - {"full_attention"}:
            return False
        if (getattr(config, "sliding_window", None) or 2**31) < 2 * max_length:
            return False
        start = list(range(20, 32))
        examples = [Encoded([*start, 40, 41], [50, 51, 52]), Encoded([*start, 42], [50, 51, 52])]
        try:
            together = self.mean_loss(pack(examples, 64))
        except Exception:  # Architectures refuse in many ways, and all mean the same.
            return False
        apart = self.mean_loss(pack(examples, 64, branching=False))
        tolerance = 1e-4 if self.dtype == "float32" else 0.02
        return abs((together or 0) - (apart or 0)) <= tolerance * (apart or 0)


def _ancestors_only(pack: Pack, dtype: torch.dtype) -> torch.Tensor:
    size = len(pack.tokens)
    related = torch.zeros(size, size, dtype=torch.bool)
    for path in pack.paths:
        indices = torch.tensor(path)
        related[indices[:, None], indices] = True
    mask = torch.zeros(size, size, dtype=dtype)
    return mask.masked_fill(~related.tril(), torch.finfo(dtype).min)[None, None]
