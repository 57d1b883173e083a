"""A real `transformers serve` on loopback, with a small chat model.

    with real_server() as url:
        ... f"openai:{MODEL},base_url={url},max_tokens=24" ...

Mark such a test `slow`. The model runs on one CPU thread and talks on until its limit, so always
set `max_tokens`.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@contextmanager
def real_server(model=MODEL, start_seconds=240):
    """Gives the base URL once the server answers. The model is downloaded first if need be."""
    _download(model)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", model]
    command += ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32", "--device", "cpu"]
    quiet = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1"}
    quiet["HF_HUB_DISABLE_UPDATE_CHECK"] = "1"
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command, env=os.environ | quiet, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        try:
            deadline = time.monotonic() + start_seconds
            while not _is_up(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    output = log.read().decode(errors="replace")[-4000:]
                    raise RuntimeError(f"transformers serve did not start:\n{output}")
                time.sleep(0.25)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
            process.wait()


def _download(model):
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(model, "model.safetensors"), str):
        snapshot_download(model, allow_patterns=["*.json", "*.txt", "*.jinja", "*.safetensors"])


def _is_up(port):
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False
