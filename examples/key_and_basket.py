"""Alice leaves her key in one place. Bob moves it, and she may be out of the room."""

from dataclasses import dataclass, replace

from minddial.environments import ActionForm, Perception, Score, Slot, Table, World

PLACES = ("basket", "box", "drawer")


@dataclass(frozen=True)
class Room:
    key: str
    present: tuple[int, ...]


class KeyAndBasket(World):
    name = "key_and_basket"

    def generate(self, rng) -> Room:
        return Room(rng.choice(PLACES), rng.choice([(0, 1), (1,)]))

    def table(self, room, seat):
        return Table(["thing", "place"], [["key", room.key]], ("look", "put")[seat])

    def rules(self, table):
        return "Bob puts the key somewhere, and may then speak. You win if Alice finds it."

    def slots(self, table):
        return [Slot("key", PLACES, question="Where is the key now?")]

    def actions(self, table):
        return [ActionForm(table.caption, "choose a place", self.slots(table))]

    def demands(self, view):
        return "Put the key somewhere." if view.seat == 1 and not view.history else None

    def next_seat(self, state):
        return 1 if len(state.history) < 2 else 1 - state.history[-1].seat

    def change(self, room, played):
        puts = played.seat == 1 and played.action
        return replace(room, key=played.action.values["key"]) if puts else room

    def perceive(self, before, played, after, seat):
        if played.seat == 1 and played.action and seat in after.present:
            return Perception(rows=[["key", after.key]], witnesses=after.present)
        return Perception(action=False)

    def ending(self, state):
        return "looked" if state.latest("look") else None

    def score(self, state):
        return Score(state.latest("look").get(0) == {"key": state.world.key})

    def solution(self, room, seat):
        return {"key": room.key}
