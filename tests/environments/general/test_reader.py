# ruff: noqa: E501
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minddial.environments import Action, Claim, Played
from minddial.environments.general import GeneralReader, reader_of
from support.readings import cases, shown
from support.shapes import TASKS, view_of


def read(shape, *lines):
    """The likely claims of the last line, by seat 0, after the others by seat 1."""
    *before, text = lines
    claims = reader_of(TASKS[shape]).meaning(view_of(TASKS[shape], *before), text)
    return "; ".join(sorted(map(shown, claims)))


STATEMENTS = """
    predicate | The chef has an alibi. => has chef
    predicate | i got alibis for chef, maid n the piolt => has chef; has maid; has pilot
    predicate | chef maid pilot => has chef; has maid; has pilot
    predicate | I can confirm that the chef, the maid, and the tutor all have alibis. => has chef; has maid; has tutor
    predicate | no alibi for the butler here => lacks butler
    predicate | It wasn't the chef. => refuses chef
    predicate | we can rule out chef and maid => refuses chef; refuses maid
    predicate | must be the doctor then => proposes doctor
    predicate | the doctor did it => proposes doctor
    predicate | lets accuse the tutor => proposes tutor
    predicate | By process of elimination, I believe the thief is the butler. => proposes butler
    predicate | that leaves the pilot => proposes pilot
    predicate | How about thief: chef? => proposes chef
    predicate | my alibis are chef and maid, so its not them => has chef; has maid
    predicate | the chef smells funny =>
    predicate | you said the chef has an alibi =>
    predicate | If the chef has an alibi, we are done. =>
    list | i like figs, jam and rice puding => has figs; has jam; has rice pudding
    list | My snacks are: buns, cake. => has buns; has cake
    list | Hello! Here is my list:\\n- **Buns**\\n- **Cake** => has buns; has cake
    list | no figs but i have jam => has jam; lacks figs
    list | Unfortunately, neither figs nor jam is on my list. => lacks figs; lacks jam
    list | i hate nuts => lacks nuts
    list | not a fan of pie => lacks pie
    list | we both have jam => has jam; proposes jam
    list | I have jam, that's all I have => completes; has jam
    list | i only have jam and pie => completes; has jam; has pie
    list | i got everything but nuts => lacks nuts
    list | i like pie too, lets pick that => has pie; proposes pie
    predicate | chef and maid are in the clear => refuses chef; refuses maid
    number | i have 2 so 6 => has 2; proposes 6
    places | I took the wallet out of the hall and left it in the attic => has attic wallet
    places | Bob moved your keys to the attic while you were out => has attic keys
    list | Bob has jam =>
    number | I rolled a 4 => has 4
    number | mine's six => has 6
    number | got a one => has 1
    number | my die is pretty high => rates ?your die ~0.75
    number | I have 3, so the total is 9 => has 3; proposes 9
    number | mine is more than 3 =>
    number | one sec =>
    places | The keys are in the attic. => has attic keys
    places | keys: attic, wallet: hall => has attic keys; has hall wallet
    places | fyi i moved ur phone from the hall to the livingroom => has living room phone
    places | I put your keys and wallet in the kitchen => has keys kitchen; has kitchen wallet
    places | your wallet isnt in the hall anymore, its in the attic => has attic wallet; lacks hall wallet
    places | I saw the phone. It is in the dining room. => has dining room phone
    places | the keys were in the hall but now they're in the attic => has attic keys
    places | You think the keys are in the hall. =>
    places | look in the attic for your keys => has attic keys
    prices | the cake costs 12 => has 12 cake
    prices | jam price 30, weight 2 => has 2 30 jam
    prices | cake 12 jam 40 pie 77 => has 12 cake; has 40 jam; has 77 pie
    flights | I have a flight from Oslo to new york => has New York Oslo
    flights | nothing with destination sao paulo => lacks São Paulo
    cards | I have a red star and a tiny blue ring => has blue ring tiny; has red star
    cards | I have two red stars => has red star x2
    cards | no giant rings => lacks giant ring
    skills | ava is great at soup, noah terrible => rates Ava Li soup ?skill ~1; rates Noah Wilson soup ?skill ~0
    skills | curry: patel is decent, wilson not very good => rates Noah Wilson curry ?skill ~0.25; rates Sofia Patel curry ?skill ~0.75
    skills | Ava soup / Noah salad => rates Ava Li soup ?skill ~0.75; rates Noah Wilson salad ?skill ~0.75
    skills | I have two that are great: ava on soup => rates Ava Li soup ?skill ~1
    skills | ava is better at soup than noah => rates Ava Li soup ?skill ~0.75
    skills | I really love ava's curry => rates Ava Li curry ?skill ~1
    skills | I see that ava and noah are both bad at soup => rates Ava Li soup ?skill ~0.25; rates Noah Wilson soup ?skill ~0.25
    skills | we still need something for noah => asks Noah Wilson
    skills | I have no info on Ava for curry => lacks Ava Li curry
    skills | lets put sofia on soup and noah on salad => proposes Noah Wilson Sofia Patel
    plans | In plan A rent will rise and air quality will fall. => has A air quality fall; has A rent rise
    plans | Plans B and C make noise rise, while A makes it fall => has A fall noise and dust; has B noise and dust rise; has C noise and dust rise
    plans | Did you know that with plan b rent falls? => has B fall rent
    plans | I love air quality but fear rent => has air quality love; has fear rent
    plans | Since you fear rent, you should pick C. => proposes C
    plans | A will rise rent will fall noise B will fall rent => has A fall noise and dust; has A rent rise; has B fall rent
    plans | I want rent to fall => has fear rent
    flags | the chef is vegan, the maid isn't vegan => has chef yes; has maid no
"""
QUESTIONS = """
    predicate | does the maid have an alibi => asks maid
    predicate | who do u have => asks
    predicate | Which suspects have alibis on your side? => asks ?has an alibi
    predicate | who do you think did it? => asks ?thief
    predicate | is it the maid? => proposes maid
    list | any figs or jam => asks figs; asks jam
    list | carol do u like pie => asks pie >2
    list | Could you please tell me what you have? => asks
    list | I have jam and pie. Do you have either of those? => asks jam; asks pie; has jam; has pie
    list | i have jam, you? => asks; has jam
    list | how are you? =>
    number | what did you roll? => asks
    number | whats ur die => asks ?your die
    places | where are my keys => asks keys ?place
    places | have you seen my wallet? => asks wallet ?place
    places | where do you think the phone is? => asks ?phone
    plans | what do you love? => asks ?feeling
    plans | do you fear rent? => asks fear rent
    plans | which plan do you prefer => asks ?plan
    skills | how good is ava at soup? => asks Ava Li soup ?skill
"""
REPLIES = """
    list | Do you have jam? | ya => has jam
    list | Do you have jam? | nah. pie? => asks pie; lacks jam
    list | Do you have jam? | no, but I have pie => has pie; lacks jam
    list | Do you have jam? | idk let me look =>
    list | Do you have jam or pie? | neither => lacks jam; lacks pie
    list | Do you have jam or pie? | both! => has jam; has pie
    list | Do you have jam or pie? | yes, pie => has pie
    list | Do you have jam, figs or pie? | only the last one => has pie; lacks figs; lacks jam
    list | Carol, do you have jam? | yes =>
    list | I have jam. | same here => has jam
    list | I don't have jam. | me neither => lacks jam
    list | I have jam, figs and pie. | I have none of those three => lacks figs; lacks jam; lacks pie
    list | I have jam. | ok =>
    list | Let's go with jam. | sounds good => accepts jam
    list | Let's go with jam. | yeah no => refuses jam
    list | Let's go with jam. | ok let me think about it =>
    list | Let's go with jam. | ok but how about pie? => asks pie
    predicate | Who do you think the thief is? | the maid => proposes maid
    predicate | What do you have? | the maid => has maid
    predicate | Do you have the chef? | ok what about the maid => asks maid
    skills | What is the skill for Ava Li and soup? | ok =>
    skills | What is the skill for Ava Li and soup? | pretty bad => rates Ava Li soup ?skill ~0.25
    predicate | I think it's the pilot. | yep pilot => accepts pilot; proposes pilot
    list | Do you have jam? | sure do => has jam
    plans | Let's go with B. | but B will rise rent => has B rent rise
    plans | I prefer B. | so A will fall rent => has A fall rent
    plans | Tell me about plan C. | it will rise rent => has C rent rise
    number | What is your die? | 5 => has 5
    places | Where are the keys? | attic => has attic keys
    places | Where are the keys? | I last saw them in the hall. => has hall keys
    places | Are the keys in the hall? | no, the attic => has attic keys; lacks hall keys
    plans | What is your feeling for rent? | love it => has love rent
"""


