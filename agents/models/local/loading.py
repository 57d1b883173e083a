"""Loading weights and tokenizers, with one clear message for each way in which that fails."""

import os
from pathlib import Path
from typing import Any

import torch
import transformers

from ..protocol import StopRun


def choose_device(device: str | None) -> str:
    """The device's one spelling. The default is CUDA when present."""
    if device == "cpu" or (device is None and not torch.cuda.is_available()):
        return "cpu"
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
    return "bfloat16" if torch.cuda.get_device_capability(device)[0] >= 8 else "float16"


def source(name: str) -> str:
    """The one spelling of a folder or a Hub name."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def out_of_memory(error: BaseException) -> bool:
    """The CPU's allocator raises a plain RuntimeError."""
    signs = ("can't allocate memory", "cannot allocate memory", "out of memory", "bad_alloc")
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in signs)


def physical_memory() -> int | None:
    """In bytes, where the system tells."""
    try:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, ValueError):
        return None


def exceeds_memory(device: str, size: int) -> bool:
    """A GPU refuses what it cannot hold. An operating system may kill the process unannounced."""
    return device == "cpu" and size > (physical_memory() or size)


def load_tokenizer(name: str) -> Any:
    return load_pretrained(transformers.AutoTokenizer, name)


def load_network(name: str, device: str, dtype: str) -> Any:
    """A causal language model. Code that comes with it is never run."""
    if exceeds_memory(device, size := _count_weights(name) * getattr(torch, dtype).itemsize):
        raise StopRun(
            f"'{name}' would run out of memory: in {dtype} its weights take {size / 2**30:.1f} "
            "GiB, more than this machine has. Choose a smaller model, a smaller dtype or a GPU."
        )
    network, report = load_pretrained(
        transformers.AutoModelForCausalLM,
        name,
        dtype=getattr(torch, dtype),
        device_map=device,
        output_loading_info=True,
    )
    # transformers fills a gap with random numbers, and only warns.
    if missing := sorted(report["missing_keys"]):
        raise StopRun(
            f"The weights of '{name}' lack {missing[0]} and {len(missing) - 1} more. "
            "Give a complete causal language model."
        )
    return network


def _count_weights(name: str) -> int:
    """From the configuration alone, so before any download of weights. 0 if it cannot be told."""
    try:
        config = load_pretrained(transformers.AutoConfig, name)
        with torch.device("meta"):
            shell = transformers.AutoModelForCausalLM.from_config(config, trust_remote_code=False)
    except Exception:  # An adapter has no configuration, and loading explains any other fault.
        return 0
    return 0 if hasattr(config, "quantization_config") else int(shell.num_parameters())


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
            cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
    if is_folder:
        raise StopRun(f"The model folder {name} is broken: {cause}. Save or copy it again.")
    raise StopRun(
        f"Cannot load the model '{name}': there is no such folder, and the Hugging Face Hub did "
        f"not supply it ({cause}). Check the name and the network; a gated model needs HF_TOKEN."
    )
