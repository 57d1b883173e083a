import csv

import pytest

from minddial.orchestration import StudyReport
from support.firefox import firefox
from support.web import served_study, study_file

pytestmark = pytest.mark.slow
BOX = "//input[@aria-label='Your message']"
YOUR_TURN = "//*[contains(@class, 'md-yours')]"


def button(name):
    return f"//button[not(@disabled) and starts-with(., '{name}')]"


def test_a_whole_study_is_finished_in_firefox(tmp_path):
    file = study_file("reply_seconds = 0", 'participant_parameter = "PID"')
    with served_study(file) as link, firefox(tmp_path / "profile") as page:
        page.command("Navigate", url=f"{link}?PID=fox")
        page.click("//input[@type='checkbox']")
        page.click(button("Continue"))
        for game in (1, 2):
            page.click(button(f"Start game {game}"))
            page.type(BOX, "Hello from a fox")
            page.command("Refresh")
            assert page.read(BOX, "value") == "Hello from a fox"
            page.click(button("Send"))
            page.read("//*[@class='md-bubble'][contains(., 'from a fox')]")
            page.read(YOUR_TURN)
            page.click(button("Walk away"))
            page.command("AcceptAlert")
            for question in (1, 2, 3):
                rating = game * question
                page.click(f"(//*[@class='md-question'])[{question}]//label[.='{rating}']")
            page.click(button("Send my ratings"))
        code = page.read("//*[@class='md-code']")
    rows = csv.DictReader(StudyReport("run").as_csv().splitlines())
    stored = [[row[name] for name in ("recruit", "code", "skilful", "enjoyment")] for row in rows]
    assert stored == [["fox", code, "1", "3"], ["fox", code, "2", "6"]]