@pytest.mark.parametrize(("said", "meant"), cases(STATEMENTS))
def test_statements_are_read(said, meant):
    assert read(said[0], said[1].replace("\\n", "\n")) == meant


@pytest.mark.parametrize(("said", "meant"), cases(QUESTIONS))
def test_questions_are_read(said, meant):
    assert read(*said) == meant


@pytest.mark.parametrize(("said", "meant"), cases(REPLIES))
def test_a_short_answer_is_about_what_was_just_said(said, meant):
    assert read(*said) == meant


@pytest.mark.parametrize(
    ("correction", "meant"),
    [("oops i meant pie", "has pie; retracts jam"), ("scratch that", "retracts jam")],
)
def test_a_speaker_can_take_its_words_back(correction, meant):
    assert read("list", (0, "I have jam."), "ok", correction) == meant


def test_a_doubtful_reading_has_less_confidence_and_each_claim_quotes_its_words():
    view, reader = view_of(TASKS["list"]), reader_of(TASKS["list"])
    sure, unsure = reader.read(view, "Hi there! I have JAM, and maybe I have pie")
    assert (sure.words, unsure.words) == ("I have JAM", "maybe I have pie")
    assert sure.confidence == 1 > 0.5 > unsure.confidence


def test_an_authors_synonyms_values_and_grades_are_understood():
    task = TASKS["skills"]
    reader = GeneralReader(task, {"soup": ["broth"]}, {"dish": ["stew"]}, {"a gold medal": 1})
    claims = reader.read(view_of(task), "ava gets a gold medal for broth and stew")
    assert list(map(shown, claims)) == [f"rates Ava Li {d} ?skill ~1" for d in ("soup", "stew")]
    with pytest.raises(TypeError, match="lists of words"):
        GeneralReader(task, {"soup": "broth"})


