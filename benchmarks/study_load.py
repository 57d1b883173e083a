"""A load test of `minddial study`: scripts, not people, and a server that is killed under them.

    python benchmarks/study_load.py [--participants 200] [--kills 3]

Each script does what the page does, over HTTP on loopback, and sends every click twice. It signs
its messages and gives ratings that no other script gives. The server is killed without warning at
even steps through the study, and started again. Then all that the scripts were shown and told is
compared with the study's folder, which is temporary: its ratings mean nothing.
"""

import argparse
import asyncio
import csv
import json
import re
import secrets
import sys
import tempfile
import time
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from statistics import median, quantiles

import httpx2 as httpx

from minddial.orchestration import Run, StudyReport

STUDY = """
task = "mutualfriend"
title = "Load test: scripts, not people"
consent = "None is needed."
max_turns = 6
max_participants = 1000
[conditions]
without-mind = "planner,level=none"
with-mind = "planner"
"""
GAMES = 2
PATIENCE_SECONDS = 600


class Server:
    def __init__(self, folder):
        self.file, self.out, self.port, self.starts = folder / "load.toml", folder / "load", 0, 0
        self.file.write_text(STUDY)

    async def start(self):
        self.process = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("minddial"),
            *("study", self.file, "--out", self.out, "--port", str(self.port)),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        said = b""
        async for line in self.process.stdout:
            said += line
            if address := re.search(rb"http://127\.0\.0\.1:(\d+)", line):
                self.port, self.starts = int(address[1]), self.starts + 1
                self.draining = asyncio.ensure_future(self.process.stdout.read())
                return
        raise RuntimeError(said.decode())

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()


@dataclass
class Script:
    number: int
    server: Server
    client: httpx.AsyncClient
    key: str = field(default_factory=lambda: secrets.token_hex(16))
    screens: dict = field(default_factory=dict)
    """The last screen of each game."""
    starts: dict = field(default_factory=dict)
    """The starts of the server that each game was played under."""
    ratings: dict = field(default_factory=dict)
    seconds: list = field(default_factory=list)
    forgotten: int = 0
    """Times that a screen lacked what an earlier one had shown, or a rating was asked again."""
    code: str = ""

    async def send(self, **click):
        body, url = {"key": self.key, **click}, f"http://127.0.0.1:{self.server.port}/click"
        while True:
            began, starts = time.perf_counter(), self.server.starts
            try:
                response = await self.client.post(url, json=body)
            except httpx.TransportError:
                await asyncio.sleep(1.5)
                continue
            if self.server.starts == starts:  # Otherwise it waited for the restart.
                self.seconds.append(time.perf_counter() - began)
            return self.note(response.raise_for_status().json())

    def note(self, page):
        if screen := page["screen"]:
            before = self.screens.get(page["game"], screen)
            kept = screen["lines"][: len(before["lines"])] == before["lines"]
            rated = page["game"] in self.ratings
            self.forgotten += rated or not kept or screen["table"] != before["table"]
            self.screens[page["game"]] = screen
            if page["stage"] == "playing":
                self.starts.setdefault(page["game"], set()).add(self.server.starts)
        return page

    async def take_part(self):
        await asyncio.sleep(self.number % 20 * 0.15)
        page = await self.send()
        while page["stage"] != "done":
            if click := self.choose(page):
                game, page = page["game"], await self.send(game=page["game"], **click)
                if click["do"] == "rate":
                    self.ratings[game] = click["ratings"]
                page = await self.send(game=game, **click)
            else:
                await asyncio.sleep(0.7)
                page = await self.send()
        self.code = page["code"]

    def choose(self, page):
        if page["stage"] in ("consent", "ready"):
            return {"do": "join" if page["stage"] == "consent" else "begin"}
        if page["stage"] == "over":
            hundreds, rest = divmod(self.number, 121)
            return {"do": "rate", "ratings": [*divmod(rest, 11), hundreds * GAMES + page["game"]]}
        screen = page["screen"]
        if not screen["asked"]:
            return None
        (control,) = screen["controls"]
        row = control["rows"][screen["at"] % len(control["rows"])]
        click = {"do": "move", "at": screen["at"]}
        if screen["may_speak"]:
            click["text"] = f"Script{self.number} here. Do you know anybody with {row[0]}?"
        if screen["at"] >= 4:
            names = [field["name"] for field in control["fields"]]
            click |= {"action": control["name"], "values": dict(zip(names, row, strict=True))}
        return click


async def load(folder, participants, kills):
    server = Server(folder)
    await server.start()
    try:
        limits = httpx.Limits(max_connections=None)
        async with httpx.AsyncClient(timeout=None, trust_env=False, limits=limits) as client:
            scripts = [Script(n, server, client) for n in range(participants)]
            async with (
                asyncio.timeout(PATIENCE_SECONDS * (kills + 1)),
                asyncio.TaskGroup() as group,
            ):
                for script in scripts:
                    group.create_task(script.take_part())
                for kill in range(1, kills + 1):
                    due = kill * participants * GAMES // (kills + 1)
                    while sum(len(script.ratings) for script in scripts) < due:
                        await asyncio.sleep(0.005)
                    await server.kill()
                    await server.start()
    finally:
        await server.kill()
    return audit(scripts, server)


def audit(scripts, server):
    rows = list(csv.DictReader(StringIO(StudyReport(server.out).as_csv())))
    games = {game.id: game for game in Run(server.out).games()}
    crossed = lost = 0
    for script in scripts:
        own = [row for row in rows if row["code"] == script.code]
        lost += max(GAMES - len(own), 0)
        for number, row in enumerate(own, start=1):
            stored = [row[name] for name in ("cooperative", "informative", "enjoyment")]
            lost += stored != list(map(str, script.ratings.get(number, [])))
            game, screen = games[row["game"]], script.screens[number]
            said = [played.utterance for played in game.history if played.utterance]
            crossed += (
                said != [line["text"] for line in screen["lines"] if line["kind"] == "words"]
                or set(re.findall(r"Script(\d+)", " ".join(said))) != {str(script.number)}
                or list(map(list, game.views[0].table.rows)) != screen["table"]["rows"]
            )
    seconds = [one for script in scripts for one in script.seconds]
    return {
        "scripts": len(scripts),
        "kills": server.starts - 1,
        "games_stored": len(games),
        "games_rated": sum(row["status"] == "rated" for row in rows),
        "games_resumed": sum(len(s) > 1 for script in scripts for s in script.starts.values()),
        "games_crossed": crossed,
        "ratings_lost": lost,
        "screens_that_forgot": sum(script.forgotten for script in scripts),
        "requests": len(seconds),
        "median_ms": round(1000 * median(seconds), 1),
        "p95_ms": round(1000 * quantiles(seconds, n=20)[-1], 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--participants", type=int, default=200, help="from 1 to 605")
    parser.add_argument("--kills", type=int, default=3)
    args = parser.parse_args()
    if not 1 <= args.participants <= 605:
        parser.error("the ratings tell from 1 to 605 scripts apart")
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(asyncio.run(load(Path(folder), args.participants, args.kills)), indent=2))


if __name__ == "__main__":
    main()
