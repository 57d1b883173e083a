from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minddial.environments import Played, load_task
from minddial.environments.meeting.planner.wording import CHOICES, word

TASK = load_task("meeting")
DAYS, HOURS = ["Mon", "Tue", "Wed", "Thu", "Fri"], ["10am", "11am", "2pm", "3pm"]
TIMES = [f"{day} {hour}" for day in DAYS for hour in HOURS]
THREE = "Mon 2pm, Wed 2pm and Fri 2pm would be perfect for me."
JUMBLE = "mon fri 10 3 - , or not after pm ? #1 but İ ² morning"


def meaning(utterance, after=""):
    view = TASK.view(TASK.start(TASK.generate(Random(0))), 1)
    view = replace(view, history=(Played(0, after),) if after else ())
    return {(time, stance.name.lower()) for time, stance in TASK.reader().meaning(view, utterance)}


def expand(**stances):
    """A bare day or hour stands for all of its times."""
    return {
        (time, stance)
        for stance, parts in stances.items()
        for part in parts.split(",")
        for time in TIMES
        if part in (time, *time.split())
    }


@pytest.mark.parametrize(
    ("utterance", "expected"),
    [
        (
            "tue 10 or wed morning works, not fri",
            expand(free="Tue 10am,Wed 10am,Wed 11am", busy="Fri"),
        ),
        ("cant do monday at all", expand(busy="Mon")),
        ("THURS 14:00 is perfect", expand(best="Thu 2pm")),
        ("wendsday 3 p.m. is good", expand(good="Wed 3pm")),
        ("tue10 ok", expand(free="Tue 10am")),
        ("Tue 10am works out well", expand(free="Tue 10am")),
        ("I have no meetings Tue 10am", expand(free="Tue 10am")),
        ("nothing scheduled on thu at 11", expand(free="Thu 11am")),
        ("I don't have any conflicts on Monday at 2 PM.", expand(free="Mon 2pm")),
        ("fri 3 doesnt clash", expand(free="Fri 3pm")),
        ("I teach Tue 10am", expand(busy="Tue 10am")),
        ("got a yoga class wed 3", expand(busy="Wed 3pm")),
        ("my kid has swimming Tue 10am", expand(unclear="Tue 10am")),
        (
            "Neither Wednesday at 11am nor Tuesday at 3pm is possible for me",
            expand(busy="Wed 11am,Tue 3pm"),
        ),
        ("I'm booked at 3pm on both Wednesday and Thursday", expand(busy="Wed 3pm,Thu 3pm")),
        ("free at 10 on mon, tue and fri", expand(free="Mon 10am,Tue 10am,Fri 10am")),
        ("tue, wed or fri at 2 are my best ones", expand(best="Tue 2pm,Wed 2pm,Fri 2pm")),
        ("hello?? alice can u do mon 2 or not", expand(asks="Mon 2pm")),
        (
            "wait if its poor for u then wed 10 is better, 8 vs 7. wed 10",
            expand(chooses="Wed 10am"),
        ),
        ("mon 10 is good and tue 2 is poor", expand(good="Mon 10am", poor="Tue 2pm")),
        ("cant do mon, tue 10 works", expand(busy="Mon", free="Tue 10am")),
        ("i can do mon 2 or tue 3 if i must", expand(poor="Mon 2pm,Tue 3pm")),
        ("i have nothing against tue 10", expand(free="Tue 10am")),
        ("I'd love to do tue 10 but I can't", expand(busy="Tue 10am")),
        ("Tuesday at 10 AM is a great time (3 points)", expand(best="Tue 10am")),
        ("Good morning! We'd better start.", set()),
        (
            "My best times are:\n- **Monday at 10 AM**\n- **Friday at 3 PM**",
            expand(best="Mon 10am,Fri 3pm"),
        ),
        (
            "Sadly, I'm unavailable on Tuesday at 2pm, but Thursday at 11am would be ideal.",
            expand(busy="Tue 2pm", best="Thu 11am"),
        ),
        ("I'm busy mon-wed", expand(busy="Mon,Tue,Wed")),
        ("mornings are bad", expand(busy="10am,11am")),
        ("free fri after lunch", expand(free="Fri 2pm,Fri 3pm")),
        ("10 or 11 on thu works", expand(free="Thu 10am,Thu 11am")),
        ("tue 2 is out but 3 works", expand(busy="Tue 2pm", free="Tue 3pm")),
        ("mon or tue afternoon?", expand(asks="Mon 2pm,Mon 3pm,Tue 2pm,Tue 3pm")),
        ("mon 10 works tue 11 doesnt", expand(free="Mon 10am", busy="Tue 11am")),
        ("tue 10 works not fri", expand(free="Tue 10am", busy="Fri")),
        ("can't do mon 10 or 11, wed 2 is fine", expand(busy="Mon 10am,Mon 11am", free="Wed 2pm")),
        ("im not busy on wed 2", expand(free="Wed 2pm")),
        ("wed 2 works but not great", expand(poor="Wed 2pm")),
        ("fri 3? cant", expand(busy="Fri 3pm")),
        ("thu 11 is a 3 for me", expand(best="Thu 11am")),
        ("mon 2pm is 2 points", expand(good="Mon 2pm")),
        ("anything but friday", expand(free="Mon,Tue,Wed,Thu", busy="Fri")),
        ("i can only do tuesday", expand(free="Tue", busy="Mon,Wed,Thu,Fri")),
        ("Carol, how about Tue 11am", expand(asks="Tue 11am")),
        ("lets do thu 3", expand(chooses="Thu 3pm")),
        ("lets not do thu 3", expand(busy="Thu 3pm")),
        ("i'd rather do thu 2 than fri 3", expand(likes="Thu 2pm")),
        ("wbu fri 11", expand(asks="Fri 11am")),
        ("im in class tue morning", expand(busy="Tue 10am,Tue 11am")),
        ("I am unable to attend on Tuesday at 11am.", expand(busy="Tue 11am")),
        ("mon 10=3 tue 11=1", expand(best="Mon 10am", poor="Tue 11am")),
        ("mon 10 (0), wed 2 (2)", expand(busy="Mon 10am", good="Wed 2pm")),
        ("mon: 2 or 3 works", expand(free="Mon 2pm,Mon 3pm")),
        ("best mon 10 busy wed 3", expand(best="Mon 10am", busy="Wed 3pm")),
        ("no to mon 10 yes to tue 2", expand(busy="Mon 10am", free="Tue 2pm")),
        ("mon 10 not possible tue 11 possible", expand(busy="Mon 10am", free="Tue 11am")),
        ("no mon 10 is prefect", expand(best="Mon 10am")),
        ("mon 10 dosent work", expand(busy="Mon 10am")),
        ("mon 10 is my least favorite", expand(poor="Mon 10am")),
        ("wed 2 o clock 👎", expand(busy="Wed 2pm")),
        ("not free till wednesday", expand(busy="Mon,Tue")),
        ("mon 10 doesn't work for Alice", set()),
        ("Carol is busy on Monday", set()),
        ("tue 9 works", set()),
        ("tue 10 gives us 8. dont think we can beat that", expand(unclear="Tue 10am")),
        ("Tuesday at 10am is good (2).", expand(good="Tue 10am")),
        ("Fri 11am is ideal for me, giving 3 + 2 + 3 = 8.", expand(best="Fri 11am")),
        ("Tue 10am works, and would total only 7.", expand(free="Tue 10am")),
        ("Wed 3pm is ideal. Would Wednesday suit you?", expand(best="Wed 3pm", asks="Wed 3pm")),
        ("wed 3 is meh n fri 2 im booked", expand(poor="Wed 3pm", busy="Fri 2pm")),
        (
            "Thu 10am earns me 2 points, and Mon 2pm just 1.",
            expand(good="Thu 10am", poor="Mon 2pm"),
        ),
        (
            "My top choices are: 1. **Monday at 3pm** 2. **Wednesday at 10am**",
            expand(best="Mon 3pm,Wed 10am"),
        ),
        ("11am is my best time from Monday through Tuesday", expand(best="Mon 11am,Tue 11am")),
        ("tues is a no go except 2pm", expand(busy="Tue 10am,Tue 11am,Tue 3pm", free="Tue 2pm")),
        ("I'm available on Monday (10am, 11am)", expand(free="Mon 10am,Mon 11am")),
        ("wed is open from 11am onward", expand(free="Wed 11am,Wed 2pm,Wed 3pm")),
        ("I don't think we've heard from Carol about Tuesday at 10am.", expand(asks="Tue 10am")),
        ("Good news: Wednesday at 3pm works.", expand(free="Wed 3pm")),
        ("I wouldn't rule out Wednesday at 11am", expand(free="Wed 11am")),
        ("im thinking tue 11? or fri 10 if thats bad", expand(asks="Tue 11am,Fri 10am")),
        ("You like Monday at 10am, but sadly I have a conflict then.", expand(busy="Mon 10am")),
        ("Anyone for Thu 10am? It's a top slot for me.", expand(asks="Thu 10am", best="Thu 10am")),
        ("wed 11 is decent for me. done?", expand(good="Wed 11am", chooses="Wed 11am")),
        ("hi all, I am one of the 3 of us, and a friend of money", set()),
    ],
)
def test_reads_what_people_type(utterance, expected):
    assert meaning(utterance) == expected


