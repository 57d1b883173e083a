# ruff: noqa: E501
"""The general reader on what players typed in real games. A line that begins with > is their own."""

import pytest

from support.readings import cases
from support.replies import read

PAPERS = "asks ?BLEU ?Electra ?GloVe ?GLUE ?LLaMA ?RoBERTa ?QuAC ?SWAG"

OPINIONS = """
    persuasion | What matters to you? | cant stand exams, not big on group work either. online is great tho => has dislike group projects; has dislike written exams; has like online teaching
    persuasion | What matters to you? | - **Exams:** I'd like to see less of them. - **Online teaching:** the more, the better. => has dislike written exams; has like online teaching
    persuasion | What matters to you? | dont care bout online either way. the other two suck => has dislike group projects; has dislike written exams; has indifferent online teaching
    persuasion | What matters to you? | i dont like exams. or group projects => has dislike group projects; has dislike written exams
    persuasion | What matters to you? | exams yes online no group idc => has dislike online teaching; has group projects indifferent; has like written exams
    persuasion | What matters to you? | I like everything except exams. => has dislike written exams; has group projects like; has like online teaching
    persuasion | What matters to you? | exams are quite something =>
    persuasion | How do you feel about group projects? | Good question! I'm fairly neutral on that. => has group projects indifferent
    persuasion | I dislike written exams. | Given your dislike of written exams, note that B would increase them. => has B increase written exams
    persuasion | Would you say that online teaching is something you want more of? => asks online teaching ?attitude
    persuasion | What matters to you? | i'm all about exams and group work, online teaching i couldnt care less => has group projects like; has indifferent online teaching; has like written exams
    persuasion | What matters to you? | no dislikes really, i like it all => has group projects like; has like online teaching; has like written exams
    persuasion | I'd like to highlight that C reduces exams. => has C decrease written exams
"""
REFERENCES = """
    committee | For north I have quiet. | Thanks both. West is cheap. => has cheap west
    flats | three of mine are loud. mill lane isnt => lacks Mill Lane loud
    reviewers | Ava Li is good for QuAC. Noah Wilson is good for GLUE. | yes to ava, no to noah => accepts Ava Li; refuses Noah Wilson
    reviewers | Ava Li is good for QuAC. | I disagree about Ava. I'd rather see her on GLUE. => proposes Ava Li; refuses Ava Li
    persuasion | C = less of everything => has C decrease group projects; has C decrease online teaching; has C decrease written exams
    persuasion | B means more exams, C means fewer => has B increase written exams; has C decrease written exams
    persuasion | If you dislike exams, avoid A, as it would increase them. => has A increase written exams; refuses A
    reviewers | Ava Li is good for GLUE. | That aligns with my data for Ava. => rates Ava Li GLUE ?affinity ~0.75
    reviewers | Anyone for SWAG? Mine would be Andrei. => asks SWAG; rates Andrei Petrov SWAG ?affinity ~0.75
    reviewers | Sofia is good for GLUE, so let's lock that in. Does that work? => proposes Sofia Patel; rates GLUE Sofia Patel ?affinity ~0.75
    reviewers | ava and noah are best for bleu and glue respectively => rates Ava Li BLEU ?affinity ~1; rates GLUE Noah Wilson ?affinity ~1
    ferry | bow and stern are 2 and 6 => has 2 bow; has 6 stern
    ferry | bow's 4 and the other one's 9 => has 4 bow
    cards | i got all the clubs => has Clubs Jack; has Clubs King; has Clubs Queen
    flats | rent's fair at st annes, rest are too pricey => has Canal Wharf too dear; has Mill Lane too dear; has St Anne's Court fair; has Upper Park Road too dear
    whodunit | Do you have the tutor or the chef? | its pilot, maid or doctor. i can clear the first two => refuses maid; refuses pilot
    committee | south is cheap. north has little going for it => has cheap south
    drop | The day is Monday. The landmark is fish market. | monday fish market got it. its in lisbon, bring a white rose => has Lisbon city; has signal white rose; proposes Lisbon Monday fish market white rose
    house | took the wallet out to the garage => has garage wallet
    persuasion | How do you feel about written exams? How do you feel about online teaching? | hate the first, and the last one is a yes => has dislike written exams; has like online teaching
    persuasion | How do you feel about written exams? How do you feel about online teaching? | ugh hate em both => has dislike online teaching; has dislike written exams
    persuasion | I like written exams. | and the other two? => asks group projects ?attitude; asks online teaching ?attitude
    persuasion | all of em cut exams => has A decrease written exams; has B decrease written exams; has C decrease written exams
    persuasion | B lowers exams, whereas A does the opposite. => has A increase written exams; has B decrease written exams
    persuasion | >A raises written exams. | Noted. | sorry i meant B not A => has B increase written exams; retracts A increase written exams
    persuasion | A raises exams; both of the alternatives cut them. => has A increase written exams; has B decrease written exams; has C decrease written exams
    persuasion | Take A. B and C cut exams. It also raises group work. => has A group projects increase; has B decrease written exams; has C decrease written exams
    house | ur wallet's not in the hall anymore, look in the attic => has attic wallet; lacks hall wallet
    house | The wallet is in the attic, and so are the glasses. => has attic glasses; has attic wallet
    house | >wallet is in the hall | ok | oops i meant the attic => has attic wallet; retracts hall wallet
    committee | West is cheap; it's also quiet. => has cheap west; has quiet west
    committee | anyone got anything on north? all i have is bright => asks north; has bright north
    committee | south has central and roomy so thats my pick => has central south; has roomy south; proposes south
    reviewers | Ava Li is excellent for GLUE. Noah Wilson is good for BLEU. | ava's bad there for me => rates Ava Li GLUE ?affinity ~0.25
    reviewers | Andrei is not suitable for QuAC. Do you see anyone better? => asks QuAC; rates Andrei Petrov QuAC ?affinity ~0.25
    whodunit | The chef, the maid and the tutor have an alibi. | i got the other ones except pilot => has butler; has doctor; has gardener; lacks pilot
    whodunit | >chef, maid and tutor have alibis | Do you have the chef, the maid or the tutor? | yeah thats what i said => has chef; has maid; has tutor
    flats | everything's too dear except canal wharf => has Mill Lane too dear; has St Anne's Court too dear; has Upper Park Road too dear
    drop | We're meeting at the fish market in Lisbon. => has Lisbon city; has fish market landmark
"""
LAYOUT = """
    persuasion | B bumps exams and leaves group stuff alone => has B group projects none; has B increase written exams
    flats | Only Mill Lane avoids being loud. => has Canal Wharf loud; has St Anne's Court loud; has Upper Park Road loud; lacks Mill Lane loud
    persuasion | B keeps group projects unchanged and boosts exams => has B group projects none; has B increase written exams
    flats | Unfortunately Mill Lane, Canal Wharf and Upper Park Road are loud. => has Canal Wharf loud; has Mill Lane loud; has Upper Park Road loud
    cards | I have two jacks (hearts and clubs) => has Clubs Jack; has Hearts Jack
    persuasion | Proposal A, on the other hand, would scale back exams. => has A decrease written exams
    persuasion | One thing you may not be aware of: Proposal C would **expand** online teaching. => has C increase online teaching
    persuasion | **Proposal A**\\n- Online teaching: ↑\\n- Group projects: no effect => has A group projects none; has A increase online teaching
    persuasion | A will increase exams as well as online teaching. => has A increase online teaching; has A increase written exams
    persuasion | Perhaps it's worth noting that Proposals B and C do increase exams. => has B increase written exams; has C increase written exams
    persuasion | I like A. Unlike B, it cuts exams, which you dislike. => has A decrease written exams; proposes A
    persuasion | A cuts exams unlike B which increases => has A decrease written exams; has B increase written exams
    persuasion | With A, exams are less important. =>
    house | I changed my mind, the wallet is in the hall => has hall wallet
    whodunit | I can rule out three suspects:\\n1. Tutor\\n2. Gardener\\n3. Chef => refuses chef; refuses gardener; refuses tutor
    reviewers | - **Electra**: Sofia Patel (very high) - **BLEU**: Morgan Reed (low) => rates BLEU Morgan Reed ?affinity ~0.25; rates Electra Sofia Patel ?affinity ~1
    reviewers | ava electra (343), daniel glue (75) => has 343 Ava Li Electra; has 75 Daniel Nguyen GLUE
"""
QUESTIONS = """
    persuasion | hey so do u want more exams => asks written exams ?attitude
    reviewers | I have no data for LLaMA. Could you fill that gap? => asks LLaMA; lacks LLaMA
    reviewers | nobody good for roberta here => asks RoBERTa
    reviewers | how good is morgan on glue, better than noah? => asks GLUE Morgan Reed ?affinity; asks GLUE Noah Wilson ?affinity
    ferry | The bow holds 2. What are your readings? => asks; has 2 bow
    house | Has anything of mine been moved? => asks
    whodunit | I have the maid. | u said maid right? => asks maid
    whodunit | I have the maid, so it is the chef. Shall we accuse them? => has maid; proposes chef
    persuasion | what about B, does it do anything to exams? => asks B written exams
    persuasion | Did you know that under A, there would be more group work? => has A group projects increase
"""
SOLUTIONS = """
    reviewers | I'd suggest we avoid assigning Morgan to QuAC. => rates Morgan Reed QuAC ?affinity ~0.25; refuses Morgan Reed
    flats | The only flat that isn't loud is Mill Lane. => lacks Mill Lane loud; proposes Mill Lane
    ferry | Total: 8 + 7 + 4 + 9 = 28. => proposes 28
    persuasion | are you still planning on A? => asks ?proposal
    films | im up for quiet summer or long winter => has A Quiet Summer; has The Long Winter
    ferry | that makes 16, agreed? => proposes 16
    persuasion | i still like C tbh => proposes C
    whodunit | Everyone is cleared except the pilot. => proposes pilot
    whodunit | The only person without an alibi is therefore the gardener. => proposes gardener
    whodunit | not the doc, not the pilot => refuses doctor; refuses pilot
    whodunit | maid is def innocent => refuses maid
    whodunit | so the chef is innocent? => asks chef
    whodunit | My remaining suspects are the butler, the doctor, the gardener and the pilot. =>
    whodunit | What do you have? | butler doc pilot. so gardener! => has butler; has doctor; has pilot; proposes gardener
    committee | north seems weakest, lets drop it => refuses north
    committee | I've got south with cheap. | didnt know that about south =>
    whodunit | who we accusing then => asks ?thief
    persuasion | so exams, group work - thumbs up or down on each? => asks group projects ?attitude; asks written exams ?attitude
    persuasion | A n B both kill exams => has A decrease written exams; has B decrease written exams
    cards | the missing card must be the king of spades => proposes King Spades
    ferry | ive got 19 total between my two =>
    reviewers | my best match is putting Joseph on Electra => proposes Joseph Santos; rates Electra Joseph Santos ?affinity ~1
    reviewers | whatever u do keep andrei off swag => refuses Andrei Petrov
    reviewers | sounds good 2 me, go ahead n propose => {PAPERS}
    persuasion | I prefer proposal B. | have u changed ur mind => asks ?proposal
    persuasion | I prefer proposal B. | Would that sway you? => asks ?proposal
    persuasion | Just to confirm, you dislike written exams, correct? => asks dislike written exams
"""


@pytest.mark.parametrize(("said", "meant"), cases(OPINIONS))
def test_likes_and_dislikes_are_read_in_any_words(said, meant):
    assert read(*said) == meant


@pytest.mark.parametrize(("said", "meant"), cases(REFERENCES))
def test_words_that_point_at_earlier_ones_are_followed(said, meant):
    assert read(*said) == meant


@pytest.mark.parametrize(("said", "meant"), cases(LAYOUT))
def test_layout_does_not_cut_a_statement_in_two(said, meant):
    assert read(*said) == meant


@pytest.mark.parametrize(("said", "meant"), cases(SOLUTIONS))
def test_a_value_is_proposed_only_by_words_that_speak_for_it(said, meant):
    assert read(*said) == meant.format(PAPERS=PAPERS)


@pytest.mark.parametrize(("said", "meant"), cases(QUESTIONS))
def test_a_question_is_read_by_what_stands_round_it(said, meant):
    assert read(*said) == meant
