"""Control markers in a model's text, which set its private reasoning apart from its answer.

The forms are those of the models' chat templates, and of vLLM's and SGLang's reasoning parsers.
"""

import re
from dataclasses import dataclass

_THINK = r"(?:think|thinking|thoughts?|reasoning|reason|reflection|scratch_?pad|analysis|monologue)"
_THINK_TAG = rf"(?:\w{{1,20}}[:_|])?{_THINK}(?:[:_]\w{{1,20}})?"
_ANSWER_TAG = r"(?:answer|response|output|final|final_answer|solution)"
_BAR = r"[|｜]"
_KINDS = {
    # Struck-through text in HTML is not the end-of-sequence token.
    "words": [r"<s>[^<>]{0,200}</s>(?=\s*\w)"],
    "thought_ends": [
        rf"<\s*/\s*{_THINK_TAG}\s*>|\[/{_THINK}\]|◁/think▷|<\|/{_THINK}\|>",
        rf"<{_BAR}?(?:end[_▁](?:of[_▁])?{_THINK}|{_THINK}[_:]end){_BAR}?>",
        r"<channel\|>|<unused95>",  # Gemma
        r"<\|close\|>think<\|sep\|>|<\|inner_suffix\|>|\[unused17\]",  # Kimi, Apertus, Pangu
    ],
    "thought_begins": [
        rf"<\s*{_THINK_TAG}(?:\s[^<>]{{0,80}})?>|\[{_THINK}\]|◁think▷",
        rf"<{_BAR}(?:(?:begin|start|content)[_▁](?:of[_▁])?)?{_THINK}(?:[_:](?:start|begin))?{_BAR}>",
        r"<\|channel>(?:thought)?|<unused94>(?:thought)?",
        r"<\|open\|>think<\|sep\|>|<\|inner_prefix\|>|\[unused16\]",
        # gpt-oss, with its special tokens and from a server that strips them.
        r"<\|channel\|>(?:analysis|commentary)(?:<\|message\|>)?",
        r"(?:assistant )?to=self<\|message\|>",
        r"(?-i:assistant(?:analysis|commentary)|\Aanalysis(?=[A-Z]|[\s\S]*assistantfinal))",
        r"\A(?:Here(?: is|'s) my thought process|Here are my reasoning steps):",  # Granite, Apriel
    ],
    "answer_begins": [
        r"<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>|to=user<\|message\|>",
        r"(?-i:assistantfinal|\Afinal(?=[A-Z]))",
        r"<\|(?:start_response|start_text|begin_of_solution|content|content_text)\|>",
        r"<\|open\|>response<\|sep\|>|\[BEGIN FINAL RESPONSE\]",
    ],
    "answer_heading": [r"Here(?: is|'s) my response:"],
    "answer_tag": [rf"<{_ANSWER_TAG}>"],
    "ignored": [
        r"\A(?:<s>|<bos>|<\|begin_of_text\|>|<\|message_model\|>|<\|assistant\|>)",
        r"\A<｜begin▁of▁sentence｜>",
        r"\A(?:<\|im_start\|>assistant|<\|start\|>assistant|<start_of_turn>model|<\|turn>model)",
        r"\A<\|start_header_id\|>assistant<\|end_header_id\|>",
        r"<\|(?:begin|end)_of_box\|>|<pad>",
    ],
    "turn_ends": [
        rf"</{_ANSWER_TAG}>|<\|close\|>(?:response|message)<\|sep\|>",
        r"</s>|<eos>|<end_of_turn>|<turn\|>|<seed:eos>|<end_of_utterance>|\[unused10\]|\[e~\[",
        r"\[END FINAL RESPONSE\]|(?-i:\[EO[ST]\])|\[\|endofturn\|\]",
        r"<eo[td]>|\[end of text\]",
        rf"<{_BAR}(?:im_end|eot|eom|eos|eot_id|eom_id|end|return|role_end|assistant_end){_BAR}>",
        rf"<{_BAR}end[_▁]?(?:of[_▁]?)?(?:text|turn|sentence|msg|message|response|solution)"
        rf"(?:_token)?{_BAR}>|<\|content_model_end_sampling\|>",
        # The start of another turn, which the model has gone on to invent.
        rf"<{_BAR}(?:im_start|start|begin|user|assistant|message_model|start_header_id"
        rf"|end_header_id|header_start|header_end|im_sep|system|observation){_BAR}>",
        r"<start_of_turn>|<\|turn>|<\|(?:start_of_turn|chatbot|user|system)_token\|>",
        r"<extra_id_1>|(?-i:\[INST\])",  # Nemotron, Mistral
    ],
    "unknown": [
        rf"<{_BAR}[^<>\s]{{1,40}}>|<[^<>\s]{{1,40}}{_BAR}>|◁[^◁▷\s]{{1,40}}▷|\[\|\w{{1,40}}\|\]",
        r"<(?:start|begin|end)_of_\w{1,30}>|[<\[](?:unused|special_)\d{1,4}[>\]]",
        r"<tool_call>|\[TOOL_CALLS\]",
        # These open a thought whose end cannot be told. The first is Gemma's, stripped of tokens.
        r"\A(?:thought|(?:```|#{1,3} |\*{1,2})?thinking(?: process)?[.:*]{0,5}) *\r?\n",
    ],
}
_MARKER = re.compile(
    # The look-ahead spares plain text the trial of every form at every character.
    r"(?=[<\[◁]|\A|assistant|to=|Here)(?:"
    + "|".join(f"(?P<{kind}>{'|'.join(forms)})" for kind, forms in _KINDS.items())
    + ")",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class SplitText:
    answer: str
    reasoning: str
    unknown_marker: str = ""
    """A marker that we cannot read. Any part of `answer` may then be private."""


def split_reasoning(text: str) -> SplitText:
    """Separates a model's answer from its reasoning, and drops the markers.

    A thought that never closes hides all that follows it. One that never opened hides all before
    it, because some chat templates put the opening marker in the prompt. What follows the end of
    the turn is dropped.

    Example:
        split_reasoning("<think>Plan</think>Hi</s>") == SplitText("Hi", "Plan")
    """
    text = text.strip()
    if not _MARKER.search(text):
        return SplitText(text, "")
    answer: list[str] = []
    reasoning: list[str] = []
    unknown, ended = "", False
    depth = position = 0

    def keep(words: str) -> None:
        if depth:
            reasoning.append(words)
        elif not ended:
            answer.append(words)

    for marker in _MARKER.finditer(text):
        kind = marker.lastgroup
        # Within a thought, "<answer>" is a mention. Outside one, "Here is my response:" is talk.
        if kind == "words" or kind == ("answer_tag" if depth else "answer_heading"):
            continue
        keep(text[position : marker.start()])
        position = marker.end()
        if kind == "thought_begins":
            depth += 1
        elif kind == "thought_ends" and depth:
            depth -= 1
        elif kind in ("thought_ends", "answer_begins", "answer_heading", "answer_tag"):
            reasoning += answer
            answer.clear()
            depth, unknown, ended = 0, "", False
        elif kind == "turn_ends" and not depth:
            ended = True
        elif kind == "unknown" and not depth:
            unknown = unknown or marker[0]
    keep(text[position:])
    return SplitText(_joined(answer, " "), _joined(reasoning, "\n"), unknown)


def _joined(parts: list[str], separator: str) -> str:
    return separator.join(filter(None, map(str.strip, parts)))
