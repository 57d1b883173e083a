"""Finds the amounts that a sentence names: "2 packs of food", "all the hats", "the rest"."""

import re
from dataclasses import dataclass

from ...english import any_of
from .words import Goods, Sentence, plain

_UNIT = (
    r"(?:pack\w*|pak\w*|pkgs?|bundles?|bottles?|cases?|units?|pieces?|things?|box(?:es)?|items?|"
    r"bags?|portions?|rations?|supply|supplies|gallons?|jugs?|sets?|logs?|stacks?|parts?|shares?|x)"
)
_FILL = (
    rf"(?:(?:of|the|my|your|those|these|that|extra|additional|more|remaining|other|available|"
    rf"less|fewer|each|drinking|whole|full|fire|{_UNIT}) )"
)
_NUMBER = r"\d{1,2}"
_BEFORE = re.compile(
    rf"(?:(?P<word>all|both|no(?! the| my| your)|none|half|most|majority|rest|remainder|"
    rf"an?|another) )?"
    rf"{_FILL}*?(?:(?P<number>{_NUMBER})(?:/\d+)? (?:(?:out )?of (?:the )?\d )?{_FILL}*)?@"
)
_AFTER = re.compile(rf"@ (?:{_UNIT} )?(?:: |is )?(?P<number>{_NUMBER})(?:/\d+)?(?!\S| points)")
_ALL_AFTER = re.compile(
    r"(?<!\d )@ (?:is |(?:would|will|can) be )?all(?= (?:yours|mine|(?:to |for )?(?:me|you)\b))"
    r"|(?:^|(?<=so )|(?<=, ))@(?= (?:is |(?:would|will|can) be )?(?:yours|mine))"
)
_DIVIDED = re.compile(
    r"(?P<named>@ (?:\w+ ){0,2}?)?(?P<one>\d)(?:/| to | )(?P<two>\d) "
    r"(?(named)|(?:split )?(?:on|for|of|with) (?:the )?@ )"
    r"(?:\w+ )?(?:in )?(?P<whose>my|your) (?:favou?r|way)"
)
_NTH = re.compile(rf"(?:an?|the|that) (?P<nth>second|third|last|final|other) (?:{_UNIT} of )?@")
_APIECE = re.compile(r"(?P<number>\d) (?:each|apiece)(?! of| for| to)")
_ODD_ONE = re.compile(r"(?:the )?(?:extra|odd|spare) @")
_THEM = re.compile(
    r"(?:(?<=(?:take|have|keep) )|(?<=welcome to )|(?<=give you ))(?:them|those)(?! all| \d| @)"
    r"|(?:(?<=you can (?:have|keep) )|(?<=welcome to )|(?<=consider ))(?:it|them)(?! all)"
    r"|(?:they|those|it)(?= is (?:all )?yours)|(?<=give )(?:it|them)(?= up)|(?<=you keep )it"
    r"|(?:(?<=(?:take|have|keep) )|(?<=give you ))(?:it all|all of it)"
    r"|(?:(?<=leave )|(?<=give ))(?:it|them)(?= to you| for you)"
)
_DEALT = re.compile(r"\b(i|you) (?:get|take) @ (?:(?:,|and) )*(?!\1)(?:i|you) (?:get|take) @")
"""In "you get wood, I get water", an item with no number is all of it."""
_IN_TRADE = re.compile(
    r"(?:(?<=forgo )|(?<=concede )|(?<=trade )|(?<=part with )|(?<=leave you )|(?<=give you )"
    r"|(?<=you take )|(?<=you get )|(?<=you have )|(?<=if you want )|(?<=if i get )|(?<=if i keep )"
    r"|(?<=^take )|(?<=^keep ))(?:all of )?(?:it|that|them|those)"
    r"(?! or leave| \d| @| all| for an?\b| for 1"
    r"| (?:first |last )?(?:offer|deal|split|right|wrong))"
)
"""A pronoun that stands for a whole item, provided that something is asked in return."""
_ASKED_FOR = re.compile(r"(?:(?<=let me (?:have|keep|take) )|(?<=give me ))(?:it|them)(?! all)")
PRICED = any_of("value|worth|worthless|points|a pop", r"\d per @", r"\d each (?:for|to) me")
"""In a sentence with one of these, a number after an item is its price."""
_EACH = re.compile(
    rf"(?P<number>{_NUMBER}) (?:{_UNIT} )?(?:of (?:each|everything|every|all)|each of)\b"
    rf"(?! (?:of )?(?:the )?@)"
)
_REST = re.compile(
    r"everything(?: else)?(?! else| been| was| going| ok| will| that| is (?!yours|mine|for|all))|"
    r"all (?:the )?(?:else|others|other (?:stuff|items|things|supplies))|"
    r"(?:the )?(?:other|remaining) (?:stuff|items|things|supplies)|it all|all of it$|"
    r"(?:the )?(?:rest|remainder|others)\b(?! (?:of )?(?:the )?@| of (?:my|your|the (?!item|s)))|"
    r"what(?:evers?)? (?:(?:is )?left|remains)|the (?:leftovers?|balance)"
)
_STAYS = re.compile(r"(?:\w+ ){0,2}(?:same|unchanged|stays?|stands|remains?|as|like|fine|good)\b")
_HALVED = re.compile(
    r"(?:split|share|even split of|(?:halves|halfsies|50/50) on) (?:the |all the )?@(?! (?::|\d))"
    r"|@ (?:is )?(?:split(?! \d)|50/50)"
)
HALVES = any_of(r"(?:everything|all|it) (?:\w+ )?(?:down the middle|evenly|equally|50/50|in half)")
_BEFORE_ALL = re.compile(
    r"(?:^|\b(?:get|take|have|keep|need|want|like|give|leave|me|you|and|up) |, )$"
)
_NOTHING = re.compile(
    r"(?<=get )nothing|(?<=take )nothing|"
    r"(?<!do )(?<!worth )(?<!mean )(?<!is )nothing(?= for (?:me|you))|nothing else"
)
_BARE = re.compile(
    rf"(?:(?P<all>all)(?: {_NUMBER})?(?: of (?:them|it))?|them all|(?P<number>{_NUMBER})|"
    rf"(?P<none>none))(?: (?:extra|more|less|fewer|of them|of it|of those|of the \d|{_UNIT}))*"
    r"(?= (?:and|for|to|,|\?|if|but|then|so|i|me|you|on|ok|at|as|since|because|"
    r"instead|rather|though|please)(?!\S)|$)"
)
_BEFORE_BARE = re.compile(
    r"(?:^|\b(?:get|take|have|keep|need|want|like|give|me|you|with|spare|and|least|just|only|up|"
    r"do|welcome to|about|other|use|offer|for|in|add|make it|(?:have|get|take|spare) a|"
    r"(?:increase|raise|bump|up)(?: \S+){0,3} (?:to|by)|(?:under|below|than)|,) )$"
)