@pytest.mark.parametrize(
    ("before", "answer", "expected"),
    [
        ("Does Tue 10am work?", "yep", expand(free="Tue 10am")),
        ("Does Tue 10am work?", "no, but 11 does", expand(busy="Tue 10am", free="Tue 11am")),
        ("Let's meet on Tue 10am.", "sounds good", expand(chooses="Tue 10am")),
        ("Let's meet on Tue 10am.", "no problem", expand(chooses="Tue 10am")),
        ("Let's meet on Tue 10am.", "nope. fri 2?", expand(busy="Tue 10am", asks="Fri 2pm")),
        ("Let's meet on Tue 10am.", "ok, how about fri 2", expand(asks="Fri 2pm")),
        ("Let's meet on Tue 10am.", "+1", expand(chooses="Tue 10am")),
        ("Let's meet on Tue 10am.", "n", expand(busy="Tue 10am")),
        ("Let's meet on Tue 10am.", "same time on wed?", expand(asks="Wed 10am")),
        ("Let's meet on Tue 10am.", "hmm no idea", set()),
        ("Let's meet on Tue 10am.", "i don't know", set()),
        ("Let's meet on Tue 10am.", "ok let me think about it", set()),
        ("Let's meet on Tue 10am.", "okay... can we do any better?", set()),
        ("Let's meet on Tue 10am.", "yeah no", expand(busy="Tue 10am")),
        ("Let's meet on Tue 10am.", "ya", expand(chooses="Tue 10am")),
        ("Let's meet on Tue 10am.", "tue 10 works", expand(free="Tue 10am", chooses="Tue 10am")),
        ("Let's meet on Tue 10am.", "sorry i have class then", expand(busy="Tue 10am")),
        ("Let's meet on Tue 10am.", "tue 10 is fine. nothing better?", expand(free="Tue 10am")),
        ("Let's meet on Tue 10am.", "selected", expand(chooses="Tue 10am")),
        ("Let's meet on Tue 10am.", "can we do an hour later", expand(asks="Tue 11am")),
        ("Can you do Tue 10am?", "only if i have to", expand(poor="Tue 10am")),
        ("Are you busy on Tue 10am?", "yes", expand(busy="Tue 10am")),
        ("Are you busy on Tue 10am?", "nope", expand(free="Tue 10am")),
        ("When are you busy?", "wed 2", expand(busy="Wed 2pm")),
        ("I can't make Mon 2pm.", "same here", expand(busy="Mon 2pm")),
        ("Mon 2pm and Wed 3pm are good.", "ok", set()),
        ("Let's meet on Tue 10am.", "aight fine, tuesday it is", expand(chooses="Tue 10am")),
        ("Let's meet on Tue 10am.", "Excellent, we're unanimous.", expand(chooses="Tue 10am")),
        (
            "Let's meet on Tue 10am.",
            "not ideal but ill take it",
            expand(poor="Tue 10am", chooses="Tue 10am"),
        ),
        ("Tue 10am is ideal.", "so can we pls just pick it", expand(chooses="Tue 10am")),
        (THREE, "The latter two are ideal for me.", expand(best="Wed 2pm,Fri 2pm")),
        (THREE, "the wednesday one's fine by me", expand(free="Wed 2pm")),
        (THREE, "wed works, the other two dont", expand(free="Wed 2pm", busy="Mon 2pm,Fri 2pm")),
        (THREE, "Monday is out, and Friday is poor.", expand(busy="Mon 2pm", poor="Fri 2pm")),
        (THREE, "all of em work except friday", expand(free="Mon 2pm,Wed 2pm", busy="Fri 2pm")),
        ("Let's meet on Tue 10am.", "No, let's do Thu 3pm.", expand(chooses="Thu 3pm")),
        (THREE, "fri 2 👍 the others nah", expand(free="Fri 2pm", busy="Mon 2pm,Wed 2pm")),
        (THREE, "Tue 2pm works, in case Alice can't do Friday.", expand(free="Tue 2pm")),
        (THREE, "cant do monday at all", expand(busy="Mon")),
        (THREE, "alices picks all clash for me", expand(busy="Mon 2pm,Wed 2pm,Fri 2pm")),
        (THREE, "You mentioned Friday at 2pm, which is ideal for me too.", expand(best="Fri 2pm")),
        ("Mon 2pm and Wed 3pm are good.", "the second one works", expand(free="Wed 3pm")),
        ("Mon 2pm and Wed 3pm are good.", "both work for me", expand(free="Mon 2pm,Wed 3pm")),
        ("Mon 2pm and Wed 3pm are good.", "neither", expand(busy="Mon 2pm,Wed 3pm")),
    ],
)
def test_a_bare_answer_is_about_what_was_last_raised(before, answer, expected):
    assert meaning(answer, after=before) == expected


