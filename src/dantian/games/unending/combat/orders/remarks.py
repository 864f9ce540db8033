"""Reasons and chatter among orders. They are passed over, and the read-back lists them.

A remark has to show itself: by a word such as "because", by telling how things are, or by being a
whole sentence with nothing of the fight in it. One that holds anything that could belong to an
order is no remark, and so is left unread.
"""

import re
from typing import Final, NamedTuple

from dantian.games.unending.combat.orders import vocabulary as known
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.orders.filler import FILLER_WORDS
from dantian.games.unending.combat.orders.vocabulary import Mark
from dantian.names import nearest
from dantian.reading.names import GRAMMAR
from dantian.reading.words import Words, phrases

REMARK: Final = "remark"

_STOPS = ("", ".", "!", ";", "…")
_ENDS = (*_STOPS, ")", "-")
_REASONS = phrases(
    """because | since | cause | cuz | coz | bc | b / c | as (it|he|she|we|they|that|this) | so that
    | given that | seeing as | so as | lest | for (it|he|she|we) (is|are|has|have) | in order to
    | so (we|he|she|they|it) (can|can't|don't|doesn't|won't|have|has|get|keep|save|never|stay|last)
    | which (is|beats|counters|costs|has|gives|saves) | no (point|sense|shame|reason|use)
    | (it 's|its|it is) not worth"""
)
_PURPOSES = phrases(
    """just? to | for (safety|efficiency|value|the type? advantage|(max|maximum|big|extra) damage
    |the (extra|bonus) dice) | and (let|make) (him|them|the (foe|enemy)) (burn|waste|spend|tire
    |exhaust|wear)"""
)
_NO_PURPOSE = phrases(
    """the | a | an | our | her | his | him | us | it | be | open | start | begin | finish | end
    | close | seal | cap | wrap | kill | deliver | land | use | counter | block | answer | meet
    | parry"""
)
"""After "to", these say when or against what, and not why."""
_SUBJECTS = phrases(
    """it | this | that | he | she | we | they | there | i | you | anam | (his|her|our|their) anam
    | this (guy|fight|duel|one) | nobody | no one | pride | honor | honour | face"""
)
_STATEMENT = phrases(
    """'s | is | are | 're | was | isn't | aren't | has | have | 've | costs | beats | counters
    | hits | deals | rolls | does | loses | eats | burns | likes | loves | favors | favours | relies
    | tends | seems | looks | can't | cannot | can | always | only | usually | never | doesn't
    | don't | won't | will | 'll | opens | uses | know | knows | got | need | needs | sucks | wins
    | hurts | drains | pierces | ignores | shreds
    | (goes|cuts|punches|tears|gets) (straight|right|clean)? through"""
)
_AIMS = phrases(
    """(conserve|save|husband|ration|hoard) (our|your|her|his)? (anam|qi|energy) | (turtle|hunker)
    (up|down)? | (play|stay|be|fight|go) it? (safe|defensive|defensively|aggressive|careful)
    | go all (out|in) | stall | outlast (him|her|them)"""
)
_PLAN = re.compile(r"((?i:(?:battle )?plan) (?![A-Z]:)([^:;.]{1,60})):")
_FACT = phrases(
    """costs | beats | counters | hits | deals | rolls | loses | eats | burns | drains
    | (is|'s) (way|far|just)? (too (weak|slow|dear)|too? (expensive|pricey|costly))"""
)
_TIMING = phrases(
    """if | when | whenever | unless | until | till | til | while | once | after | before | except
    | then | otherwise | else | instead | as soon as | as long as | twice | provided | alternate
    | alternating | rotate | sparingly | sometimes | occasionally | later | eventually | last resort
    | emergency | emergencies | scratch that | just kidding | reverse | opposite | vice versa
    | same"""
)
_DEEDS = phrases(
    """but | should | must | use | using | take | pop | swallow | switch | spam | open | flee
    | fleeing | retreat | run | escape | going to | gonna | repeat | cycle | heal | protect"""
)
_HEDGES = phrases(
    """early | late | soon | often | seldom | maybe | perhaps | pinch | worst | desperate | needed
    | necessary | need be | hurt | wounded | low | losing | winning | behind | ahead | trouble
    | danger | cornered | long as | far as | case | half | less | more | again | last | next"""
)
"""Words that say when or how often, though no condition can be made of them."""
_STOCKS = phrases("anam | box | boxes | stress | tempo | round | rounds")


