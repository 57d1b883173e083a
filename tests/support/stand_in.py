"""A `FakeServer` handler that plays legal MutualFriend, with no skill.

Its answer follows from the prompt alone, so equal runs give equal games, and one wrong reply
changes all that comes after it.
"""

import json
import re
from random import Random

from .games import question_in, whole_prompt


def stand_in(turns=4):
    """Each seat selects a row with its last utterance, and the game ends after `turns`."""

    def handler(body):
        prompt, question = whole_prompt(body), question_in(body)
        rng = Random(prompt)
        rows = prompt.partition("Your private table:\n")[2].partition("\n\n")[0].splitlines()[1:]
        said = len(re.findall(r"^(?:\w+: )?How about", prompt, re.MULTILINE))
        row, words = rng.choice(rows), f"How about {rng.choice(rng.choice(rows).split('|'))}?"
        if question == "turn":
            selects = said + 1 >= turns - 1
            beliefs = dict.fromkeys(re.findall(r'^"(\w+_belief)"', prompt, re.MULTILINE), row)
            action = {"action": "select" if selects else "wait", "values": row if selects else ""}
            return json.dumps(beliefs | {"utterance": words} | action)
        if question == "finished":
            return row if said >= turns - 1 else "unknown"
        return words if question == "utterance" else row

    return handler
