"""Stored games whose every belief and word is written out by the test."""

from minddial.environments import Belief, Beliefs
from minddial.environments.saving import dump_scenario
from minddial.orchestration.game.loaded_cell import LoadedCell
from minddial.orchestration.game.outcome import finished
from minddial.orchestration.records.cell import Cell
from minddial.orchestration.records.current_beliefs import CurrentBeliefs
from minddial.orchestration.records.events import Believed, Moved
from minddial.orchestration.records.game import FORMAT, Game
from minddial.orchestration.records.graph import belief_graph
from minddial.orchestration.records.store import open_store

MARKUP = '</script><img src=x onerror="window.ran=1">&lt;"\\N]]>'


def believing(seat, first=None, second=None):
    """A two-seat game's `Believed`, from values by slot."""
    others = {} if second is None else {1 - seat: Belief.of(second)}
    return Believed(seat=seat, beliefs=Beliefs(first and Belief.of(first), others))


def told(task, steps, index=0, cell=""):
    """The game of `steps`, each a `Move` or a stored event. It ends with the last of them."""
    setup = LoadedCell(Cell(task.name, label=cell), task).setup(index)
    state = task.start(task.generate(None))
    board, events = CurrentBeliefs(state.openings), []
    for step in steps:
        if hasattr(step, "kind"):
            board(step)
            events.append(step)
            continue
        state = task.step(state, step)
        board.history.append(played := state.history[-1])
        graph, matches = belief_graph(board), board.matches()
        events.append(Moved(played=played, turn=state.turns, matches=matches, graph=graph))
    outcome = finished(task, state, state.reason or "turn_limit")
    scenario = dump_scenario(task, state.scenario)
    return Game(FORMAT, setup.id, setup, outcome, scenario, state.openings, tuple(events))


def stored(folder, task, games):
    labels = dict.fromkeys(game.setup.cell for game in games)
    cells = {label: LoadedCell(Cell(task.name, label=label), task).stored() for label in labels}
    with open_store(folder, cells) as store:
        for game in games:
            store.keep(game)
    return folder