@dataclass(frozen=True, slots=True)
class Amount:
    """So many of an item, named by the words from `start` up to `end` of a sentence."""

    start: int
    end: int
    item: int | None
    """None stands for whatever the utterance does not share out otherwise: with a `count` of 1
    for all of that, and of 0 for none of it."""
    count: int
    sure: float
    """How likely it is that these words mean this count."""
    paired: bool = False
    """It is written like "food 2/1", where the speaker's own share comes first."""
    step: int = 0
    """1 if it may be on top of an earlier share, as in "one more", and -1 in "one fewer"."""


def amounts(goods: Goods, sentence: Sentence, topic: int | None, halves: bool) -> list[Amount]:
    """The amounts in order.

    `topic` is the item last spoken of, which "I need 2" refers to. `halves` says that everything is
    being cut in two, which makes "the extra log" the larger part.
    """
    text, counts = plain(sentence), goods.stock.counts
    found: list[Amount] = []
    taken: set[int] = set()

    def add(
        match: re.Match[str], item: int | None, count: int, sure: float, paired: bool = False
    ) -> None:
        start, end = _place(match)
        if item is None or count <= counts[item]:
            found.append(Amount(start, end, item, count, sure, paired, _step(sentence, start, end)))
        taken.update(range(start, end))

    def free(pattern: re.Pattern[str]) -> list[re.Match[str]]:
        matches = any_of(pattern.pattern).finditer(text)
        return [match for match in matches if taken.isdisjoint(range(*_place(match)))]

    for match in free(_DIVIDED):
        larger, smaller = sorted(map(int, match.group("one", "two")), reverse=True)
        own = larger if match["whose"] == "my" else smaller
        add(match, _last_list(sentence[: _place(match)[1]])[-1], own, 0.95, paired=True)
    for match in free(_ODD_ONE) if halves else ():
        item = sentence[_place(match)[1] - 1].item
        assert item is not None
        add(match, item, counts[item] // 2 + 1, 0.9)
    for match in free(_NTH):
        second = match["nth"] == "second"
        word = sentence[_place(match)[1] - 1]
        assert word.item is not None
        if match["nth"] != "other" or (goods.countable(word.item) and not word.plural):
            add(match, word.item, 1 + second, 0.9 if second else 0.55)
    if PRICED.search(text) and not re.search(r"\b(?:get|take|keep|give|offer|split)\b", text):
        taken.update(at for match in free(_AFTER) for at in range(*_place(match)))
    # "food 2 water 1" puts its numbers last, and "2 food 1 water" first.
    trailing = free(_AFTER)
    leading = [match for match in free(_BEFORE) if match["number"]]
    claimed = {_place(match)[1] - 1 for match in leading} | {_place(match)[0] for match in leading}
    for match in trailing:
        start, end = _place(match)
        if len(trailing) > len(leading) or (
            "/" in match[0] and claimed.isdisjoint((start, end - 1))
        ):
            add(match, sentence[start].item, int(match["number"]), 1.0, paired="/" in match[0])
    for match in free(_EACH):
        for each in range(len(counts)):
            add(match, each, int(match["number"]), 0.9)
    for match in free(_ALL_AFTER):
        item = sentence[_place(match)[0]].item
        assert item is not None
        add(match, item, counts[item], 0.9)
    for match in free(_HALVED):
        item = next(word.item for word in sentence[slice(*_place(match))] if word.item is not None)
        if counts[item] % 2 == 0:
            add(match, item, counts[item] // 2, 0.9, paired=True)
    for match in free(_BEFORE):
        start, end = _place(match)
        word = sentence[end - 1]
        assert word.item is not None
        last = found[-1] if found and found[-1].item is not None else None
        listed = last and plain(sentence[last.end : start]) in ("and", ",", ", and")
        count, sure = _count(goods, match, word.item, word.plural, last if listed else None)
        if listed and 0.5 < sure < 0.8 and "each" in text:
            sure = 0.9  # "One each of water and food"
        if not sure and _DEALT.search(text) and text[: match.start()].endswith(("get ", "take ")):
            sure = 0.75 if match[0] == "@" else sure
        add(match, word.item, count, sure)
    for match in free(_APIECE):
        if PRICED.search(text) and not text[: match.start()].endswith(("take ", "get ")):
            continue
        item = next(iter(_last_list(sentence[: _place(match)[0]])[-1:]), topic)
        if item is not None and 2 * int(match["number"]) == counts[item]:
            add(match, item, counts[item] // 2, 0.75, paired=True)
    bargains = found or _REST.search(text) or text.startswith(("take", "keep"))
    asked_for = () if goods.ranks else free(_ASKED_FOR)
    for match in (*free(_THEM), *asked_for, *(free(_IN_TRADE) if bargains else ())):
        if _place(match)[0] in taken:
            continue
        listed_items = _last_list(sentence[: _place(match)[0]])
        for item in listed_items or ([] if topic is None else [topic]):
            add(match, item, counts[item], 0.9)
    for match in free(_REST):
        if _STAYS.match(text[match.end() + 1 :]):
            continue
        if match[0] != "everything" or _BEFORE_ALL.search(text[: match.start()]):
            add(match, None, 1, 0.9)
    for match in free(_NOTHING):
        add(match, None, 0, 0.9)
    for match in free(_BARE):
        before = [word.item for word in sentence[: _place(match)[0]] if word.item is not None]
        later = [word.item for word in sentence if word.item is not None]
        item = before[-1] if before else later[0] if re.search("on (the )?@", text) else topic
        across = not later and re.search("(?:on|of|for) (?:everything|each)", text)
        about = range(len(counts)) if across else () if item is None else (item,)
        for item in about if _BEFORE_BARE.search(text[: match.start()]) else ():
            count = counts[item] if match["number"] is None else int(match["number"])
            add(match, item, 0 if match["none"] else count, 0.75)
    return sorted(found, key=lambda amount: amount.start)


def _last_list(words: Sentence) -> list[int]:
    """The last items that were named together, as in "the books and hats"."""
    lists = list(re.finditer(r"@(?: (?:(?:and|or|,|the) )+@)*", plain(words)))
    named = words[slice(*_place(lists[-1]))] if lists else ()
    return [word.item for word in named if word.item is not None]


def _place(match: re.Match[str]) -> tuple[int, int]:
    start = match.string.count(" ", 0, match.start())
    return start, start + match[0].count(" ") + 1


def _step(sentence: Sentence, start: int, end: int) -> int:
    words, after = plain(sentence[start:end]), plain(sentence[end : end + 3])
    before = plain(sentence[max(start - 3, 0) : start])
    if re.search(r"\b(?:less|fewer)\b", words) or re.match(r"(?:less|fewer)\b(?! than)", after):
        return -1
    # Campers call every package an extra one, so "1 extra" adds only where it stands alone.
    if re.match("1 (?:extra|additional)", words) and sum(w.item is not None for w in sentence) == 1:
        return 1
    return int(
        bool(
            re.search(
                r"\b(?:more|another|third|last|final)\b|^the other @|^an (?:extra|additional)",
                words,
            )
        )
        or bool(re.search(r"\b(?:move|by)$", before))
        or bool(
            re.match(
                r"(?:for me )?(?:more(?! than)|too|as well|also|back|on top|in addition)\b", after
            )
        )
        or bool(
            re.search(r"(?:(?:throw|toss)(?:ing)?(?: me)?(?: in)?|add|also \w+)(?: just)?$", before)
        )
    )


def _count(
    goods: Goods, match: re.Match[str], item: int, plural: bool, listed_after: Amount | None
) -> tuple[int, float]:
    """The count that a phrase gives its item, and how surely. "Some water" gives none."""
    total, word, words = goods.stock.counts[item], match["word"], match[0].split()
    if match["number"]:
        # "1 more food" is mostly on top of some share that these words do not give.
        return int(match["number"]), 0.45 if {"more", "less", "fewer"} & set(words) else 1.0
    if word in ("all", "both"):
        return total, 1.0
    if word in ("no", "none"):
        return 0, 0.9
    if word in ("a", "an", "another"):
        return 1, 0.95 if goods.countable(item) else 0.4 if word == "another" else 0.75
    if word == "half":
        return total // 2, 0.0 if total % 2 else 0.9
    if word == "majority" or (word == "most" and "of" in words):
        return total // 2 + 1, 0.7
    if word in ("rest", "remainder") or "remaining" in words or "other" in words:
        return total, 0.0
    if goods.countable(item):
        return (total, 0.95 if "the" in words else 0.85) if plural or total == 1 else (1, 0.7)
    if listed_after and listed_after.item is not None and listed_after.sure > 0.5:
        everything = listed_after.count == goods.stock.counts[listed_after.item]
        if everything or "the" not in words:
            return (total, 0.75) if everything else (listed_after.count, 0.55)
    return total, 0.65 if words[0] in ("the", "your") and len(
        words
    ) == 2 else 0.3 if "the" in words else 0.0
