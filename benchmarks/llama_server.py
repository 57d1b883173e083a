"""Games against a real llama-server on loopback, whose shared context is made to overflow.

    micromamba create -y -p llama -c conda-forge "llama.cpp=*=cpu*"
    pip install gguf
    python benchmarks/llama_server.py --server llama/bin/llama-server

The server runs SmolLM2-135M-Instruct in four slots that share one context. That context holds any
one prompt, but not all four. A grammar makes the model answer "no" to everything, since so small a
model would forfeit games by its own rambling. Any forfeit is then the server's doing.
"""

import argparse
import json
import socket
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import httpx2
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from minddial.environments import MindDialError
from minddial.orchestration import Run, evaluate

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SLOTS = 4
GRAMMAR = json.dumps({"grammar": 'root ::= "no"'})


def write_gguf(path):
    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "*.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens, added = tokenizer["model"]["vocab"], {t["id"] for t in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(tokens, key=tokens.get))
    kinds = (gguf.TokenType.NORMAL, gguf.TokenType.CONTROL)
    writer.add_token_types([kinds[number in added] for number in range(len(tokens))])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weight in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring dimensions, and transformers the two halves.
            weight = weight.reshape(count, 2, -1, weight.shape[1]).transpose(1, 2).flatten(0, 2)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weight.float().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(program, model, context, log):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "--model", model, "--host", "127.0.0.1", "--port", str(port), "--jinja"]
    command += ["--ctx-size", str(context), "--parallel", str(SLOTS), "--kv-unified", "-t", "1"]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            while not _is_up(port):
                if process.poll() is not None:
                    raise SystemExit(f"llama-server did not start:\n{log.read_text()[-2000:]}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _is_up(port):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


def play(url, out):
    agent = f"openai:smollm2,base_url={url},level=none,max_tokens=8,extra_body={GRAMMAR}"
    evaluate("casino", agent=agent, games=SLOTS, max_turns=2, concurrency=SLOTS, out=out)
    return list(Run(out).games())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--server", type=Path, required=True, help="the llama-server program")
    parser.add_argument("--context", type=int, default=640)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        model, log = Path(name, "model.gguf"), Path(name, "server.log")
        write_gguf(model)
        with llama_server(args.server, model, args.context, log) as url:
            games = play(url, Path(name, "crowded"))
        overflows = sum(
            "send_error" in line and "Context size has been exceeded" in line
            for line in log.read_text().splitlines()
        )
        calls = sum(event.kind == "called" for game in games for event in game.events)
        endings = Counter(game.outcome.reason for game in games)
        print(f"{calls} calls were answered, and {overflows} requests overflowed: {dict(endings)}")
        if not overflows:
            raise SystemExit("The context never overflowed. Give a smaller --context.")
        if any(game.outcome.seat is not None for game in games):
            raise SystemExit("A game ended in a forfeit or an error.")
        with llama_server(args.server, model, 256, log) as url:
            try:
                play(url, Path(name, "short"))
            except MindDialError as stop:
                print(f"A context of 256 tokens stops the run: {stop}")
            else:
                raise SystemExit("A context too short for the briefing did not stop the run.")


if __name__ == "__main__":
    main()
