"""Of the answers that a reply mentions, which does it give?"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Mention(NamedTuple):
    start: int
    end: int
    answer: str


_DENIED_BEFORE = re.compile(
    r"(?:\b(?:not|never|non|no|nothing|neither|nor|cannot|hardly|far from|rather than|instead of|unlike"
    r"|(?<!none )other than)|n't)"
    r"(?: (?:an?|the|be|been|really|very|actually|entirely|quite|exactly|longer|in|as|about|considered"
    r"|option|choice|equal|to|think|believe|say|seem|sound|look|appear|call|classify|label|consider"
    r"|choose|pick|it|it's|this|that|is|answer)){0,5} [\"'(]?\Z",
    re.IGNORECASE,
)
_DOUBTED_BEFORE = re.compile(
    r"(?:(?:\bnot|\bcannot|n't|\bunable to) (?:know|sure|tell|say|determine|confirm|verify)|\bunclear)"
    r" (?:whether|if|that) (?:(?!\b(?:but|so)\b)[^.,;:!?\n])*\Z",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"[\"')]? (?:(?:is|was|would be) (?:wrong|incorrect)\b|(?:is not|isn't) (?:correct|right|it\b|the )"
    r"|(?:does not|doesn't) (?:apply|fit))",
    re.IGNORECASE,
)
_DECLARATION = re.compile(
    r"\b(?P<final>final |correct |best |right )?"
    r"(?:answer|label|category|class|classification|intent|sentiment|choice|option|verdict)"
    r"(?:\"? ?[:=]| is\b:?| would be\b)|\\boxed\{|<answer>|\bI(?:'d|'ll| would| will)? (?:choose|pick|go with)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"\n|[.!?。](?=\s|\Z)")
_REASON = re.compile(r"\b(?:because|since|although|though|whereas|while)\b|, as (?!well)", re.IGNORECASE)
_ENDORSED = re.compile(r"[\"')]? is (?:correct|right|the (?:correct |right |best )?answer)\b", re.IGNORECASE)
_SUPPOSED = re.compile(r"\b(?:if|whether|unless|suppose|assume) (?:\w+ )?\(?\Z", re.IGNORECASE)
_HEADS = re.compile(r" ?[:–—]| - ")
_NOTHING_ELSE = re.compile(r"(?:[\W\d_]|\b(?:or|and|maybe|perhaps|possibly)\b)*+", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"\W*(?:/|\bor\b(?: (?:maybe|perhaps|possibly))?)\W*", re.IGNORECASE)
_OFFERED_TOO = re.compile(
    r"(?:\b(?:maybe|perhaps|possibly|alternatively,?|(?:could|might|may)(?: also)? be)|[\n.] ?or) [\"'(]?\Z",
    re.IGNORECASE,
)
_GUESS_BEFORE = re.compile(r"(?:\beither (?:\S+ ){1,3}or|\bor (?:maybe|perhaps|possibly)) \Z", re.IGNORECASE)
_GUESS_AFTER = re.compile(r",? or (?:maybe|perhaps|possibly)\b", re.IGNORECASE)
_ONLY_TWO = re.compile(
    r"(?:(?:it is|it's) )?(?:either )?\S+(?: \S+)? or"
    r" (?!(?:so|more|less|fewer|above|below|over|under|older|younger|later|earlier|higher|lower)\b)\S+(?: \S+)?",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:actually|oops|sorry|wait),? )?"
    r"(?:wait,? (?:no|actually|that(?:'s| is) (?:wrong|incorrect|not right))|no,? wait|I was wrong"
    r"|I made (?:a mistake|an error)|my mistake|on second thoughts?|scratch that)\b",
    re.IGNORECASE | re.MULTILINE,
)
_REACH = 60


def standing(reply: str, question: str) -> str:
    """What is left once the reply has taken something back. It may only be quoting the question."""
    taken_back = [found.end() for found in _RETRACTION.finditer(reply.replace("’", "'"))]
    return reply[taken_back[-1] :] if taken_back and not _RETRACTION.search(question) else reply


def is_denied(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - _REACH) : start]
    return bool(
        _DENIED_BEFORE.search(before) or _DOUBTED_BEFORE.search(before) or _DENIED_AFTER.match(text, end)
    )


def is_one_of_two(text: str, mention: Mention) -> bool:
    """As in "either X or Y", where Y need not be any item's answer."""
    before = text[max(0, mention.start - _REACH) : mention.start]
    if _GUESS_BEFORE.search(before) or _GUESS_AFTER.match(text, mention.end):
        return True
    is_open = before.endswith("either ") or _ONLY_TWO.fullmatch(text)
    return bool(is_open) and (text.startswith(" or ", mention.end) or before.endswith(" or "))


