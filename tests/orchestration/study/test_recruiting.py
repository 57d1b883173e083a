import asyncio
import csv
import json
from pathlib import Path

import pytest
from pydantic_core import to_json

from minddial.environments import InputError
from minddial.orchestration import StudyReport
from minddial.orchestration.study.folder import read_participants
from minddial.orchestration.study.opening import prepare
from minddial.orchestration.study.recruiting import invitation
from support.web import Visitor, hosting, study_file

BY_LINK = 'participant_parameter = "PID"'


def in_study(job, *lines):
    async def run():
        async with hosting(study_file(*lines, conditions={"only": "planner"})) as site:
            return await job(site)

    return asyncio.run(run())


def test_one_recruit_is_one_participant_in_any_browser_and_after_a_restart():
    async def first_visit(site):
        await Visitor(site, "a" * 32, "ann").click("join")
        return await Visitor(site, "a" * 32, "ben").click()

    async def second_visit(site):
        ann = Visitor(site, "b" * 32, "ann")
        await ann.click("join")
        return await ann.walk_and_rate()

    assert in_study(first_visit, BY_LINK).stage == "consent"
    code = in_study(second_visit, BY_LINK).code
    (row,) = csv.DictReader(StudyReport("run").as_csv().splitlines())
    assert (row["recruit"], row["code"], row["completed"]) == ("ann", code, "1")


@pytest.mark.parametrize("recruit", ["", "{{%PID%}}", "${e://Field/id}", "=1+1", "x" * 129])
def test_a_link_that_names_nobody_admits_nobody(recruit):
    page = in_study(lambda site: Visitor(site, recruit=recruit).click("join"), BY_LINK)
    assert page.stage == "closed" and not read_participants(Path("run"))


def test_without_the_option_no_part_of_the_link_is_stored():
    async def job(site):
        await (me := Visitor(site, recruit="ann")).click("join")
        await me.walk_and_rate()

    in_study(job)
    (file,) = Path("run/participants").iterdir()
    assert "recruit" not in file.read_text() + StudyReport("run").as_csv()
    with pytest.raises(InputError, match="participant_parameter was not set"):
        prepare(study_file(BY_LINK, conditions={"only": "planner"}), "run")


def test_the_completion_address_is_filled_in_and_sent_only_at_the_end():
    async def job(site):
        await (me := Visitor(site, recruit="a+b@c")).click("join")
        await me.walk_and_rate()
        return me.pages

    url = 'completion_url = "https://pay.example/?cc={code}&id={recruit}"'
    *before, last = in_study(job, BY_LINK, url, 'completion_code = "A&B"')
    assert last.redirect == "https://pay.example/?cc=A%26B&id=a%2Bb%40c"
    assert b"pay.example" not in to_json(before)


def test_somebody_who_never_moved_or_rated_has_not_completed_the_study():
    async def job(site):
        await (me := Visitor(site)).click("join")
        await me.click("begin")
        await me.until(lambda page: page.stage == "over")
        await me.click("rate")
        return await me.click("begin")

    lines = ("idle_minutes = 0.0002", "spare_games = 0", 'completion_url = "https://pay.example"')
    page = in_study(job, *lines)
    assert (page.stage, page.code, page.redirect) == ("done", "", "")
    assert StudyReport("run").as_json()["completed"] == 0
    # This is how the first release stored such a participant.
    (file,) = Path("run/participants").iterdir()
    file.write_text(json.dumps(json.loads(file.read_text()) | {"completed": True}))
    assert StudyReport("run").as_json()["completed"] == 0


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['participant_parameter = "?PID={{id}}"'], "before the ="),
        (['completion_url = "javascript:alert(1)"'], "whole https:// address"),
        (['completion_url = "https://pay.example/{recruit}"'], "participant_parameter"),
        (['completion_url = "https://pay.example/{cod}"'], "may hold {code}"),
        (['frame_origins = ["*"]'], "without a path"),
        (['frame_origins = "https://a.example; script-src *"'], "without a path"),
        ([BY_LINK, 'questions = { Recruit = "Who?" }'], "Rename that question"),
    ],
)
def test_a_bad_setting_for_a_recruiting_site_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        prepare(study_file(*lines), "run")


def test_the_researcher_is_told_when_the_bare_link_admits_nobody():
    assert "must end in ?PID=" in invitation("http://127.0.0.1:7860/", "PID")
    assert invitation("http://127.0.0.1:7860/", "") == "Participants open: http://127.0.0.1:7860/"
