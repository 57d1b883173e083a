import asyncio
from pathlib import Path

import pytest
from pydantic import ValidationError
from pydantic_core import to_json

from minddial.environments import MindDialError
from minddial.environments.casino.task import Casino
from minddial.orchestration import Run, StudyReport
from minddial.orchestration.study.folder import read_participants
from minddial.orchestration.web.pages import Click
from support.games import model_at, script
from support.server import Fail, FakeServer, Hang
from support.web import Visitor, hosting, study_file

RUN = Path("run")


def visit(file, job, key="0" * 32):
    """One start of the study, and one visit to it from the same browser as ever."""

    async def run():
        async with hosting(file) as host:
            me = Visitor(host, key)
            await me.click()
            return await job(me)

    return asyncio.run(run())


def entries():
    return [(e.condition, e.ratings) for p in read_participants(RUN) for e in p.games]


def statuses():
    return [line.split(",")[6] for line in StudyReport(RUN).as_csv().splitlines()[1:]]


def test_nothing_is_stored_before_consent():
    async def job(me):
        return await me.click("begin")

    page = visit(study_file(), job)
    assert (page.stage, page.paragraphs) == ("consent", ["We keep your ratings."])
    assert not read_participants(RUN)


def test_participants_play_every_condition_blind_in_turned_orders_on_their_own_scenarios():
    async def job(first):
        visitors = [first, *(Visitor(first.site) for _ in range(3))]
        for me in visitors:
            await me.click("join")
            await me.walk_and_rate(), await me.walk_and_rate()
            assert (await me.click("begin")).stage == "done"
        return visitors

    visitors = visit(study_file(), job)
    assert [condition for condition, _ in entries()] == ["zebra", "walrus", "walrus", "zebra"] * 2
    games, participants = list(Run(RUN).games()), read_participants(RUN)
    assert len({game.setup.index for game in games}) == 8
    assert [game.setup.opener for game in games] == [0] * 4 + [1] * 4
    assert [game.setup.seats[1] for game in games[:2]] == ["planner,level=none", "planner"]
    assert [me.pages[-1].code for me in visitors] == [p.code for p in participants]
    assert len({p.code for p in participants}) == 4
    sent = to_json([me.pages for me in visitors]).decode()
    assert not any(
        word in sent for word in ("zebra", "walrus", "planner", str(games[0].setup.seed))
    )
    stored = "".join(path.read_text() for path in RUN.rglob("*.json*"))
    assert not any(me.key in stored for me in visitors)


def test_a_study_goes_on_with_a_changed_planner_and_its_report_says_so(monkeypatch):
    async def both_games(me):
        await me.click("join")
        await me.walk_and_rate(), await me.walk_and_rate()

    visit(study_file(), both_games)
    assert "Another version" not in repr(StudyReport(RUN))
    monkeypatch.setattr(Casino, "player_version", Casino.player_version + 1)
    visit(study_file(), both_games, key="1" * 32)
    assert statuses() == ["rated"] * 4
    assert "zebra: Another version of the planner" in repr(StudyReport(RUN))


def test_a_fixed_completion_code_is_sent_only_at_the_end():
    async def job(me):
        await me.click("join")
        await me.walk_and_rate(), await me.walk_and_rate()
        return [page.code for page in me.pages]

    *before, last = visit(study_file('completion_code = "C1DONE"'), job)
    assert last == "C1DONE" and not any(before)


def test_a_rating_counts_once_and_only_for_a_game_that_is_over():
    async def job(me):
        await me.join_and_begin()
        await me.click("rate", ratings=[9, 9, 9])
        await me.move(action="walk")
        assert (await me.click("rate", ratings=[9, 9])).stage == "over"
        await me.click("rate", ratings=[0, 7, 10])
        assert entries() == [("zebra", {"skilful": 0, "satisfied": 7, "enjoyment": 10})]
        await me.click("rate", ratings=[9, 9, 9])
        await me.click("begin"), await me.click("begin", game=1)
        await me.move(action="walk")
        await me.click("rate", ratings=[9, 9, 9], game=1)

    visit(study_file(), job)
    assert entries() == [
        ("zebra", {"skilful": 0, "satisfied": 7, "enjoyment": 10}),
        ("walrus", None),
    ]


@pytest.mark.parametrize("rating", [-1, 11, 2.5, True, "7", None])
def test_a_rating_is_a_whole_number_from_0_to_10(rating):
    with pytest.raises(ValidationError):
        Click(key="0" * 32, do="rate", ratings=[rating])


def test_a_rating_that_cannot_be_written_is_not_acknowledged():
    async def job(me):
        await me.join_and_begin()
        await me.move(action="walk")
        (file,) = (RUN / "participants").iterdir()
        file.unlink(), file.mkdir()
        with pytest.raises(MindDialError, match="Cannot write"):
            await me.click("rate", ratings=[1, 2, 3])
        assert (await me.click()).stage == "over"
        file.rmdir()
        await me.click("rate", ratings=[1, 2, 3])

    visit(study_file(), job)
    assert statuses() == ["rated"]