def test_what_a_model_has_read_is_taken_as_it_is_and_can_be_answered():
    asked = (Claim("asks", {"snack": "jam"}),)
    history = (Played(1, "¿Tienes mermelada?", claims=asked), Played(0, "yes"))
    view, reader = replace(view_of(TASKS["list"]), history=history), reader_of(TASKS["list"])
    assert reader.claims(view, 0) == asked
    assert reader.claims(view, 1) == (Claim("has", {"snack": "jam"}),)


def test_an_open_action_can_be_agreed_to():
    history = (Played(1, action=Action("accuse", {"snack": "jam"})),)
    view = replace(view_of(TASKS["list"]), history=history)
    assert reader_of(TASKS["list"]).read(view, "deal") == (Claim("accepts", {"snack": "jam"}),)


PIECES = """i you have no not yes , . ? and or but the first both same jam keys attic A rent rise 4
ava soup good plan price is : " row lets oops from to red star vegan chef those it what"""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(TASKS)), *[st.lists(st.sampled_from(PIECES.split())).map(" ".join)] * 2)
def test_any_jumble_reads_as_claims_that_quote_it(shape, before, text):
    for claim in reader_of(TASKS[shape]).read(view_of(TASKS[shape], before), text):
        assert claim.words in text
        assert 0 < claim.confidence <= 1
