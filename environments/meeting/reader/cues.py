"""The words that tell how a speaker stands towards a time. In a clause, `#` stands for a time."""

import re
from enum import Enum, auto

from rapidfuzz.distance import OSA


class Availability(Enum):
    BUSY = auto()
    POOR = auto()
    GOOD = auto()
    BEST = auto()
    FREE = auto()
    LIKES = auto()
    ASKS = auto()
    CHOOSES = auto()


RATED = (Availability.BUSY, Availability.POOR, Availability.GOOD, Availability.BEST)
"""The stances that give away a time's points, in their order."""

NOT = r"(?:\b(?:not|no|never|cannot|unable|(?:ca|do|does|wo|is|are|would|ai|could)n'?t)\b)"
_ERRAND = "meetings?|class|lecture|appointment|appt|dentist|doctor|plans|something|stuff|work"


def _points(digit: str, word: str) -> str:
    return rf"\b({digit}|{word}) ?(point|pt)|(\b(an?|worth|is) |[=(:] ?){digit}\b"


def _cue(stance: Availability, *patterns: str) -> tuple[Availability, re.Pattern[str]]:
    return stance, re.compile("|".join(patterns))


# The first that matches decides.
_CUES = [
    _cue(
        Availability.FREE,
        rf"{NOT} (\w+ )?(busy|booked|bad|problem|mind|conflicts?|issue|plans)",
        r"\bwhy not\b|\bnothing (on|planned|booked)\b",
    ),
    _cue(
        Availability.POOR,
        rf"{NOT} (\w+ ){{0,2}}(great|ideal|best|keen|love|like|fan|fav\w+|prefer)",
        r"\b((rather|prefer) not|least (fav|pref)\w*|less than|avoid|hate|dislike)\b",
    ),
    _cue(
        Availability.BUSY,
        rf"{NOT}|\b(busy|booked|out|away|bad|nope|nah|none|neither|impossible)\b",
        r"\b(unavailable|blocked|taken|full|conflicts?|clash\w*|tied up|nothing)\b",
        r"\b(scratch|forget|skip|occupied|off the table|on (holiday|vacation))\b",
        rf"\b(have|got|in|at) (an? |another |the )?({_ERRAND})\b|\b(i'?m|am) working",
        _points("0", "zero"),
    ),
    _cue(
        Availability.CHOOSES,
        r"\b(let'?s|(select|pick|choos|settl)\w*|chose|book|agreed?|deal)\b",
        r"\b(go(ing)? (with|for)|propose|vote|lock\w*|see you)\b|# (it is|then$)",
        r"\b(suggest|we should|i'?ll take)\b",
    ),
    _cue(
        Availability.POOR,
        r"\b(poor|meh|awkward|pinch|last resort|worst|barely|inconvenient)\b",
        r"\b(terrible|awful|horrible|sucks|hard|tough|tricky|difficult|tight)\b",
        r"\bif (i|we) (must|have to)|\bif need|" + _points("1", "one"),
    ),
    _cue(Availability.GOOD, r"\b(second|2nd) (best|choice)|" + _points("2", "two")),
    _cue(
        Availability.BEST,
        r"\b(best|ideal|perfect|fav\w*|top|love|first choice)\b",
        _points("3", "three"),
    ),
    _cue(Availability.FREE, r"\b(sounds|looks|all) (good|great)\b"),
    _cue(
        Availability.LIKES,
        r"\b(great|prefer\w*|like|better|rather|nice|awesome|amazing|excellent)\b",
    ),
    _cue(Availability.GOOD, r"\b(good|decent)\b"),
    _cue(
        Availability.FREE,
        r"\b(works?|free|fine|ok\w*|can|could|available|open|possible|suits?)\b",
        r"\b(yes|yeah?|yep|yup|ya|sure|doable|alright|same|me too|does|k)\b",
        r"^\W*(cool|done|i'?m in|count me in|i guess)\W*$",
    ),
]
_SHORTHAND = {"👍": " yes ", "👎": " no ", "✅": " yes ", "❌": " no ", "’": "'"}
_SLANG = {"y": "yes", "n": "no", "bout": "about", "abt": "about", "wbu": "what about"}
_SLANG |= {"hbu": "how about", "gud": "good", "wrks": "works", "cnat": "cant", "cnt": "cant"}
_SLANG |= dict.fromkeys(("buzy", "bussy", "bsy", "busi"), "busy")
_SLANG |= dict.fromkeys(("dosent", "doesent", "dosn't", "dosen't"), "doesnt")
# One slip in a shorter word too often makes another word.
_LONG = ("doesnt", "doesn't", "cannot", "unavailable", "available", "impossible", "perfect")


def tidy(text: str) -> str:
    """Lower case, with shorthand written out and slips in the telling words mended."""
    text = re.sub(r"(?<!\w)\+1\b", "yes", text.lower().translate(str.maketrans(_SHORTHAND)))
    return " ".join(re.sub(r"(?<=\w) n (?=\S)", " and ", _mended(text)).split())


def _mended(text: str) -> str:
    def mend(match: re.Match[str]) -> str:
        word = match[0]
        if len(word) == 1 and text.strip(" .!") != word:
            return word
        near = (long for long in _LONG if word[0] == long[0] and OSA.distance(word, long) <= 1)
        return _SLANG.get(word) or next(near, word)

    return re.sub(r"[a-z]+(?:'[a-z]+)?", mend, text)


def cue_in(clause: str) -> Availability | None:
    return next((stance for stance, cue in _CUES if cue.search(clause)), None)