_CHOOSING = phrases(
    """technique | techniques | tech | move | moves | attack | attacks | successes | strongest
    | cheapest | biggest | hardest | whichever | whatever"""
)
_SUMS = {"dice", "die", "per", "cost", "costs", "successes", "efficient", "advantage", "average"}
_QUALIFYING = (
    *("in", "on", "at", "as", "for", "with", "by", "near", "toward", "towards", "from", "during"),
    *("only", "not", "or", "and", "assuming", "given", "depending", "against", "barring", "even"),
)
_AGAINST = phrases("against | vs | versus")
_LIMITS = phrases("where | only | not | no | never | don't | without | #")
_GOING_ON = ("and", "but", "so")
_LIMITING = (Mark.NEVER, Mark.SAVE, Mark.WAIT, Mark.ONLY, Mark.FINISH)
_SHORTEST_PHRASE, _SHORTEST_ASIDE, _LONGEST_LABEL = 2, 3, 3


class Remark(NamedTuple):
    length: int
    about: tuple[str, ...] = ()
    """The fighter's things that it names, which "it" may then mean."""
    doubtful: bool = False
    """It could be an order in words that are not known, unless those things have orders too."""


def find_remark(words: Words, cast: Cast, after_deed: bool, *, asides: bool) -> Remark | None:
    """The remark that comes next, if one does. An aside shows itself only by where it stands."""
    before = words.tokens[words.at - 1].key if words.at else ""
    if marker := words.length(_REASONS):
        return _remark(words, cast, _extent(words, cast, marker))
    if after_deed and (marker := words.length(_PURPOSES)):
        return _purpose(words, cast, marker)
    opens = before in (*_ENDS, "(", "?") or (before == "," and after_deed)
    if opens and (statement := _statement(words, cast, after_deed)):
        return statement
    if not asides:
        return None
    trails = after_deed and before in (",", "-", "(")
    return (_aside(words, cast, before) if trails else None) or _apart(
        words, cast, before, after_deed
    )


def _apart(words: Words, cast: Cast, before: str, after_deed: bool) -> Remark | None:
    """An idle phrase between commas, or on either side of "so".

    One that leads straight into an order is no remark: "things go south, yield" is a condition.
    """
    result = words.key() == "so" and after_deed
    length = _extent(words, cast, 1 if result else 0)
    end, following = words.key(length), words.key(length + 1)
    if result or (before == "," and after_deed):
        goes_on = following in _GOING_ON or words.length(_TIMING, length + 1)
        apart = end in _ENDS or (end == "," and goes_on)
    elif before == "," and end == "," and _after_condition(words):
        apart = True
    else:
        apart = before in (*_ENDS, ",") and (end == "so" or (end, following) == (",", "so"))
    if not apart or length < _SHORTEST_PHRASE or words.key() in _QUALIFYING:
        return None
    hedged = any(_may_qualify(words, ahead) for ahead in range(length))
    return Remark(length) if not hedged and _is_idle(words, cast, length) else None


def _after_condition(words: Words) -> bool:
    """Whether the phrase before the last comma was a condition."""
    start = words.at - 1
    while start and words.tokens[start - 1].key not in (*_ENDS, ","):
        start -= 1
    return "condition" in words.fields[start : words.at]


