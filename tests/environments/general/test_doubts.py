"""The planner owns up to what it did not follow, asks back, and takes no step meanwhile."""

from dataclasses import replace

import pytest

from minddial.environments import Claim, Played, Slot, Table
from minddial.environments.general import GeneralReader
from support.readings import cases
from support.replies import read, reply
from support.small_tasks import Agreeing

ASKED_BACK = """
    whodunit | >Hello. | the maid was whistling all evening => asks maid
    reviewers | electra is a tricky one => asks Electra ?affinity
    persuasion:1 | proposal A does something funny to exams => asks A written exams ?effect
"""


@pytest.mark.parametrize(("said", "question"), cases(ASKED_BACK))
def test_a_value_that_was_named_in_unknown_words_is_asked_about(said, question):
    move, claims = reply(*said)
    assert move.utterance.startswith("I did not follow all of that.")
    assert question in claims


def test_after_a_question_that_it_cannot_read_it_says_what_can_be_asked():
    move, _ = reply("whodunit", "what colour were the curtains?")
    assert move.utterance.startswith("Sorry, I did not follow your question. You can ask")


def test_an_offer_to_tell_more_is_no_unread_question():
    move, _ = reply("whodunit", "Is there anything else you would like to know?")
    assert move.utterance.startswith("Any new fact would be welcome.")


def test_it_puts_its_action_off_until_it_has_the_answer():
    told = "The chef, the doctor and the maid have an alibi."
    assert reply("whodunit", ">Hello.", told)[0].action.values == {"thief": "pilot"}
    assert reply("whodunit", ">Hello.", f"{told} The pilot was whistling.")[0].action is None


def test_it_takes_no_step_when_it_is_asked_to_wait():
    told = "The chef, the doctor and the maid have an alibi. Don't accuse anyone yet."
    move, _ = reply("whodunit", ">Hello.", told)
    assert move.action is None and move.utterance.startswith("Take your time.")


def test_its_own_fact_is_no_misfit_when_it_is_said_back():
    move, _ = reply("drop", ">The city is Lisbon.", "The city is Lisbon. The day is Monday.")
    assert not move.utterance.startswith(("That does not fit", "Hm,"))


def test_it_asks_back_about_the_column_that_the_speaker_has():
    _, claims = reply("flats", "canal wharf is a racket")
    assert "asks Canal Wharf ?Noise level" in claims


def test_a_wrong_guess_at_a_cell_is_answered_with_the_cell():
    assert reply("flats", "Is Mill Lane cheap?")[1][0] == "has Mill Lane too dear"


def test_asked_for_its_worst_pairs_it_gives_low_ones():
    _, claims = reply("reviewers", "anything ur really bad on that i should avoid?")
    assert all(claim.endswith(("~0", "~0.25")) for claim in claims if claim.startswith("rates"))


def test_a_swap_is_read_against_the_last_proposal():
    proposal = "Let's go with Ava Li for BLEU and Noah Wilson for GLUE."
    assert read("reviewers", proposal, "swap ava and noah") == "proposes Ava Li Noah Wilson"


class Locks(Agreeing):
    """Each seat needs the other's code, and no list holds all the codes."""

    name = "locks"

    def generate(self, rng) -> tuple[str, ...]:
        return tuple(f"K{rng.randrange(10**5):05}" for _ in range(2))

    def table(self, codes, seat):
        return Table(["code"], [[codes[seat]]])

    def slots(self, table):
        return [Slot("password")]

    def solution(self, codes, seat):
        return {"password": codes[1 - seat]}


def test_a_code_is_taken_as_typed_and_never_as_a_typo_for_a_known_one():
    task = Locks()
    view = task.view(task.start(("K12345", "K12346")), 0)
    view = replace(view, history=(Played(1, "i have K12346"),))
    assert GeneralReader(task).claims(view, 0) == (Claim("has", {"code": "K12346"}),)
