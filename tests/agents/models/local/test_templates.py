"""Chat templates as they come: with dates, thoughts, no system role or strict alternation."""

import re
import shutil
from pathlib import Path

import pytest

from minddial.agents.models.protocol import Message, ModelSpec, Request, StopRun
from minddial.agents.prompting.grammar import UTTERANCE
from support.calls import Ear, ask, question

TURNS = "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}"
ANSWER = "<|start|>assistant\n"
ALWAYS_THINKS = TURNS + ANSWER + "<think>\n"
MAY_THINK = TURNS + ANSWER + "{% if not enable_thinking %}<think></think>{% endif %}"


@pytest.fixture
def with_template(tiny, tmp_path):
    def make(template):
        folder = shutil.copytree(tiny, tmp_path / "model")
        Path(folder, "chat_template.jinja").write_text(template)
        return str(folder)

    return make


@pytest.fixture
def read(monkeypatch):
    """The whole text that the model has read and written in each call."""
    from minddial.agents.models.local.generation import Generation

    texts, reply = [], Generation.reply

    def watched(self):
        texts.append(self._vocabulary.tokenizer.decode(self.tokens))
        return reply(self)

    monkeypatch.setattr(Generation, "reply", watched)
    return texts


def test_a_template_that_prints_the_date_prints_the_same_one_every_day(with_template, read):
    name = with_template("Today: {{ strftime_now('%d %b %Y') }}" + TURNS + ANSWER)
    ask(ModelSpec("hf", name), question(max_tokens=1))
    assert read[0].startswith("Today: 26 Jul 2024")


@pytest.mark.parametrize(("template", "thinking"), [(ALWAYS_THINKS, None), (MAY_THINK, True)])
def test_a_model_may_think_and_then_answers_in_form(with_template, read, template, thinking):
    ear = Ear(streams=True)
    spec = ModelSpec("hf", with_template(template), thinking=thinking, max_tokens=40)
    reply = ask(spec, question(pattern="(yes|no)"), ear)
    assert reply.text in ("yes", "no") and reply.finish == "stop" and reply.reasoning
    assert re.search(r"<think>.+</think>\n\n(yes|no)$", read[0], re.DOTALL)
    assert all(reply.text.startswith(partial) for partial in ear.partials)


def test_a_thought_ends_where_the_model_closes_it(with_template, monkeypatch):
    from minddial.agents.models.local.generation import Generation
    from minddial.agents.models.local.loading import load_tokenizer

    name = with_template(ALWAYS_THINKS)
    script = load_tokenizer(name)("I get water</think>").input_ids
    choose = Generation._choose
    monkeypatch.setattr(
        Generation,
        "_choose",
        lambda self, logits: script.pop(0) if script else choose(self, logits),
    )
    reply = ask(ModelSpec("hf", name), question(pattern="(yes|no)"))
    assert reply.reasoning == "I get water" and reply.text in ("yes", "no")


@pytest.mark.parametrize(("template", "thinking"), [(ALWAYS_THINKS, False), (MAY_THINK, None)])
def test_thinking_can_be_off(with_template, read, template, thinking):
    spec = ModelSpec("hf", with_template(template), thinking=thinking)
    assert ask(spec, question(pattern="(yes|no)")).reasoning == ""
    assert re.search(r"<think>\s*</think>\s*(yes|no)$", read[0])


def test_thinking_is_refused_for_a_model_that_cannot(tiny):
    with pytest.raises(StopRun, match="thinking=true does nothing"):
        ask(ModelSpec("hf", tiny, thinking=True))


@pytest.mark.parametrize(
    ("template", "dropped"),
    [
        (TURNS, ()),
        (TURNS.replace("in messages", "in messages if m.role != 'system'"), ("system_role",)),
        (
            "{% for m in messages %}{% if (m.role == 'user') != (loop.index0 % 2 == 0) %}"
            "{{ raise_exception('Roles must alternate') }}{% endif %}{% endfor %}" + TURNS,
            ("system_role",),
        ),
    ],
    ids=["takes it", "drops it", "refuses it"],
)
def test_the_briefing_reaches_the_model_whatever_its_template(
    with_template, read, template, dropped
):
    turns = [("system", "Rules"), ("assistant", "Hello"), ("user", "Hi"), ("user", "Your move")]
    request = Request(tuple(Message(*turn) for turn in turns), "game", max_tokens=1)
    assert ask(ModelSpec("hf", with_template(template + ANSWER)), request).dropped == dropped
    assert re.search("Rules.*Hello.*Hi.*Your move", read[0], re.DOTALL)


@pytest.mark.parametrize(
    ("template", "closes"),
    [
        ("<|channel|>{{ channel }}<|message|>{{ text }}<|end|>", "<|end|>"),
        ("<|channel>thought\n<channel|>", "<channel|>"),
        ("{{ text.split('</think>')[-1] }}", "</think>"),
        ("<thinking>", "</thinking>"),
    ],
)
def test_a_models_family_is_told_from_its_template(with_template, template, closes):
    from minddial.agents.models.local.loading import load_tokenizer
    from minddial.agents.models.local.thinking import thought_markers

    assert thought_markers(load_tokenizer(with_template(template))).closes == closes


def test_a_thought_in_special_tokens_is_not_spoken(with_template, monkeypatch):
    from transformers import AutoModelForCausalLM

    from minddial.agents.models.local.generation import Generation
    from minddial.agents.models.local.loading import load_tokenizer
    from minddial.agents.parsing.replies import answer_in

    name = with_template(TURNS + ANSWER)
    tokenizer, network = load_tokenizer(name), AutoModelForCausalLM.from_pretrained(name)
    tokenizer.add_special_tokens({"additional_special_tokens": ["[THINK]", "[/THINK]"]})
    network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    tokenizer.save_pretrained(name)
    network.save_pretrained(name)
    script = tokenizer("[THINK]I get water[/THINK]Hello<|end|>").input_ids
    monkeypatch.setattr(Generation, "_choose", lambda self, logits: script.pop(0))
    assert answer_in(ask(ModelSpec("hf", name))) == "Hello"


@pytest.mark.parametrize(
    "sentence", ["我" * 57 + "。", "水" * 45 + " ok: " + "水" * 9, "ก" * 120], ids=len
)
def test_a_sentence_without_spaces_is_spoken_whole(tiny, sentence):
    import llguidance.hf

    from minddial.agents.models.local.loading import load_tokenizer

    guide = llguidance.hf.from_tokenizer(load_tokenizer(tiny))
    matcher = llguidance.LLMatcher(guide, llguidance.LLMatcher.grammar_from_regex(UTTERANCE))
    assert matcher.consume_tokens(guide.tokenize_str(sentence)) and matcher.is_accepting()
