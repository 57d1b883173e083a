"""The English that the reader knows. It holds no table's vocabulary."""

import tomllib
from pathlib import Path


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(**groups: str) -> dict[str, str]:
    """Each word of each group, mapped to the group's name."""
    return {word: name for name, words in groups.items() for word in words.split()}


# SpeechAct

NO = _set("nope nah naw nop noo nooo negative nay nada zip negatory incorrect wrong nuh nein")
"""Answers by themselves, which deny a following value only through "on", "to" or "for"."""
NEGATIONS = _set(
    "no non none not nobody noone nothing neither nor never zero 0 without lack lacking missing "
    "dont doesnt didnt havent hasnt isnt arent aint cant cannot wasnt werent dnt zilch "
    "hate hates dislike dislikes"
)
YES = _set(
    "yes yeah yea yep yup ya yah yeh ye ys yess yesss yas yupp yepp y aye correct affirmative "
    "indeed bingo ditto exactly absolutely definitely likewise ding jackpot betcha"
)
HAVE = _set("have has had got ive hav know see theres")
SETTLE = _set(
    "select selected selecting pick picked picking choose chose chosen choosing click clicked "
    "clicking submit submitted submitting locking locked"
)
CORRECTIONS = _set("meant correction typo oops whoops scratch *")
SECOND_THOUGHTS = CORRECTIONS | _set("wait actually mean nvm nevermind mistake wrong lied")
WITHDRAWALS = _set("nvm nevermind scratch ignore disregard")
PERSONAL = _set("he she hes shes his her him")
PRONOUNS = PERSONAL | _set("they theyre their it its")
GREETINGS = _set("hi hello hey hiya heya howdy hellow yo greetings helo hii")
CONTRASTS = _set("but though tho however although except besides just only instead")
SUBJECTS = _set("i ive im mine my we theres there")
AUXILIARIES = _set("do does did have has are is can could would got")
YOU = _set("you u your ur yours ya")
ANY = _set("any anyone anybody anyones")
WH = _set("what whats which where wheres when who whos list tell give")

NUMBERS = {
    word: count
    for count, name in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"), 1
    )
    for word in (name, str(count))
} | {"twelve": 12, "12": 12, "single": 1, "couple": 2, "pair": 2, "few": 3, "several": 3}
SHARES = {
    **dict.fromkeys(_set("all every everyone everybody everything"), 1.0),
    **dict.fromkeys(_set("most mostly majority mainly"), 0.7),
    **dict.fromkeys(_set("half many lot lots alot plenty bunch tons loads"), 0.5),
}

# Attributes

KINDS = ("name", "school", "major", "company", "hobby", "time", "location")
"""A column is of the kind whose word its name holds."""
TOPICS = _groups(
    name="name names named called",
    school="school schools college colleges university universities unis attend attended",
    major="major majors study studied subject subjects degree degrees",
    company="company companies work works employer employers job jobs workplace workplaces",
    hobby="hobby hobbies interests activities activity pastime pastimes",
    time="time times",
    location="location locations place places",
)
CUES_BEFORE = _groups(
    name="name names named called",
    school="school schools went attend attends attended attending graduated goes go gone from",
    major="major majors majored majoring maj study studies studied studying degree",
    company="company companies work works worked working employed employer job",
    hobby="hobby hobbies like likes liked liking enjoy enjoys love loves into play plays",
)
CUES_AFTER = _groups(
    school="grad grads graduate graduates alum alums alumni student students",
    major="major majors degree degrees",
    company="employee employees worker workers",
    hobby="hobby fan fans lover lovers player players enthusiast enthusiasts",
)
SHAPES = _groups(**tomllib.loads(Path(__file__).with_name("value_words.toml").read_text()))
"""Words that show the kind of the value that they are part of."""
NAME_PARTS = _set(
    "new table first best fair great day word double hard fast little long lady good big "
    "making playing board side"
)
"""Words of the talk that belong to a name when they touch one, as in "table tennis"."""
CLOSED = {"time": ("morning", "afternoon", "evening"), "location": ("indoor", "outdoor")}
SYNONYMS = {
    "morning": _set("am ams early mornin"),
    "afternoon": _set("pm pms noon noons midday arvo aft"),
    "evening": _set("pm pms night nights nite nighttime eve eves"),
    "indoor": _set("inside insides indoorsy"),
    "outdoor": _set("outside outsides outdoorsy"),
}
PLEASANT = _set("good nice great lovely this last fine beautiful happy tomorrow yesterday")
"""Before a time of day, these make it small talk."""
COUNTING = frozenset().union(
    NUMBERS, SHARES, HAVE, SUBJECTS,
    _set("a of them those these that do does did are is only just like too also here friend"),
    _set("friends people there actually about fact in quite on list with such oh ok well em and"),
    _set("who someone somebody so me they guy girl person it prefers prefer at to named"),
    CUES_BEFORE,
)  # fmt: skip
"""The words of a bare count, like "only two of mine do"."""

# Spelling

