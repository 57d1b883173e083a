"""Loading weights and tokenizers, with one clear message for each way in which that fails."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from ..protocol import ModelSpec, StopRun
from ..weights import adapter_base

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUP = Path("/proc/self/cgroup")


@dataclass(frozen=True, slots=True)
class LoadOptions:
    """All that decides which weights are loaded, and where. Specs with equal options share them."""

    name: str
    device: str
    dtype: str
    revision: str | None
    device_map: str | None
    quantization_config: str | None

    @classmethod
    def of(cls, spec: ModelSpec) -> "LoadOptions":
        device = choose_device(spec.device)
        return cls(
            source(spec.name),
            device,
            choose_dtype(spec.dtype, device),
            spec.revision,
            spec.device_map,
            spec.quantization_config,
        )

    def network(self) -> Any:
        options: dict[str, Any] = {}
        if self.device_map:
            options["device_map"] = json.loads(self.device_map)
        if self.quantization_config:
            options["quantization_config"] = _quantization(self.quantization_config, self.dtype)
        return load_network(self.name, self.device, self.dtype, self.revision, **options)

    def commit(self) -> str:
        """Returns the commit that a downloaded model's revision stood for, or "" for a folder."""
        if Path(self.name).is_dir():
            return ""
        file = try_to_load_from_cache(self.name, "config.json", revision=self.revision)
        return Path(file).parent.name if isinstance(file, str) else ""


def choose_device(device: str | None) -> str:
    """The device's one spelling. The default is CUDA when present."""
    if device == "cpu" or (device is None and not torch.cuda.is_available()):
        return "cpu"
    if device == "mps":
        if not torch.backends.mps.is_available():
            raise StopRun("There is no device 'mps': torch sees no Apple GPU. Choose cpu.")
        return "mps"
    index = int((device or "").partition(":")[2] or 0)
    if index >= torch.cuda.device_count():
        raise StopRun(
            f"There is no device '{device}': torch sees {torch.cuda.device_count()} CUDA "
            "devices. Choose cpu, or install a build of torch that has CUDA."
        )
    return f"cuda:{index}"


def choose_dtype(dtype: str | None, device: str) -> str:
    """Many CPUs are far slower in bfloat16, which is how most models are saved."""
    if dtype or device == "cpu":
        return dtype or "float32"
    is_old_gpu = device != "mps" and torch.cuda.get_device_capability(device)[0] < 8
    return "float16" if is_old_gpu else "bfloat16"


def source(name: str) -> str:
    """The one spelling of a folder or a Hub name."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def out_of_memory(error: BaseException) -> bool:
    """The CPU's allocator raises a plain RuntimeError."""
    signs = ("can't allocate memory", "cannot allocate memory", "out of memory", "bad_alloc")
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in signs)


