"""What the condition of an order or a stop can speak of."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Final

from dantian.errors import Illegal, Invalid
from dantian.games.unending.combat.moment import (
    ANAM,
    FOE,
    LEFT,
    STRESS,
    TAKEN,
    Answering,
    Facing,
    LastRound,
    Out,
    Result,
    Rounds,
    Tempo,
)
from dantian.games.unending.combat.orders.cast import Cast
from dantian.games.unending.combat.orders.vocabulary import WIELDS, forms
from dantian.games.unending.terms import TRACKS
from dantian.reading.condition import Compare, Condition, joined
from dantian.reading.conditions import Stock, Topics, read_tests
from dantian.reading.names import read_list
from dantian.reading.numbers import read_count
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases

PRONOUNS: Final = Phrases({"he|his|him": "<he>", "she|her": "<she>", "they|their|them": "<they>"})
"""Each stands for its owner until the whole text has shown who is meant."""
STRUCK_BY: Final = " strikes"
"""After a pronoun, it stands for the other of the two."""
_BLOOD = phrases("(draws|draw|drawn|drew|gets|lands) first? blood")
_WE = phrases("we|i|you|my|our|your")
_THE_FOE = phrases("(the|our|her|his|my|your)? (foe|enemy|opponent|adversary|other guy)")
_DEALT = phrases("(we|i) ('ve|have)? (deal|dealt|inflict|inflicted|land|landed|score|scored)")

_THE, _ON = phrases("the"), phrases("on|at")
_OF = phrases("(of|on) (the|our|her|his|their)?")
_TRACK = Phrases[str](names={track: track for track in TRACKS})
_ANAM = phrases("(anam|qi) (count|supply|stores|store)?")
_BOXES = phrases("(stress|damage|health)? (box|boxes) | stress (mark|marks|tick|ticks)")
_STRESS = phrases("damage | (mark|marks|tick|ticks|hit|hits) of stress | stress track? | track")
_IN_THIS_FIGHT = phrases("taken? (in|during)? (this|the) (fight|duel|bout|match)")
_IN_ALL = phrases(
    "(are|is)? filled? ,? (in (all|total)|altogether|(counting|including) old stress)"
)
_LEFT = phrases("left|remaining")
_FROM_DEFEAT = phrases("away? from (defeat|losing|falling|going down|being (beaten|out))|to spare")
_TAKING = ("take", "takes", "taken", "took", "taking", "suffer", "suffers", "suffered", "dealt")
_BE = phrases("is|are|'s|'re|am|'m|has|have|'ve|ever|still|already|just")
_ON_LAST = phrases("(on|at|down to|reach|reaches|hit|hits) (our|her|his|their|my|the) (last|final)")
_NOT = phrases("(do|does|did)? not | don't | doesn't | didn't | no longer")

_ROUND = phrases("round|rounds|turn|turns|exchange|exchanges|clash|clashes|r")
_DURING = phrases("in|on|during|for|at|it (is|'s)")
_FROM = phrases("from | starting (from|in|on|at|with)? | (we|the fight) (reach|reaches|hit|hits)")
_PAST = phrases(
    "(the fight|it|this) (goes|drags|lasts|runs) on? (past|beyond|longer than|more than)"
)
_ONWARD = phrases("+ | onward | onwards | (and|or) (later|after|on|up|beyond|onward|onwards)")
_THROUGH = phrases("- | to | through | thru")
_NTH = Phrases(
    {"very? first|opening|1 st": 1, "second|2 nd": 2, "third|3 rd": 3, "fourth|4 th": 4}
    | {"fifth|5 th": 5, "sixth|6 th": 6}
)

_TEMPO = Phrases(
    {
        """(have|has|hold|holds|holding|got|get|gets|keep|keeps|take|takes|win|wins|gain|gains|seize
            |seizes|grab|grabs|regain|regains|with|having|taking|gaining|winning) the?
            (tempo|initiative) back? | (go|goes|going|pick|picks|picking|move|moves|act|acts) first
        """: True,
        """(lose|loses|lost|losing|lack|lacks|without) the? (tempo|initiative)
        | (go|goes|going|pick|picks|picking) second | answering | responding""": False,
    }
)
_RESULTS = Phrases[Result](
    {
        "win|wins|won|winning": "won",
        "lose|loses|lost|losing": "lost",
        "tie|ties|tied|tying|draw|drew": "tied",
    }
)
_A_ROUND = phrases("(a|an|any|the? (last|previous)) (round|exchange|clash|turn)")
_A_TIE = phrases("a (tie|draw|tied round) | the? (last|previous) (round|exchange) was a (tie|draw)")
_IS_OUT = phrases(
    "out of the fight | (goes|go|gone) down | falls | fallen | down | beaten | defeated | yields"
)

_AGAINST = phrases(
    """against | vs .? | versus | in (response|answer|reply) to | facing | faced with | to (counter
    |block|answer|meet|parry|stop|beat) | as? (a|an|the|our) (counter|answer|response) to | (we|i)
    ('re|are|'m|am)? (face|facing|fighting|fight|see|up against) | fighting"""
)
_PICKS = phrases(
    f"""(({forms("try start go decide dare choose move")}|about|going) to)? ({WIELDS}
    |{forms("spam go lead open switch swap reach put pull break whip bust wind close")}|chose|threw)
    (for|with|to|out|up|on|in|in with|at us with|us with|at her with|her with|off with)?"""
)
_ARTICLE = phrases(
    """a | an | the | any | every | each | all | that | those | one | of | another | incoming
    | enemy | 's | either | with | to | against | vs | some | (technique|techniques|move|moves
    |attack|attacks) of | type | damn | stupid | nasty | big | signature"""
)
_PICK_NOUN = phrases(
    """(type|style)? (technique|techniques|tech|techs|move|moves|attack|attacks|art|arts|stuff|pick
    |picks) | type | types | style"""
)
_AT_US = phrases("(at|on|against) (us|her|me) | again | our way")
_COMES = phrases(
    "(comes|come) (out|in|at us|our way)? | is (used|coming|thrown) | shows up | appears"
)


@dataclass
class FightTopics(Topics):
    cast: Cast
    opening: int = 1
    """The round that "the first round" is."""
    last: Stock | None = None
    """The stock last spoken of, which "below 5" alone goes on about."""
    only_own: bool = True
    """No one else's stock has been spoken of."""

    def stock(self, words: Words) -> Stock | None:
        said = _said_before(words)
        if words.take(_ANAM, "stock"):
            self.last = Stock(ANAM, drains=True)
            return self.last
        track = words.take(_TRACK, "stock")
        if words.take(_BOXES, "stock"):
            track = track or words.attempt(_of_stress)
            kind = TAKEN
        elif words.key() != "damage" and words.take(_STRESS, "stock"):
            kind = TAKEN if any(key in _TAKING for key in said) else STRESS
        else:
            return None
        if words.take(_IN_THIS_FIGHT, "stock"):
            kind = TAKEN
        elif words.take(_IN_ALL, "stock"):
            kind = STRESS
        elif words.length(_LEFT) or "down" in said:
            kind = LEFT
        self.last = Stock(f"{track or ''} {kind}".strip(), drains=kind == LEFT)
        return self.last

    def whose(self, words: Words) -> str | None:
        owners = _said_before(words, "whose")
        if words.key() == "own" and owners:
            return words.use(1, FILLER) and ""
        first_person, after_of = bool(words.length(_WE)), words.tokens[words.at - 1].key == "of"
        # In "we fill two of his boxes", the one who is named first is not the owner.
        if owners and ((owners[0] in _WE) != first_person or (after_of and not first_person)):
            return None
        whose = FOE if words.take(_DEALT, "whose") else self.subject(words)
        self.only_own &= not whose
        return whose

    def subject(self, words: Words) -> str | None:
        """A fighter, by name or by pronoun."""
        if words.take(_THE_FOE, "whose"):
            return FOE
        if words.take(_WE, "whose"):
            return ""
        if pronoun := words.take(PRONOUNS, "whose"):
            return pronoun
        cast, name = self.cast, words.take(self.cast.people, "whose")
        if name == cast.name:
            return ""
        if (name,) == cast.foes:
            return FOE
        return name if name in (*cast.allies, *cast.foes) else None

    def test(self, words: Words) -> Condition | None:
        readers = self._rounds, self._answering, self._facing, self._of_someone, self._elided
        return next(filter(None, map(words.attempt, readers)), None)

    # Rounds

    def _rounds(self, words: Words) -> Rounds | None:
        opener = (
            words.tokens[words.at - 1].key if words.fields[: words.at][-1:] == ["condition"] else ""
        )
        past = bool(words.take(_PAST, "round")) or opener == "after"
        onward = bool(words.take(_FROM, "round")) or opener in ("until", "till", "til", "once")
        before = words.key() == "before" and words.use(1, "round")
        words.take(_DURING, FILLER)
        span = words.attempt(self._numbered) or words.attempt(self._counted)
        if span is None and past and (count := read_count(words)) and words.take(_ROUND, "round"):
            span = self.opening, self.opening + count - 1
        if span is None or not 0 < span[0] <= span[1]:
            return None
        if before:
            return Rounds(1, span[0] - 1) if span[0] > 1 else None
        if past:
            return Rounds(span[1] + 1)
        if onward and words.key() == "on":
            words.use(1, FILLER)
        return Rounds(span[0]) if words.take(_ONWARD, "round") or onward else Rounds(*span)

    def _numbered(self, words: Words) -> tuple[int, int] | None:
        if not words.take(_ROUND, "round") or (first := read_count(words)) is None:
            return None

        def last(words: Words) -> int | None:
            if words.take(_THROUGH, FILLER):
                return read_count(words)
            both = words.key() in ("and", "&") and words.use(1, FILLER)
            return first + 1 if both and read_count(words) == first + 1 else None

        return first, words.attempt(last) or first

    def _counted(self, words: Words) -> tuple[int, int] | None:
        """As in "the second round" and "the first three rounds"."""
        words.take(_THE, FILLER)
        if not (nth := words.take(_NTH, "round")):
            return None
        count = (read_count(words) if nth == 1 else None) or 1
        first = self.opening + nth - 1
        return (first, first + count - 1) if words.take(_ROUND, "round") else None

    # The foe and their pick

    def picks(self, words: Words) -> Condition | None:
        """As in "his Iron Fist or any archer technique"."""
        found: list[Answering] = []

        def pick(words: Words) -> str | None:
            words.skip(_ARTICLE)
            words.attempt(lambda words: self.subject(words) or None)
            words.skip(_ARTICLE)
            # In "Wall against Fist and Heron against Needle", the second order has begun.
            if found and words.length(self.cast.short_names):
                return None
            if name := words.take(self.cast.answerable, "pick"):
                words.take(_PICK_NOUN, FILLER)
                found.append(Answering(name))
            return name

        return joined("or", map(Answering, read_list(words, pick)))

    def _answering(self, words: Words) -> Condition | None:
        if words.take(_AGAINST, "condition"):
            # A foe may be called after a technique or a type, as an Archer is.
            is_foe = words.length(self.cast.people) > words.length(self.cast.answerable)
            return self.picks(words) if not is_foe or self._owns(words) else None
        start = words.at
        if (whose := words.attempt(self.subject)) is None:
            picks, opened = self.picks(words), words.fields[:start][-1:] == ["condition"]
            comes = words.take(_COMES, FILLER)
            return picks if picks and (comes or (opened and self.foes_only(picks))) else None
        words.skip(_BE)
        denied = words.take(_NOT, "negation")
        if whose in ("", *self.cast.allies):
            return None
        # In "when he Iron Fists us" and "on his Iron Fist", the name is all the verb there is.
        if not words.take(_PICKS, "pick") and words.fields[:start][-1:] != ["condition"]:
            return None
        if not (picks := self.picks(words)) or not self._foes_can(picks):
            return None
        words.skip(_AT_US)
        facing = Facing(whose) if whose in self.cast.foes else None
        return joined("and", (facing, picks.negated() if denied else picks))

    def _owns(self, words: Words) -> bool:
        return words.key(words.length(self.cast.people)) == "'s"

    def _foes_can(self, picks: Condition) -> bool:
        """In "she uses Bolt", a move that is the fighter's own is no pick of the foe's."""
        names = (test.pick for test in picks.tests() if isinstance(test, Answering))
        return all(name in self.cast.picks or name not in self.cast.by_name for name in names)

    def foes_only(self, picks: Condition) -> bool:
        return not any(
            isinstance(t, Answering) and t.pick in self.cast.by_name for t in picks.tests()
        )

    def foe(self, words: Words) -> str | None:
        """Anyone who is not on the fighter's side."""
        words.take(_THE, FILLER)
        name = words.take(self.cast.people, "foe")
        return None if name in (self.cast.name, *self.cast.allies) or words.key() == "'s" else name

    def _facing(self, words: Words) -> Condition | None:
        if not (words.take(_AGAINST, "condition") or words.take(_ON, "condition")):
            return None

        def foe(words: Words) -> str | None:
            # In "against Fen or Pei is down", Pei begins a test of their own.
            start, own_test = words.at, words.attempt(self._of_someone)
            words.back(start)
            return None if own_test else self.foe(words)

        return joined("or", map(Facing, read_list(words, foe)))

    def _of_someone(self, words: Words) -> Condition | None:
        """The tempo, the last round, their last box, or being out of the fight."""
        if words.take(_A_TIE, "result"):
            return LastRound("tied")
        whose = words.attempt(self.subject) or ""
        while not words.length(_TEMPO) and words.take(_BE, FILLER):
            pass
        denied = words.take(_NOT, "negation")
        test = words.attempt(lambda words: self._state(words, whose))
        return test.negated() if test and denied else test

    def _state(self, words: Words, whose: str) -> Condition | None:
        if words.take(_ON_LAST, "number"):
            track = words.take(_TRACK, "stock")
            last = Compare(f"{track or ''} {LEFT}".strip(), "at most", Fraction(1), whose=whose)
            return last if words.take(_BOXES, "stock") else None
        if words.take(_BLOOD, "number"):
            struck = {"": FOE, FOE: ""}.get(whose, whose + STRUCK_BY)
            named = whose.startswith("<") or whose == FOE or "whose" in words.fields[: words.at]
            return (
                Compare(TAKEN, "at least", Fraction(1), whose=struck)
                if named and whose not in (*self.cast.allies, *self.cast.foes)
                else None
            )
        if count := read_count(words):
            near = words.take(_BOXES, "stock") and words.take(_FROM_DEFEAT, "stock")
            return Compare(LEFT, "at most", Fraction(count), whose=whose) if near else None
        if whose in (*self.cast.allies, *self.cast.foes):
            return Out(whose) if words.take(_IS_OUT, "out") else None
        if (holds := words.take(_TEMPO, "tempo")) is not None:
            return Tempo(whose) if holds else Tempo(whose).negated()
        result = words.take(_RESULTS, "result")
        if result is None or not words.take(_A_ROUND, "result"):
            return None
        return LastRound(result, whose)

    def _elided(self, words: Words) -> Condition | None:
        """As in "Bolt above 15 anam, and Wall below 5"."""
        start, stock = words.at, self.last
        # A bare "at 5" is as likely to be of anam as of boxes, whichever came last.
        if stock is None or stock.name != ANAM or not self.only_own or words.key() in ("at", "on"):
            return None
        if words.key() == "it":
            words.use(1, "stock")
        test = read_tests(words, _Understood(stock))
        signed = "sign" in words.fields[start : words.at]
        figures = any(token.key[0].isdigit() for token in words.tokens[start : words.at])
        return test if signed and figures else None

    # Once it is known whom the pronouns mean

    def settled(self, test: Condition, whose: str) -> Condition:
        """A single test as it is kept, or a refusal if the fighter could not make it."""
        if isinstance(test, Tempo):
            return Tempo(whose)
        if isinstance(test, LastRound):
            reverse: dict[Result, Result] = {"won": "lost", "lost": "won", "tied": "tied"}
            return LastRound(reverse[test.result] if whose else test.result)
        if not isinstance(test, Compare):
            return test
        owners = {"": (self.cast.name,), FOE: self.cast.foes}.get(whose, (whose,))
        closed = [name for name in owners if name in self.cast.closed]
        if closed and not test.stock.endswith(TAKEN):
            raise Illegal(
                f"{self.cast.name} cannot see the {test.stock} of {closed[0]}, whose sheet is "
                'closed to the players. Reveal it, or test what they do see: "the foe has taken 2 '
                'boxes".'
            )
        if not test.share:
            return replace(test, whose=whose)
        if test.stock != ANAM or len(owners) != 1:
            raise Invalid(
                'Only one fighter\'s anam can be a share. Give a number, as in "2 boxes".'
            )
        exact = test.number * dict(self.cast.thresholds)[owners[0]] / 100
        whole = math.ceil(exact) if test.sign in ("at least", "below") else math.floor(exact)
        # Anam can be held past its threshold, so "at full" is no upper limit.
        sign = (
            "at least" if test.number == 100 and test.sign in ("at most", "exactly") else test.sign
        )
        return Compare(ANAM, sign, Fraction(whole), whose=whose)


@dataclass
class _Understood(Topics):
    """A stock that goes without saying."""

    implied: Stock

    def stock(self, words: Words) -> Stock:
        return self.implied

    def whose(self, words: Words) -> str | None:
        return "" if words.take(_WE, "whose") else None


def _of_stress(words: Words) -> str | None:
    """The track in "boxes of physical stress" or "boxes on the mental track"; "" if it is any."""
    if not words.take(_OF, FILLER):
        return None
    track = words.take(_TRACK, "stock")
    return track or "" if words.take(_STRESS, "stock") else None


def _said_before(words: Words, field: str = "") -> list[str]:
    """The words of the comparison that is being read, so far; or those that filled one field."""
    start = words.at
    while start and words.fields[start - 1] in (FILLER, "whose", "number", "sign", "negation"):
        start -= 1
    said = range(start, words.at)
    return [words.tokens[at].key for at in said if field in ("", words.fields[at])]