def _may_qualify(words: Words, ahead: int) -> bool:
    """Whether a word could deny or limit an order, or be the name of a move that is not known."""
    key, at = words.key(ahead), words.at + ahead
    inside = at and words.tokens[at - 1].key not in _ENDS
    strange = key.endswith("ly") or (inside and words.source(at, at + 1).istitle())
    limits = words.length(_HEDGES, ahead) or _mark(words, ahead) in _LIMITING
    return bool(limits or (strange and key not in FILLER_WORDS))


def _aside(words: Words, cast: Cast, before: str) -> Remark | None:
    """As in "Heron, sure as sunrise" and "Heron (7 dice for each anam)"."""
    length = _extent(words, cast, 0)
    while length and words.key(length - 1) == "vs" and words.key(length) == ".":
        length = _extent(words, cast, length + 1)
    keys = [words.key(ahead) for ahead in range(length)]
    if before == "(" and words.key(length) == ")" and not _SUMS.isdisjoint(keys):
        limits = any(key in ("only", "box", "boxes", "above", "below", "under") for key in keys)
        return None if limits or _mark(words, 0) else _remark(words, cast, length, doubtful=False)
    if length < _SHORTEST_ASIDE or keys[0] in _QUALIFYING or words.key(length) not in _ENDS:
        return None
    return Remark(length) if _is_idle(words, cast, length) else None


def _remark(words: Words, cast: Cast, length: int, *, doubtful: bool = False) -> Remark | None:
    keys = [words.key(ahead) for ahead in range(length)]
    found = (cast.short_names.find(keys, at) for at in range(length))
    about = tuple(dict.fromkeys(name for _, name in filter(None, found)))
    return Remark(length, about, doubtful) if length else None


def _purpose(words: Words, cast: Cast, marker: int) -> Remark | None:
    """As in "to test his guard"."""
    if words.key(marker - 1) == "to":
        if not words.key(marker).isalpha() or words.length(_NO_PURPOSE, marker):
            return None
        if (
            words.length(known.MARKS)
            or _names(words, cast, marker)
            or _is_slip(words, cast, marker)
        ):
            return None
        marker += 1
    length = _extent(words, cast, marker)
    named = any(_names(words, cast, ahead) for ahead in range(length))
    return Remark(length) if length and not named and not _has_figures(words, length) else None


def _statement(words: Words, cast: Cast, after_deed: bool) -> Remark | None:
    """As in "it's only a spar, so ..." and "Bolt costs too much"."""
    owner = 1 if words.key() in ("the", "his", "her", "our", "their") else 0
    named = max(
        words.length(each, owner) for each in (cast.short_names, cast.answerable, cast.people)
    )
    subject = max(named and owner + named, words.length(_SUBJECTS))
    if not subject or not words.length(_STATEMENT, subject):
        return None
    length = _extent(words, cast, subject)
    concludes = "so" in (words.key(length), words.key(length + 1))
    if not (concludes or words.key(length) in _ENDS or (words.key(length) == "," and after_deed)):
        return None
    harmless = concludes or words.length(_FACT, subject)
    if not harmless and any(words.length(known.PILLS, ahead) for ahead in range(length)):
        return None
    return _remark(words, cast, length, doubtful=not harmless)


def chatter_length(words: Words, cast: Cast) -> int:
    """The length of the sentence that comes next, if it has nothing of the fight in it."""
    length = 0
    while words.key(length) not in (*_STOPS, "?"):
        length += 1
    # "Feeling desperate?" is a condition, and "Why hold back?" is not.
    if words.key(length) == "?" and words.key() not in ("why", "what", "who", "how"):
        return 0
    spoken = sum(words.key(ahead).isalpha() for ahead in range(length))
    return length if spoken > 1 and _is_idle(words, cast, length) else 0


def headline_length(words: Words, cast: Cast) -> int:
    """As in "Play it safe. Wall every round", where the next sentence says how."""
    length = 0 if words.at else words.length(_AIMS)
    if not length or words.key(length) not in (*_STOPS, ":"):
        return 0
    end = length + 1
    while words.key(end) not in _STOPS:
        end += 1
    timed = any(words.length(_TIMING, ahead) for ahead in range(end)) or _has_figures(words, end)
    return length + 1 if not timed and _names_a_move(words.source(length, end), cast) else 0


