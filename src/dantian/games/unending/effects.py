"""What a trait, charm, pill, skill or technique can do: this game's units of effect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Final, Self

from dantian import engine
from dantian.engine import Idiom, Notation, Unit, read_modifier
from dantian.errors import Invalid
from dantian.games.unending.terms import GROUP_OF, TRACKS
from dantian.numbers import Rounding, rounded

COMBAT: Final = "combat"


_SELF = "(she|he|you|they)"
_ONES = "1 s | 1 's | ones | natural (1 s|1 's|ones) | (rolled|any) (1 s|ones)"
_A_ONE = f"{_ONES} | (a|any|each) natural? (1|one)"
_SUBTRACT = """subtract|subtracts|subtracting|subtracted|remove|removes|removing|cancel|cancels
    |cancelling|(take|takes|taking) away|lose|loses|deduct|deducts
    |(count|counts) against (her|him|you)?|cost|costs|eat|eats|reduce|negate|steal|steals"""
_NOT = "no longer|no|not|never|don't|doesn't|(do|does|will) not|won't|stop|stops|cannot|can't"
_SUCCESSES = "(a|any|her|your)? (success|successes) | (for|from|to|when|by)? rolling"
_FACES = "# (s|'s)? (or (higher|more|better|above)|and (up|above)|+)?"
_TENS = """(as well as|in addition to|along with|and|not just|just (like|as)|like|or)
    (on|a|her|your)? (10|10 s|tens) do?"""
_TAKES = "take|takes|taken|incoming|suffer|suffers|receive|receives|received|dealt to (her|him|you)"


def _lowest_face(faces: Sequence[Fraction]) -> Fraction | None:
    """ "9s" and "8s, 9s and 10s" name a face and all above it; "8s and 10s" does not."""
    lowest = min(faces, default=None)
    run = {*faces, Fraction(10)} == {*map(Fraction, range(int(lowest or 0), 11))}
    return lowest if run or len(faces) == 1 else None


def _face(numbers: Sequence[Fraction]) -> Fraction | None:
    """ "Target number 6" names a face. "Target number -1" and "+2" change it."""
    return numbers[0] if numbers[0] > 3 else None


def _standing(key: str, *spellings: str, **how: Any) -> Unit:
    return Unit(key, spellings, rolls=False, **how)


def _ward(track: str, boxes: str) -> Unit:
    return _standing(
        f"negate {track}".strip(),
        f"negate N {track}boxes",
        one=f"negate N {track}box",
        least=1,
        idioms=(
            Idiom(("(negate|negates) a", boxes), amount=lambda _: 1),
            Idiom(("negate|negates", boxes)),
        ),
    )


_NO_ONES = Unit(
    "no ones",
    ("no ones", "no 1s", "ignore 1s", "ignores 1s", "ignore ones", "ignores ones"),
    idioms=(
        Idiom((_A_ONE, _NOT, _SUBTRACT), _SUCCESSES),
        Idiom((_ONES, "ignore|ignores|ignored|disregard|disregards"), _SUCCESSES),
    ),
)
_REROLL = Unit(
    "reroll",
    ("reroll 1s", "reroll ones", "rerolls 1s"),
    idioms=(
        Idiom(
            (
                "reroll|rerolls|rerolled|re (roll|rolls|rolled)|rolled again",
                f"{_ONES} | (dice|die) (that)? (show|shows|showing|come up|land on) a? (1|one)",
            ),
            f"once | one time | (a single|one) time | (get|gets) to | {_SELF} (roll|rolls)",
        ),
    ),
)
_EXPLODING = "explode|explodes|exploding"
_EXPLODE = Unit(
    "explode",
    ("Ns explode",),
    least=5,
    most=10,
    idioms=(
        Idiom(
            (f"({_EXPLODING}) (on|at) a? {_FACES} (, # s)? (,? (and|or) a? # s?)?",),
            f"dice | {_TENS}",
            _lowest_face,
        ),
        Idiom((_EXPLODING, "# (s|'s) (, # s)? (,? and # (s|'s))?"), _TENS, _lowest_face),
        Idiom((_EXPLODING, "nines (and tens)?"), _TENS, lambda _: 9),
        Idiom(("# again",), amount=_lowest_face),
    ),
)
_SUCCEED = "succeed|succeeds|succeeding|(count|counts) as a? (success|successes)"
_TARGET = "target number | target numbers | tn | difficulty | success threshold"
_INSTEAD = f"{_FACES} ,? (instead of|rather than|not) (on|the usual)? a? {_FACES}"
_CYCLE = "cycle|cycling|cycles"

UNITS: Final = (
    Unit(
        "dice", ("+N dice", "+N d", "+N d10"), "+N die", nouns="dice? (pool|pools) | dices | d 10 s"
    ),
    Unit(
        "talent",
        ("+N talent",),
        nouns="talents",
        opposites=_TARGET,
        idioms=(
            Idiom((f"({_SUCCEED}) (on|at) a? {_INSTEAD}",), "dice", lambda n: n[1] - n[0]),
            Idiom((f"({_TARGET}) (is|of|becomes) {_INSTEAD}",), "dice", lambda n: n[1] - n[0]),
            Idiom((_TARGET, "from? # (to|->|→) #"), "drops|falls|goes", lambda n: n[0] - n[1]),
        ),
    ),
    Unit(
        "target",
        ("succeeds on N+",),
        least=2,
        most=10,
        idioms=(
            Idiom((f"({_SUCCEED}) (on|at) a? {_FACES}",), "dice", min),
            Idiom((f"({_TARGET}) (is|of|becomes|:)? {_FACES}",), amount=_face),
            Idiom((f"{_FACES} (count|counts) as a? (success|successes)",), amount=min),
        ),
    ),
    Unit("successes", ("+N successes",), "+N success", in_moves="total"),
    Unit("percent", ("+N% successes", "+N% success"), least=-100),
    Unit(
        "multiplier",
        ("xN", "xN successes"),
        whole=False,
        least=0,
        most=100,
        idioms=(
            Idiom(("double|doubles|doubled", "successes"), amount=lambda _: 2),
            Idiom(("(multiplied|multiply|multiplies) by #", "successes"), amount=min),
        ),
    ),
    _NO_ONES,
    _REROLL,
    _EXPLODE,
    Unit(
        "cost",
        ("+N cost", "+N anam cost"),
        harms=True,
        idioms=(Idiom(("cost|costs", "anam"), "to (use|activate)"),),
    ),
    *(_standing(attribute, f"+N {attribute}", f"+N {attribute[:3]}") for attribute in GROUP_OF),
    _standing("drive", "+N drive", whole=False, least=-100, most=100),
    *(
        _standing(
            f"{track} boxes",
            f"+N {track} boxes",
            f"+N {track} stress boxes",
            one=f"+N {track} box",
            nouns=f"{track} stress box",
        )
        for track in TRACKS
    ),
    _standing(
        "capacity",
        *("+N capacity", "+N anam threshold", "+N anam capacity"),
        nouns="(max|maximum) anam | threshold of anam | anam (cap|limit|maximum|max)",
        idioms=(Idiom(("safely? (hold|holds|contain|contains)", "anam"), "core"),),
    ),
    _standing("capacity percent", "+N% anam threshold", "+N% capacity", least=-100),
    _standing("threshold", "+N damage threshold", nouns="dmg threshold | threshold of damage"),
    _standing("threshold percent", "+N% damage threshold", least=-100),
    _standing("hardness", "+N hardness"),
    _standing("damage", "+N damage taken", harms=True, idioms=(Idiom(("damage", _TAKES)),)),
    # A ward for one track is looked for first, since its words hold those of a ward for any.
    *(
        _ward(f"{track} ", f"{track} stress? (box|boxes) | (box|boxes) of {track} stress?")
        for track in TRACKS
    ),
    _ward("", "(box|boxes) (of stress)? | stress (box|boxes)"),
    _standing("tempo", "holds the first tempo", "hold the first tempo", "first tempo"),
    _standing("storage", "+N storage", idioms=(Idiom(("store|stores", "anam")),)),
    _standing(
        "no wonder",
        "cycle with no wonder at a N% penalty",
        least=0,
        most=100,
        idioms=(
            Idiom(
                (f"({_CYCLE}) (with no wonder|without a wonder|anywhere)", "at a? # % penalty?"),
                amount=lambda numbers: abs(numbers[0]),
            ),
        ),
    ),
    _standing(
        "from materials",
        "cycle from materials",
        idioms=(Idiom((f"({_CYCLE}) from (materials|a material)",)),),
    ),
)

ON_DICE: Final = frozenset(unit.key for unit in UNITS if unit.rolls and unit.key != "cost")
"""The units that change a roll itself."""


@dataclass(frozen=True)
class Effect(engine.Effect):
    example: ClassVar[str] = '"+2 dice on Survival"'
    units: ClassVar[tuple[Unit, ...]] = UNITS
    periods: ClassVar[tuple[str, ...]] = ("round", "fight", "week")
    doings: ClassVar[tuple[str, ...]] = (COMBAT, "cycling")
    synonyms: ClassVar[Mapping[str, str]] = {
        """attack|attacks|attacking|fight|fights|fighting|battle|battles|clash|clashes|duel|duels
        |combat (technique|techniques)""": COMBAT,
        "battle|battles|duel|duels|combat|combats|encounter": "fight",
        **{attribute[:3]: attribute for attribute in GROUP_OF},
        "turn|turns|clash|clashes": "round",
        "core|anam (pool|reserves)|anam in (her|his|their|your|the) core": "anam",
        "(stress)? (box|boxes) | (box|boxes) of stress": "stress",
        **{
            f"{t} stress? (box|boxes|track) | (box|boxes) of {t} stress?": f"{t} stress"
            for t in TRACKS
        },
    }
    generic_rolls: ClassVar[Mapping[str, str]] = {"technique|techniques|tech|techs": COMBAT}

    @property
    def _is_bonus(self) -> bool:
        return self.kind is not None and self.kind.whole and self.kind.spellings[0][0] == "+"

    def scaled(self, share: Fraction, rounding: Rounding) -> Self:
        """With a share of its bonus or penalty."""
        size = rounded(abs(int(self.amount)) * share, rounding)
        return self.changed(amount=-size if self.amount < 0 else size) if self._is_bonus else self

    def grown(self, steps: int) -> Self | None:
        """Stronger by some steps, for good or ill, or None once it is reduced to nothing."""
        if not self._is_bonus:
            return self
        if (size := abs(int(self.amount)) + steps) <= 0:
            return None
        grown = self.changed(amount=-size if self.amount < 0 else size)
        grown.check()
        return grown


@dataclass(frozen=True)
class Modifier(Notation):
    """An effect on one roll, with the name of its cause."""

    example: ClassVar[str] = "LABEL=VALUE"
    sample: ClassVar[str] = "old map +2"

    label: str
    effect: Effect

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*read_modifier(text, cls._effect, '"old map +2" or "incense +1 talent"'))

    @staticmethod
    def _effect(value: str) -> Effect:
        match Effect.read(value):
            case [one] if one.unit in ON_DICE and one == Effect(one.unit, one.amount):
                return one
        raise Invalid(
            'A modifier is like +2 (dice), "+1 talent", "+3 successes", '
            'x1.5, "no ones", "reroll 1s" or "9s explode".'
        )

    def __str__(self) -> str:
        return f"{self.label}={self.effect}"


Effects = tuple[Effect, ...]


def check_timeless(owner: str, effects: Effects) -> None:
    """A skill's or a technique's effect has no day on which its duration would start."""
    if timed := next((each for each in effects if each.lasts and not each.uses), None):
        raise Invalid(f'"{timed}" on {owner} would never run out. Give it uses, or no duration.')
