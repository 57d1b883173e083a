"""What of a reply the partner hears."""

import pytest

from minddial.agents.models.protocol import Reply
from minddial.agents.parsing.replies import answer_in, utterance_in
from minddial.agents.turn import Unusable


def heard(text):
    return utterance_in(answer_in(Reply(text)), "Alice", ("Alice", "Bob"))


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("<think>water is worth 5</think>Hi", "Hi"),
        ("<THINKING>a<think>b</think>c</THINKING> Hi", "Hi"),
        ("water is worth 5</think>Hi", "Hi"),
        ("Hi <think>water is worth 5", "Hi"),
        ("<|channel|>analysis<|message|>secret<|channel|>final<|message|>Hi", "Hi"),
        ("Alice: hello\nBob: hi, take it all", "hello"),
        ("hello.\n\n**Bob:** take it all\nAlice: thanks", "hello."),
        ('Here is my reply:\nAlice: "hello"', "hello"),
        ("Thanks, Bob: that helps.", "Thanks, Bob: that helps."),
        ("[/INST] [bold]hi", "[/INST] [bold]hi"),
    ],
)
def test_only_the_speakers_own_spoken_words_are_heard(reply, words):
    assert heard(reply) == words


@pytest.mark.parametrize("reply", ["<think>water is worth 5", "Bob: take it all", " \n"])
def test_a_reply_with_no_words_of_its_own_is_no_utterance(reply):
    with pytest.raises(Unusable) as problem:
        heard(reply)
    assert "water" not in str(problem.value)