def _names_a_move(text: str, cast: Cast) -> bool:
    words = Words(text)
    named = (words.peek(cast.short_names, ahead) for ahead in range(len(words.tokens)))
    return any(name and cast.by_name[name].verb == "use" for name in named)


def plan_name(line: str, cast: Cast) -> str:
    """The "Plan Slow Tide" of a line that goes on to name moves.

    "Plan B" is a fallback, and "Plan Panic: yield" may be a condition.
    """
    if not (found := _PLAN.match(line)) or not _names_a_move(line[found.end(1) :], cast):
        return ""
    titled = all(word in GRAMMAR or not word.islower() for word in found[2].split())
    qualifies = found[2].split()[0].lower() in _QUALIFYING if found[2].strip() else True
    words = Words(found[2])
    timed = any(any(words.search(each)) for each in (_TIMING, _STOCKS, _AGAINST))
    return found[1] if titled and not (qualifies or timed) else ""


def may_limit(text: str) -> bool:
    """Whether words could say when, how often or against what, or could deny."""
    words = Words(text)
    return any(any(words.search(each)) for each in (_TIMING, _HEDGES, _STOCKS, _AGAINST, _LIMITS))


def label_length(words: Words, cast: Cast) -> int:
    length = next((n for n in range(1, _LONGEST_LABEL + 1) if words.key(n) == ":"), 0)
    return length if _is_idle(words, cast, length) else 0


def _is_idle(words: Words, cast: Cast, length: int) -> bool:
    """Whether the next words have nothing of the fight in them."""
    risky = (_TIMING, _DEEDS, _STOCKS, _CHOOSING, known.PILLS, known.STYLES)
    for ahead in range(length):
        if any(words.length(each, ahead) for each in risky) or _names(words, cast, ahead):
            return False
        if _mark(words, ahead) in _ORDERING or _is_slip(words, cast, ahead):
            return False
    return not _has_figures(words, length)


_ORDERING = (Mark.YIELD, Mark.TARGET, Mark.OPEN, Mark.FIRST, Mark.SWITCH, Mark.LATER, Mark.AFFORD)


def _extent(words: Words, cast: Cast, length: int) -> int:
    """The words up to the end of the clause, or 0 if they may be part of an order."""
    while (key := words.key(length)) not in (*_ENDS, ",", "?", ":", "->", "so"):
        if key == "and" and _order_follows(words, cast, length + 1):
            break
        if _orders(words, length):
            return 0
        length += 1
    return length


def _order_follows(words: Words, cast: Cast, ahead: int) -> bool:
    while words.key(ahead) not in (*_ENDS, ","):
        if _orders(words, ahead) or words.length(cast.short_names, ahead):
            return True
        ahead += 1
    return False


def _orders(words: Words, ahead: int) -> bool:
    worded = any(words.length(each, ahead) for each in (_TIMING, _DEEDS, known.STYLES))
    return worded or _mark(words, ahead) in (Mark.YIELD, Mark.TARGET)


def _mark(words: Words, ahead: int) -> Mark | None:
    found = known.MARKS.find([words.key(ahead + n) for n in range(8)], 0)
    return found[1] if found else None


def _names(words: Words, cast: Cast, ahead: int) -> bool:
    return any(
        words.length(n, ahead) for n in (cast.whole_names, cast.short_names, cast.answerable)
    )


def _is_slip(words: Words, cast: Cast, ahead: int) -> bool:
    key = words.key(ahead)
    own = [word for name in cast.by_name for word in name.split() if len(word) > 3]
    strange = key not in FILLER_WORDS and key not in known.MARKS
    return len(key) > 3 and strange and nearest(key, [*own, "yield"], 0.75) is not None


def _has_figures(words: Words, length: int) -> bool:
    return any(words.key(ahead)[-1:].isdigit() for ahead in range(length))