def affirmed(text: str, mentions: Iterable[Mention]) -> list[Mention]:
    """Leave out "not X", and the Y of "not X or Y"."""
    kept: list[Mention] = []
    denied_until = None
    for mention in mentions:
        carried = denied_until is not None and text[denied_until : mention.start][:_REACH] == " or "
        if carried or is_denied(text, mention.start, mention.end):
            denied_until = mention.end
        else:
            kept.append(mention)
    return kept


def are_alternatives(text: str, first_end: int, second_start: int) -> bool:
    return second_start - first_end < _REACH and bool(_ALTERNATIVE.fullmatch(text, first_end, second_start))


def are_listed(text: str, first_end: int, second_start: int) -> bool:
    return bool(_NOTHING_ELSE.fullmatch(text, first_end, second_start))


def declared(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions that follow "Answer:" or stand alone. They outrank any in the explanation."""
    starts = [mention.start for mention in mentions]
    stated: list[Mention] = []
    alone: list[Mention] = []
    start = 0
    for end in (*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)):
        inside = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        if inside:
            marker = _DECLARATION.search(text, start, inside[-1].start)
            if marker:
                reason = _REASON.search(text, marker.end(), end)
                after = [m for m in inside if marker.end() <= m.start < (reason.start() if reason else end)]
                stated = after if after and marker["final"] else stated + after
                alone = [] if after else alone
            elif _stand_alone(text, start, end, inside):
                alone += inside
        start = end
    return _with_second_thoughts(text, stated + alone, mentions)


def picked(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Among answers that exclude one another, where a weaker sign than "Answer:" will do."""
    return declared(text, mentions) or _with_second_thoughts(text, _favoured(text, mentions), mentions)


def _with_second_thoughts(text: str, firm: list[Mention], mentions: Sequence[Mention]) -> list[Mention]:
    return firm + [m for m in mentions if firm and m.start > firm[0].start and _is_offered_too(text, m)]


def _favoured(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """As in "X is correct", or an opening "X: because" that no other answer matches with its own."""
    endorsed = [
        mention
        for mention in mentions
        if _ENDORSED.match(text, mention.end)
        and not _SUPPOSED.search(text, max(0, mention.start - _REACH), mention.start)
    ]
    if endorsed:
        return endorsed
    heads = [mention for mention in mentions if _HEADS.match(text, mention.end)]
    if len(heads) != 1 or heads[0].start > 0:
        return []
    return [] if mentions[1:] and are_listed(text, heads[0].end, mentions[1].start) else heads


def _is_offered_too(text: str, mention: Mention) -> bool:
    return bool(_OFFERED_TOO.search(text, max(0, mention.start - _REACH), mention.start))


def _stand_alone(text: str, start: int, end: int, mentions: Sequence[Mention]) -> bool:
    gaps = zip((start, *(m.end for m in mentions)), (*(m.start for m in mentions), end), strict=True)
    return all(left >= right or are_listed(text, left, right) for left, right in gaps)


def distinct(mentions: Iterable[Mention]) -> list[str]:
    return list(dict.fromkeys(mention.answer for mention in mentions))
