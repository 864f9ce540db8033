"""The everyday words that effects are written in, and what each is to a rule."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from fractions import Fraction
from typing import Any, Final, NamedTuple

from dantian.engine.effects.rule import Rule, for_each_game
from dantian.engine.effects.units import IGNORE, Idiom, Unit
from dantian.reading.words import Phrases, phrases


class Part(Enum):
    """What a phrase is to a rule."""

    AMOUNT = auto()
    WORTH = auto()
    """A unit with its amount, such as "9s explode"."""
    NOUN = auto()
    WAY = auto()
    ROLL = auto()
    ANY_ROLL = auto()
    """A word such as "checks"."""
    ONE_ROLL = auto()
    ALL = auto()
    OTHER = auto()
    CONDITION = auto()
    USES = auto()
    LASTS = auto()
    EXCEPT = auto()
    STEP = auto()
    """The amount that follows replaces the one before, as after "rising to"."""
    DOUBLE = auto()
    JOINT = auto()
    PREPOSITION = auto()
    WHEN = auto()
    SELF = auto()
    THIS = auto()
    """It speaks of the rule before."""
    FILLER = auto()


class Way(NamedTuple):
    """Whether an amount is added or taken away."""

    sign: int
    firm: bool = True
    """False for a verb such as "gains", which "fewer" overrules."""
    as_boon: bool = False
    """The sign says good or bad, as "penalty" does, and not more or less."""


class Noun(NamedTuple):
    unit: Unit
    sign: int = 1
    single: bool = False
    """After "a", it stands for one."""


_EVERYDAY: Final[dict[tuple[Part, Any], str]] = {
    (Part.WAY, Way(1, firm=False)): (
        """gain|gains|gaining|get|gets|getting|receive|receives|receiving|add|adds|adding|added
        |grant|grants|granting|granted|give|gives|giving|enjoy|enjoys|earn|earns|provide
        |provides|confers|benefit from|benefits from|bestows|lends
        |(blessed|gifted|rewarded) with|nets|net|afford|affords|picks up"""
    ),
    (Part.WAY, Way(-1, firm=False, as_boon=True)): (
        "suffer|suffers|suffering|imposes|incurs|incur"
    ),
    (Part.WAY, Way(1)): (
        """extra|additional|more|further|higher|greater|larger|bigger|plus|automatic|free
        |guaranteed|increase|increases|increased|increasing|raise|raises|raised|raising|rise
        |rises|grow|grows|boost|boosts|boosted|expand|expands|expanded|(go|goes|'re|is|are) up
        |(bump|bumps|bumped) up?|up by|ups|enhanced|enhances|enriched|swell|swells|heightened
        |bolstered|augmented|extended"""
    ),
    (Part.WAY, Way(-1)): (
        """fewer|less|lower|lowers|lowered|lowering|smaller|minus|lose|loses|losing|reduce|reduces
        |reduced|reducing|reduction|subtract|subtracts|subtracted|remove|removes|removed
        |decrease|decreases|decreased|drop|drops|shrink|shrinks|(go|goes|'re|is|are) down
        |down by|dock|docks|docking|(knock|knocks|shave|shaves)|(take|takes) away|deduct
        |forfeit|forfeits|cheaper|short|diminished|diminishes|lessened|loss|cut|cuts|docked"""
    ),
    (Part.WAY, Way(1, as_boon=True)): ("bonus|better|improve|improves|improved|buff"),
    (Part.WAY, Way(-1, as_boon=True)): ("penalty|malus|worse|penalised|penalized|debuff"),
    (Part.ANY_ROLL, None): (
        """roll|rolls|rolled|rolling|check|checks|test|tests|skill|skills|attempt|attempts|action
        |actions|situations|interactions|encounters|tasks|based|related|governed
        |(falls|fall)? under|(keyed|linked|tied) to?|family|type|types|aspect|aspects|aspected
        |element|elemental"""
    ),
    (Part.ONE_ROLL, None): (
        "(a single|one|any one|any single|a) (roll|check) (of (her|his|their|your) choice)?"
    ),
    (Part.ALL, None): ("all|every|everything|any|each|whatever|global|anything|across the board"),
    (Part.OTHER, None): ("(all|any|every)? other|(everything|anything) else"),
    (Part.EXCEPT, None): (
        """except for?|excepting|but? not|other than|excluding|save for?|apart from|aside from
        |besides|excl .?|with the exception of
        |(does not|doesn't|do not|don't|never) (apply|applies|work|works|count)|n/a
        |(has|gives|grants)? no (effect|bonus|penalty)|unless|(is|are)? (exempt|excluded) from"""
    ),
    (Part.STEP, None): (
        """(which|that)? (rising|rises|increasing|increases|increased|improving|improves|growing
        |grows|climbing|climbs|worsening|worsens|dropping|drops|falling|falls|jumping|jumps
        |upgraded|upgrades|raised|bumped|goes up|going up) to
        |becomes|becoming|instead"""
    ),
    (Part.DOUBLE, None): ("doubled|doubles|doubling"),
    (Part.JOINT, "and"): ("and|&|as well as|along with"),
    (Part.JOINT, "but"): (
        "but|whereas|though|although|yet|however|at the (cost|price) of|in (exchange|return)"
    ),
    (Part.JOINT, "or"): ("or"),
    (Part.JOINT, ","): (",|-|:|/|=|so"),
    (Part.PREPOSITION, None): (
        "on|upon|to|for|from|off|w /|at|in|with|involving|towards|toward|during"
    ),
    (Part.WHEN, None): ("when|whenever|while|whilst|if|(any|every|each) time|anytime"),
    (Part.SELF, None): (
        """i|me|my|we|our|you|your|shes|hes|youre|she|her|he|him|his|they|them|their
        |(the|its|this) (artist|user|wearer|bearer|wielder|holder|owner|character|cultivator)"""
    ),
    (Part.THIS, None): ("this|it|(this|the|that) (bonus|penalty|effect|benefit)"),
    (Part.FILLER, None): (
        """a|an|the|of|by|is|are|be|'s|'re|has|have|take|takes|taking|make|makes|making|made|use
        |uses|used|using|usable|attempting|try|tries|trying|perform|performs|performing|may|can
        |will|now|also|always|too|as well|both|flat|permanent|permanently|effectively|simply
        |just|only|that|which|own|apply|applies|applied|works|active
        |(count|counts|counted|treat|treats|treated|considered) as?|as|point|points|score
        |rating|base|total|level|levels|rank|ranks|step|steps|modifier|at all times|'d|'ll
        |normally|usually|ordinarily|generally|basically|(throw|throws|toss) in|than listed
        |for (the purpose|the purposes|purposes) of|as (though|if) it (were|was)
        |okay|ok|having|please|then
        |anymore|ea|(condition|skill|applies to) :
        |than (normal|usual|normally|before
        |it (actually|really|otherwise)? (is|would otherwise? be?))
        |(this|the) (trait|charm|technique|ability|pill|item)
        |(effect|passive|mechanics|mechanically|rule) :?|must|let|alike|forever|shall
        |until (healed|cured|treated|removed|lifted|it heals)
        |(while|as long as) this (trait|injury) (remains|lasts|persists)
        |in addition|additionally|(choose|chooses) to|throw|throws|.|!|*|_"""
    ),
}

_IGNORING: Final = Idiom(
    (
        """(ignore|ignores|ignoring|negate|negates|(is|are)? immune to) (the|all|any)? (dice|die)?
        (penalty|penalties|maluses) (from|of|for|caused by|due to|imposed by)
        | (take|takes|suffer|suffers|has|have)? no (dice|die)? (penalty|penalties)
        (from|for|due to|in)""",
    )
)

RULELIKE: Final = phrases(
    """dice|d #|bonus|bonuses|penalty|penalties|reroll|rerolls|rerolled|re roll|# s|advantage
    |disadvantage|immune|ignore|ignores|double|doubled|doubles|halved|halves|subtract|subtracts
    |successes|succeed|succeeds|difficulty|threshold|checks|rolls|pool|negate|negates|%|explode
    |explodes|modifier|extra die|additional die|one die|a die|automatically"""
)
"""Words that mark a sentence as meant for a rule."""


class Saying(NamedTuple):
    """An idiom, ready to be looked for."""

    unit: Unit
    idiom: Idiom
    needs: tuple[Phrases[bool], ...]
    allows: Phrases[bool]


@for_each_game
def lexicon(kind: type[Rule]) -> Phrases[tuple[Part, Any]]:
    """The everyday words, and the names of a game's units."""
    nouns = {pattern: (Part.NOUN, noun) for unit in kind.units for pattern, noun in _nouns(unit)}
    generic = {pattern: (Part.ANY_ROLL, roll) for pattern, roll in kind.generic_rolls.items()}
    everyday = {pattern: meaning for meaning, pattern in _EVERYDAY.items()}
    return Phrases(nouns | everyday | generic)


def _nouns(unit: Unit) -> Iterator[tuple[str, Noun]]:
    for spelling in (*unit.spellings, unit.one):
        if spelling.startswith("+N") and not spelling.startswith("+N%") and spelling[2:]:
            yield spelling[2:].strip(), Noun(unit, single=spelling == unit.one)
    if unit.nouns:
        yield unit.nouns, Noun(unit)
    if unit.opposites:
        yield unit.opposites, Noun(unit, -1)


@for_each_game
def sayings(kind: type[Rule]) -> list[Saying]:
    """Every idiom of a game. A spelling that is not "+N NOUN" is one too."""
    idioms = [(IGNORE, _IGNORING)]
    for unit in kind.units:
        idioms += [(unit, idiom) for idiom in unit.idioms]
        fixed = [s for s in (*unit.spellings, unit.one) if s and not s.startswith("+N")]
        if pattern := "|".join(fixed).replace("-N", "N").replace("N", " # "):
            idioms.append(
                (unit, Idiom((pattern,), amount=lambda found: abs(sum(found, Fraction()))))
            )
    return [
        Saying(unit, idiom, tuple(map(phrases, idiom.needs)), phrases(idiom.allows))
        for unit, idiom in idioms
    ]
