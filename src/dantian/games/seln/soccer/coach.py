"""The built-in coach.

Most matches are won by exhaustion, so it hoards Charge, hunts with its Breakers, and shoots only
when the shot is on. While teams act at once it plays the same game from either end.
"""

from collections.abc import Iterable, Sequence

from dantian.games.seln.effects import DEFENSE
from dantian.games.seln.soccer.pitch import HOME_GOAL, Athlete, Pitch, Side
from dantian.games.seln.terms import ELEMENTS, UPKEEP, Element, Position

_LONG_SHOT = 3
"""How far short of a Difficulty a Standard Value may fall and still be worth the roll."""
_PUMMELLING = 2
"""What a Breaker usually costs each foe in its zone."""


def position(who: Athlete, offered: Iterable[Position]) -> Position:
    return max(offered, key=lambda position: who.charge[UPKEEP[position]])


def payment(who: Athlete) -> Element:
    """Upkeep's element goes last, and Fire, which guards the goal, next to last."""
    held = (element for element in ELEMENTS if who.charge[element])
    return min(held, key=lambda e: (e == UPKEEP[who.position], e == "fire", -who.charge[e]))


def destination(pitch: Pitch, who: Athlete, offered: Iterable[int]) -> int:
    """Staying wins a tie."""
    zones = [who.zone, *_outward(pitch, who.side, offered)]
    return max(zones, key=lambda zone: _worth(pitch, who, zone) - pitch.fare(who, zone))


def _outward(pitch: Pitch, side: Side, zones: Iterable[int]) -> list[int]:
    """In the order that settles a tie: from the team's own goal."""
    start = side.goal if pitch.at_once else HOME_GOAL
    return sorted(zones, key=lambda zone: abs(zone - start))


def _expected(pitch: Pitch, foe: Athlete) -> int:
    """Only the first team hears the other's moves in time, so using them would tilt the match."""
    return foe.zone if pitch.at_once or foe.heading is None else foe.heading


def _worth(pitch: Pitch, who: Athlete, zone: int) -> int:
    """Roughly, the Charge that standing here gains on the foes this round."""
    foes = [foe for foe in who.side.foes.playing if _expected(pitch, foe) == zone]
    worth = -_PUMMELLING * sum(foe.position == "breaker" for foe in foes)
    if who.position == "breaker":
        return worth + _PUMMELLING * len(foes)
    if who.position == "striker" and zone in who.side.foes.half and shot_is_on(pitch, who):
        return worth + _PUMMELLING + 1
    return worth


def threat(movers: Sequence[Athlete]) -> Athlete:
    """Whom to stop first."""
    return max(movers, key=lambda mover: (mover.position == "breaker", mover.position == "striker"))


def neediest(athletes: Iterable[Athlete]) -> Athlete:
    return min(athletes, key=lambda a: (a.stamina, a.charge[UPKEEP[a.position]]))


def shot_is_on(pitch: Pitch, who: Athlete) -> bool:
    keeper = pitch.keeper(who.side.foes)
    shot = pitch.standard(who, "fire", "shot") - who.side.foes.guard
    return not keeper or shot + _LONG_SHOT >= pitch.standard(keeper, "fire", DEFENSE)


def top_up(ally: Athlete, offered: Iterable[Element]) -> Element:
    def gain(element: Element) -> int:
        return min(ally.sheet.charge_max[element] - ally.charge[element], 2)

    return max(offered, key=lambda e: (gain(e), e == UPKEEP[ally.position], e == "fire"))


def interference(pitch: Pitch, who: Athlete) -> Element | None:
    """Play for Favor in the better element, unless a Disaster is too likely."""
    useful: list[Element] = ["fire", "air"] if who.side.foes.favor > 0 else ["fire"]
    best = max(useful, key=lambda element: pitch.standard(who, element, "interference"))
    able = pitch.standard(who, best, "interference") + _LONG_SHOT >= pitch.rules.referee_difficulty
    return best if able else None


def referee_zone(pitch: Pitch, side: Side) -> int:
    """Where the referee watches the most foes and the fewest friends."""
    return max(
        _outward(pitch, side, pitch.standing),
        key=lambda zone: sum(-1 if a.side is side else 1 for a in pitch.playing if a.zone == zone),
    )


def free_zone(pitch: Pitch, who: Athlete) -> int:
    return max(
        _outward(pitch, who.side, pitch.standing),
        key=lambda zone: (_worth(pitch, who, zone), zone == who.zone),
    )


def free_mover(pitch: Pitch, free: list[Athlete]) -> Athlete | None:
    def gain(who: Athlete) -> int:
        return _worth(pitch, who, free_zone(pitch, who)) - _worth(pitch, who, who.zone)

    best = max(free, key=gain)
    return best if gain(best) else None