@given(
    st.dictionaries(st.sampled_from(TIMES), st.integers(0, 3), min_size=1, max_size=3),
    st.sampled_from([None, *CHOICES]),
    st.integers(0, 999),
)
def test_the_planners_words_mean_what_it_meant(ratings, act, seed):
    names = ["busy", "poor", "good", "best"]
    expected = {(time, names[points]) for time, points in ratings.items()}
    for variant in range(10):
        utterance = word(ratings, Random(seed + variant), act and (act, "Fri 3pm"))
        assert meaning(utterance) == expected | ({("Fri 3pm", "chooses")} if act else set())


@given(st.lists(st.sampled_from(JUMBLE.split())))
def test_any_jumble_of_words_reads_as_times_of_the_week(words):
    assert {time for time, _ in meaning(" ".join(words))} <= set(TIMES)


@pytest.mark.parametrize(
    ("utterance", "expected"),
    [
        ("mon 2 is bad for me but doable", expand(poor="Mon 2pm")),
        ("mon 2 only if theres nothing else", expand(poor="Mon 2pm")),
        ("Mon 2pm is poor, and the same goes for Wed 2pm.", expand(poor="Mon 2pm,Wed 2pm")),
        ("cant do mon 2. ditto wed 2", expand(busy="Mon 2pm,Wed 2pm")),
        ("mon 2 tho is perfect", expand(best="Mon 2pm")),
        ("Mon 2pm is good, though not my best.", expand(good="Mon 2pm")),
        ("Mon 2pm would be great if I weren't booked.", expand(busy="Mon 2pm")),
        ("Mon 2pm is the only time all of us can make.", expand(free="Mon 2pm")),
        ("ok mon 2 it is", expand(chooses="Mon 2pm")),
        ("mon 2 works, other two r awful", expand(free="Mon 2pm", poor="Wed 2pm,Fri 2pm")),
        ("cant go wrong w mon 2", expand(free="Mon 2pm")),
        (
            "For me, those are best, good and busy, respectively.",
            expand(best="Mon 2pm", good="Wed 2pm", busy="Fri 2pm"),
        ),
    ],
)
def test_a_verdict_may_be_spread_over_clauses(utterance, expected):
    assert meaning(utterance, THREE) == expected


@pytest.mark.parametrize(
    ("utterance", "expected"),
    [
        ("It seems that none of those will work for everyone.", set()),
        ("wed 2 is out for the group then", set()),
        ("I'm unavailable for most of Wednesday", set()),
        ("busy for part of tuesday", set()),
        ("you both like wed 2 so lets take it", expand(chooses="Wed 2pm")),
        (
            "As Friday is ideal for both of you, I suggest we go with that one.",
            expand(chooses="Fri 2pm"),
        ),
        (
            "10s are bad for me except thurs",
            expand(busy="Mon 10am,Tue 10am,Wed 10am,Fri 10am", free="Thu 10am"),
        ),
    ],
)
def test_a_sweeping_remark_says_only_what_it_means_of_the_speaker(utterance, expected):
    assert meaning(utterance, THREE) == expected
