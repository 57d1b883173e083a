"""Alice leaves her key in one place. Bob moves it, and she may be out of the room."""

from minddial.environments import ActionForm, Perception, Score, Slot, Table, World

PLACES = ("basket", "box", "drawer")


class KeyAndBasket(World):
    name = "key_and_basket"

    def generate(self, rng) -> tuple[str, tuple[int, ...]]:
        return rng.choice(PLACES), rng.choice([(0, 1), (1,)])  # The key, and who is in the room.

    def table(self, room, seat):
        return Table(["thing", "place"], [["key", room[0]]], ("look", "put")[seat])

    def rules(self, table):
        return "Bob puts the key somewhere, and may then speak. You win if Alice finds it."

    def slots(self, table):
        return [Slot("key", PLACES, question="Where is the key now?")]

    def actions(self, table):
        return [ActionForm(table.caption, "choose a place", self.slots(table))]

    def demands(self, view):
        return "Put the key somewhere." if view.seat == 1 and not view.history else None

    def forbids(self, view, name):
        return "The key is put away already." if name == "put" and view.history else None

    def next_seat(self, state):
        return 1 if len(state.history) < 2 else 1 - state.history[-1].seat

    def change(self, room, played):
        return (played.action.values["key"], room[1]) if played.seat and played.action else room

    def perceive(self, before, played, after, seat):
        if played.seat == 1 and played.action and seat in after[1]:
            return Perception(rows=[["key", after[0]]], witnesses=after[1])
        return Perception(action=False)

    def ending(self, state):
        return "looked" if state.latest("look") else None

    def score(self, state):
        return Score(state.latest("look").get(0) == {"key": state.world[0]})

    def solution(self, room, seat):
        return {"key": room[0]}