GLUE = _set("of at and the in for de")
GENERIC = _set(
    "university college state institute school academy inc incorporated corp corporation co "
    "company companies group llc ltd holdings international industries enterprises"
)
"""Parts of names that people leave out, and that name nothing by themselves."""
SHORT_FOR = {
    "u": "university", "un": "university", "mgmt": "management", "mgt": "management",
    "management": "mgmt", "st": "saint state", "saint": "st", "mt": "mount", "ft": "fort",
    "intl": "international", "natl": "national", "ed": "education edu", "education": "edu",
    "technology": "tech", "bros": "brothers", "brothers": "bros", "mfg": "manufacturing",
    "maths": "mathematics", "cali": "california", "poli": "political", "govt": "government",
    "company": "co", "corporation": "corp", "biz": "business", "bio": "biology", "tv": "television",
    "mike": "michael", "bill": "william", "bob": "robert", "rob": "robert", "jim": "james",
    "tom": "thomas", "dave": "david", "joe": "joseph", "tony": "anthony", "nick": "nicholas",
    "liz": "elizabeth", "beth": "elizabeth", "kate": "katherine kathryn", "andy": "andrew",
    "steve": "steven stephen", "jake": "jacob", "becky": "rebecca", "sue": "susan",
    "ca": "california", "ny": "york", "nc": "carolina", "sc": "carolina", "tx": "texas",
    "fl": "florida", "pa": "pennsylvania", "va": "virginia", "wa": "washington", "ga": "georgia",
    "az": "arizona", "il": "illinois", "mn": "minnesota", "wi": "wisconsin", "tn": "tennessee",
    "n": "north northern", "s": "south southern", "e": "east eastern", "w": "west western",
}  # fmt: skip
SLANG = _groups(
    anyone="any1 ne1 anyon anybdy", someone="some1 sum1 sumone", nobody="no1 nobdy",
    everyone="every1 evry1", dont="dun dnt dnot", doesnt="dosent doesent dosnt dsnt",
    be="b", have="hv hve haz", different="diff dif diffrent", meant="ment", what="wat wut wht",
    about="bout abt", people="peeps", friends="frnds frens", friend="frnd fren", only="onli",
    works="wrks", just="jus jst", sorry="soz srry", nothing="nuthin nothin", the="teh da",
    before="b4", great="gr8", mate="m8", later="l8r", wait="w8", negative="neg",
    previous="prev", are="r",
    **{"except": "cept xcept excpt", "from": "frm", "with": "wit wth"},
)  # fmt: skip
"""Chat spellings, and the words that they stand for."""
ABBREVIATED = _set("inc corp co st tech mgmt univ uni bros jr ltd edu sci eng mt mfg dr vs")
"""A full stop after one of these need not end a sentence."""

GRAMMAR = frozenset().union(
    NO, NEGATIONS, YES, HAVE, SUBJECTS, AUXILIARIES, YOU, ANY, WH, GREETINGS, CONTRASTS, GLUE,
    _set("or a an with who that"),
)  # fmt: skip
BEFORE_VALUE = frozenset().union(
    HAVE, ANY, NEGATIONS, NUMBERS, SHARES, YES, NO, CONTRASTS,
    _set("about at in for from with or and , : / prefer prefers maybe try some also are is"),
    _set("n r"),
)  # fmt: skip
AFTER_VALUE = frozenset().union(
    CUES_AFTER, CUES_BEFORE, NEGATIONS, YES, NUMBERS,
    _set("or and but here friend friends people person guy guys ones either too on who is are"),
    _set("at in as with though for n r"),
)  # fmt: skip
"""Words that often stand just before a value in talk about friends, and just after one."""
CHAT = frozenset().union(
    Path(__file__).with_name("chat_words.txt").read_text().split(),
    GRAMMAR, SETTLE, CORRECTIONS, NUMBERS, SHARES, TOPICS, CUES_BEFORE, CUES_AFTER,
    _set("prefer prefers preferred preferring preference preferences pref prefs interested n w"),
    SLANG.values(),
    _set("together separately separate combo combination combined mhm"),
) - _set("college university")  # fmt: skip
"""Words of the talk itself. They are a value only where they spell a whole one."""
EVERYDAY = _set(Path(__file__).with_name("everyday_words.txt").read_text())
"""Words that may be part of a value, but are never a typo or an abbreviation of another."""
OFTEN_MISTYPED = (
    "friends", "friend", "have", "works", "work", "likes", "like", "prefers", "prefer", "majored",
    "major", "studied", "went", "none", "mine", "anyone", "people", "named", "hobby", "school",
    "company", "sorry", "dont", "that", "about", "what", "with", "nope", "yeah", "either", "most",
    "the", "and", "you", "any", "yes", "not", "hello", "thanks", "someone", "enjoys", "attended",
)  # fmt: skip


def kind_of(column: str) -> str | None:
    """Which of the official attributes a column is, if any."""
    return next((kind for kind in KINDS if kind in column.casefold().split()), None)
