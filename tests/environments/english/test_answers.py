import pytest

from minddial.environments.english import Vocabulary, answer, clauses


def cases(text):
    return [case.strip() for line in text.strip().splitlines() for case in line.split(" | ")]


AGREEMENTS = cases("""
    ya | y | definitely | oh even better, sure | yes | Yesss!! | ok | k | okay then | deal | 👍 | +1
    sounds good | sounds good to me, thanks! | that works | wfm | yep lets do it | fine by me
    sure why not | no problem | alright, you got a deal | I accept your offer. | fair enough
    i can live with that | Perfect, thank you so much! Enjoy your trip. | ok deal | im in | agred
    That sounds like a fair arrangement to me. I'm glad we could work this out. | yeah ok | ofc
    Deal! Shall we submit? | absolutely | I'm happy with that | I think that works for me
    Yes, that works perfectly for me. | cool cool | ok fine | go for it | Agreed. | yup, thats right
    I couldn't agree more | Great, I have no objections. | sure thing | works 4 me | ok sounds good
""")
REFUSALS = cases("""
    yeah no | no | n | nah | nope sorry | no way | no deal | 👎 | hell no | absolutely not
    thats a great deal for you, not for me | nah thats lopsided | that doesn't work for me
    I can't accept that | ok thats way too low | yeah right | nice try | I'd rather not | hard pass
    I appreciate the offer, but I must decline. | that's not fair | sure, in your dreams
    definitely not | yes... wait no | great for you | lol no | I don't think so | not really
    I'm afraid that won't work. | you must be kidding
""")
NO_AGREEMENTS = cases("""
    okay... can you do any better? | ok let me think about it | ok but i need more | ok?
    sure, if you throw in one more | yes but only if i go first | maybe | ok hold on | deal?
    ok so what do you need | fine, how about the other way round | good morning | i see | hmm
    ok i hear you | sounds good but what about me | Great question! | I'm fine, how are you?
    yes I understand | ok well i want more than that | that would be great if i had more
    sure, as long as i get the rest | ok. whats in it for me | I definitely need the rest
    perfect weather today | good to know | would that be fair? | not sure | i guess | almost a deal
    Okay, I understand your position. However, I was hoping for a little more. | right
    yeah i dont know | ok and what do i get | deal breaker | sure you would like that
    it works for you
    Thanks for the offer! | That sounds good in theory | great, so i get nothing | yes and no
    That's fair to ask | cool story | ok ok slow down | Sounds good, though I would prefer another
    alright here's my offer | I agree that we both have needs | fine, then we both lose
    I accept that you need it | deal with it | that works against me | it's a good start
    I agree completely that this is hard | I agree with you that we should hurry
    I accept the challenge | I like that you are honest | I agree, we should keep looking
    I agree it is a hard choice | I agree, this is tricky
""")


@pytest.mark.parametrize("reply", AGREEMENTS)
def test_an_offer_is_accepted(reply):
    assert answer(reply, offer=True).agrees


@pytest.mark.parametrize("reply", REFUSALS)
def test_an_offer_is_refused(reply):
    assert answer(reply, offer=True).refuses


@pytest.mark.parametrize("reply", NO_AGREEMENTS)
def test_a_reply_that_only_sounds_like_a_yes_is_no_agreement(reply):
    assert not answer(reply, offer=True).agrees


@pytest.mark.parametrize(
    "reply",
    cases("""
        found em | yes | ya | y | i do | yep got one | me too | same here | that's the one | bingo
        Yes, I do. Do you have any others? | mhm | i have that too | correct | no wait, yes
    """),
)
def test_a_question_is_answered_yes(reply):
    read = answer(reply)
    assert read.yes
    assert read.confidence > 0.5


@pytest.mark.parametrize(
    "reply",
    cases("""
        no | nope | i dont | yeah no | none of those | me neither | not on my list | nah, you?
        No, I don't have that. | sadly not | i dont have any | neither | ok no | noooo
    """),
)
def test_a_question_is_answered_no(reply):
    assert answer(reply).refuses


@pytest.mark.parametrize(
    "reply", cases("no idea | i dont know | ok let me check | my screen is not loading | yes? | ok")
)
def test_a_question_is_left_open(reply):
    read = answer(reply)
    assert not (read.agrees or read.refuses)


@pytest.mark.parametrize("reply", cases("lol same | same here | me too | so do I | me neither"))
def test_an_echo_is_marked(reply):
    assert answer(reply).echoes


def test_values_beside_a_yes_are_a_counter_offer_unless_the_caller_has_checked_them():
    text = "Deal, I take the cat."
    said = clauses(text, Vocabulary({"cat": ["cat"]}).find(text))
    assert not answer(said, offer=True).agrees
    assert answer(said, offer=True, restates=True).agrees


def test_the_words_of_the_answer_are_quoted_as_typed():
    assert answer("Hmm. Sounds GOOD, thanks", offer=True).words == "Sounds GOOD"
