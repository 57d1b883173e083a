"""A transformers model with random weights, for tests of mechanics. It needs no download."""

CONTEXT = 2048
_TEMPLATE = (
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}"
    "<|start|>assistant\n"
)
_TEXT = "Hello! Do you know someone who went to the College? I get 3 water, and you get firewood."


def save_tiny_model(folder, architecture="llama", **changes):
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer

    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [_TEXT] * 2, 320, show_progress=False, special_tokens=["<|end|>", "<|start|>"]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer, eos_token="<|end|>", bos_token="<|start|>"
    )
    tokenizer.chat_template = _TEMPLATE
    sizes = {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": CONTEXT,
        "eos_token_id": 0,
        "bos_token_id": 1,
        # Large weights make every answer depend on the whole of its input.
        "initializer_range": 0.3,
    }
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, **sizes | changes)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