def physical_memory() -> int | None:
    """Returns the bytes of memory that this machine or container has, if the system tells."""
    sizes = []
    with suppress(AttributeError, ValueError):
        sizes.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    groups = [Path()]
    with suppress(OSError):
        for line in _OWN_CGROUP.read_text().splitlines():
            own = Path(line.split(":", 2)[-1].lstrip("/"))
            groups += [own, *own.parents]
    for group in groups:
        for limit in (group / "memory.max", "memory" / group / "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # A group with no limit says "max".
                sizes.append(int((_CGROUPS / limit).read_text()))
    return min(sizes, default=None)


def exceeds_memory(device: str, size: int) -> bool:
    """A GPU refuses what it cannot hold. An operating system may kill the process unannounced."""
    return device in ("cpu", "mps") and size > (physical_memory() or size)


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    """Loads a model's tokenizer. An adapter that was saved without one has its base model's."""
    base = adapter_base(name)
    if base and not (Path(name).expanduser() / "tokenizer_config.json").is_file():
        name = base
    return load_pretrained(transformers.AutoTokenizer, name, revision=revision)


def load_network(
    name: str, device: str, dtype: str, revision: str | None = None, **options: object
) -> Any:
    """Loads a language model with transformers' `options`, and never runs its own code."""
    if base := adapter_base(name):
        if adapter_base(base):
            raise StopRun(f"The base of the adapter {name} is an adapter too. Merge {base} first.")
        return _with_adapter(load_network(base, device, dtype, revision, **options), name)
    kind, weights = _architecture(name, revision)
    # With a device map or quantization, the size in memory is transformers' to work out.
    if not options and exceeds_memory(device, size := weights * getattr(torch, dtype).itemsize):
        raise StopRun(
            f"'{name}' would run out of memory: in {dtype} its weights take {size / 2**30:.1f} "
            "GiB, more than this machine has. Choose a smaller model, a smaller dtype or a GPU."
        )
    network, report = load_pretrained(
        kind,
        name,
        dtype=getattr(torch, dtype),
        revision=revision,
        output_loading_info=True,
        **{"device_map": device, **options},
    )
    # transformers fills a gap with random numbers, and only warns.
    if missing := sorted(report["missing_keys"]):
        raise StopRun(
            f"The weights of '{name}' lack {missing[0]} and {len(missing) - 1} more. "
            "Give a complete causal language model."
        )
    return network


def _architecture(name: str, revision: str | None) -> tuple[Any, int]:
    """Returns the class that loads a model, and its number of weights or else 0.

    It reads the configuration alone, so it comes before any download of weights.
    """
    kind: Any = transformers.AutoModelForCausalLM
    try:
        config = load_pretrained(transformers.AutoConfig, name, revision=revision)
    except StopRun:  # An adapter on the Hub has none, and loading explains any other fault.
        return kind, 0
    if type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        # Some chat models, such as Mistral 3, come only together with an image encoder.
        kind = transformers.AutoModelForImageTextToText
        if (
            type(config) not in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
            or config.is_encoder_decoder
        ):
            raise _unsupported(name, f"{config.model_type} is not a causal language model")
    try:
        with torch.device("meta"):
            shell = kind.from_config(config, trust_remote_code=False)
    except Exception:
        return kind, 0
    return kind, 0 if hasattr(config, "quantization_config") else int(shell.num_parameters())


def _with_adapter(network: Any, name: str) -> Any:
    from peft import PeftModel

    if not any(Path(name).expanduser().glob("adapter_model.*")):
        raise StopRun(f"The adapter folder {name} has no adapter_model file. Save it again.")
    try:
        return PeftModel.from_pretrained(network, source(name)).merge_and_unload()
    except Exception as error:
        raise _unsupported(name, f"its adapter cannot be merged: {_first_line(error)}") from None


def _quantization(text: str, dtype: str) -> Any:
    config = json.loads(text)
    if config.get("load_in_4bit"):
        config = {"bnb_4bit_compute_dtype": dtype, **config}
    try:
        return transformers.quantizers.AutoQuantizationConfig.from_dict(config)
    except Exception as error:
        raise StopRun(f"quantization_config= cannot be used: {_first_line(error)}.") from None


def _unsupported(name: str, cause: str) -> StopRun:
    return StopRun(
        f"The model '{name}' is unsupported ({cause}). Serve it, and seat it as openai:MODEL."
    )


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")


def load_pretrained(kind: Any, name: str, **options: object) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_folder = Path(name).expanduser().is_dir()
    # A downloaded model needs no network, and never changes under a run that is resumed.
    for offline in (True,) if is_folder else (True, False):
        try:
            return kind.from_pretrained(
                source(name), local_files_only=offline, trust_remote_code=False, **options
            )
        except Exception as error:
            if out_of_memory(error):
                raise StopRun(
                    f"Ran out of memory while loading '{name}'. Choose a smaller model, the dtype "
                    "bfloat16, or a device with more free memory."
                ) from None
            cause = _first_line(error)
            if isinstance(error, ImportError):
                raise StopRun(f"'{name}' needs another package: {cause}.") from None
            if re.search(r"not recognize this architecture|trust_remote_code", str(error)):
                cause = "this transformers lacks its architecture, and its own code is never run"
                raise _unsupported(name, cause) from None
    if is_folder:
        raise StopRun(f"The model folder {name} is broken: {cause}. Save or copy it again.")
    raise StopRun(
        f"Cannot load the model '{name}': there is no such folder, and the Hugging Face Hub did "
        f"not supply it ({cause}). Check the name, any revision= and the network. "
        "A gated model needs HF_TOKEN."
    )