def test_a_restart_at_any_stage_gives_the_same_page_and_the_same_record():
    file = study_file("seed = 4", task="mutualfriend", conditions={"only": "planner"})

    async def step(me):
        page = await me.turn()
        if page.stage == "playing":
            (control,) = page.screen.controls
            row = dict(zip(page.screen.table.columns, control.rows[0], strict=True))
            text = f"Do you know {control.rows[page.screen.at % 5][0]}?" * page.screen.may_speak
            await me.move(
                text, *["select"] * (page.screen.at > 3), **row if page.screen.at > 3 else {}
            )
        else:
            do = {"consent": "join", "ready": "begin"}.get(page.stage, "rate")
            await me.click(do, ratings=[1, 2, 3])
        return page, await me.turn()

    async def straight(me):
        while (await step(me))[1].stage != "done":
            pass

    pages = [visit(file, step)]
    while pages[-1][1].stage != "done":
        pages.append(visit(file, step))
        assert pages[-1][0] == pages[-2][1]
    assert len(pages) >= 6 and not list(Run(RUN).unfinished())
    (resumed,) = Run(RUN).games()
    RUN.rename("interrupted")
    visit(file, straight)
    (whole,) = Run(RUN).games()
    assert (resumed.events, resumed.outcome) == (whole.events, whole.outcome)


def test_a_restart_while_the_model_thinks_keeps_the_message_and_asks_again():
    async def speak(me):
        await me.join_and_begin()
        await me.click("move", text="Hello?")
        await me.until(lambda page: server.requests)

    with FakeServer(Hang()) as server:
        file = study_file(conditions={"model": model_at(server, "level=none")})
        visit(file, speak)
        server.handler = script(utterance="Here I am", finished="no")
        page = visit(file, Visitor.turn)
    assert [line.text for line in page.screen.lines] == ["Hello?", "Here I am"]


def test_a_models_failure_is_a_polite_message_an_error_and_a_spare_game(no_retry_waits, capsys):
    async def job(me):
        await me.click("join")
        for _ in range(2):
            assert (await me.click("begin")).progress == "Game 1 of 2"
            page = await me.move("Hello")
            assert page.heading.startswith("Sorry") and not page.questions
            await me.click("rate")
        assert (await me.walk_and_rate()).stage == "done"
        return to_json(me.pages).decode()

    with FakeServer(Fail(503, "The model scripted is down")) as server:
        conditions = {"model": model_at(server), "plain": "planner"}
        sent = visit(study_file("spare_games = 1", conditions=conditions), job)
    assert not any(word in sent for word in ("scripted", "503", "127.0.0.1", "model"))
    assert statuses() == ["error", "error", "rated"]
    assert len({game.setup.index for game in Run(RUN).unfinished()}) == 2
    assert "scripted is down" in capsys.readouterr().err


def test_an_idle_game_expires_unscored_and_the_games_are_capped():
    async def job(me):
        await me.click("join")
        while (await me.click("begin")).stage != "done":
            page = await me.until(lambda page: page.stage == "over")
            assert page.heading == "This game has expired"
            await me.click("rate")

    visit(study_file("idle_minutes = 0.0002", "spare_games = 1"), job)
    assert entries() == [("zebra", {}), ("zebra", {}), ("walrus", {})]
    assert statuses() == ["expired"] * 3 and not list(Run(RUN).games())


def test_a_full_study_turns_newcomers_away_and_lets_its_participants_finish():
    async def job(me):
        late = Visitor(me.site)
        await late.click(), await me.join_and_begin()
        assert "at most 5 characters" in (await me.move("Too long")).screen.notice
        return await late.click("join"), await me.walk_and_rate()

    late, mine = visit(study_file("max_participants = 1", "max_message = 5"), job)
    assert (late.heading, mine.stage) == ("This study is full", "ready")
    assert len(read_participants(RUN)) == 1


def test_a_model_that_is_back_plays_again_without_a_restart():
    async def job(me):
        await me.join_and_begin()
        assert (await me.move("Hello")).heading.startswith("Sorry")
        server.handler = script(finished="no", first_belief="", second_belief="")
        await me.click("rate"), await me.click("begin")
        return await me.move("Hello")

    with FakeServer(Fail(429, "You exceeded your current quota", "insufficient_quota")) as server:
        page = visit(study_file(conditions={"model": model_at(server)}), job)
    assert (page.stage, page.screen.lines[-1].text) == ("playing", "Hi")


def test_a_short_file_does_not_tie_its_scenarios_to_conditions():
    Path("eight.py").write_text(
        "from random import Random\n"
        "from minddial.environments.casino import task\n"
        "class Eight(task.Casino):\n"
        "    def scenarios(self, path):\n"
        "        return [self.generate(Random(n)) for n in range(8)]\n"
    )

    async def job(first):
        for me in (Visitor(first.site) for _ in range(8)):
            await me.click("join")
            await me.walk_and_rate(), await me.walk_and_rate()

    visit(study_file('data = "eight.py"', "seed = 1", task="eight.py"), job)
    setups = [game.setup for game in Run(RUN).games()]
    zebra, walrus = ({s.index for s in setups if s.cell == name} for name in ("zebra", "walrus"))
    assert zebra & walrus
    assert len({(setup.id.split("-")[0], setup.index) for setup in setups}) == 16
