"""The rules of one exchange, on bare numbers. Play and the solver both call these."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Final, NamedTuple

from dantian.games.unending.effects import COMBAT
from dantian.games.unending.rolls import NO_EXTRAS, Extras, Throw, attack_throw, skill_throw
from dantian.games.unending.rules import Rules
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import TRACKS, Track
from dantian.numbers import rounded

BARE: Final = "bare"
ADVANTAGE: Final = Fraction(3, 2)
BEATS: Final = {
    "archer": "defender", "defender": "warrior", "warrior": "archer",
    "monk": "scholar", "scholar": "sage", "sage": "monk",
}  # fmt: skip


@dataclass(frozen=True)
class Move:
    """A technique as one fighter rolls it, or their bare hands, which have no type."""

    name: str
    type: str
    track: Track
    cost: int
    throw: Throw

    def beats(self, other: "Move") -> bool:
        return BEATS.get(self.type) == other.type

    def score(self, net: int, against: "Move", rules: Rules) -> int:
        """The successes that a roll of `net` counts for."""
        total = self.throw.total(net)
        if total > 0 and self.beats(against):
            return rounded(total * ADVANTAGE, rules.advantage_rounding)
        return total


@dataclass(frozen=True)
class Fighter:
    """All that a fight needs of a sheet, except what it uses up."""

    name: str
    techniques: tuple[Move, ...]
    bare: Move
    threshold: int
    hardness: int
    boxes: tuple[int, ...]

    @staticmethod
    def of(profile: Profile, extras: Extras = NO_EXTRAS) -> "Fighter":
        artist, mental = profile.artist, profile.rules.mental_types
        techniques = tuple(
            Move(
                name,
                technique.type,
                technique.track or ("mental" if technique.type in mental else "physical"),
                figures.cost,
                attack_throw(profile, name, extras),
            )
            for name, (technique, figures) in profile.techniques.items()
            if name in profile.attacks
        )
        hands = skill_throw(profile, artist.fights_with or "fighting", extras, [COMBAT, BARE])
        return Fighter(
            artist.name,
            techniques,
            Move(BARE, "", "physical", 0, hands),
            profile.damage_threshold,
            profile.hardness,
            tuple(map(profile.boxes, TRACKS)),
        )

    @property
    def moves(self) -> tuple[Move, ...]:
        return (*self.techniques, self.bare)

    def options(self, anam: int, rules: Rules) -> list[Move]:
        """What they may use while they hold this much anam."""
        paid = [move for move in self.techniques if move.cost <= anam]
        return paid if paid and rules.must_use_technique else [*paid, self.bare]

    def feels(self, margin: int) -> bool:
        """A margin that is not above their hardness deals nothing."""
        return margin > self.hardness


class Blow(NamedTuple):
    tally: int
    box: bool = False
    injury: bool = False


def blow(tally: int, margin: int, loser: Fighter, rules: Rules) -> Blow:
    """What a round won by `margin` does to the winner's tally, and to the loser."""
    if not loser.feels(margin):
        return Blow(tally)
    reached = tally + margin
    if reached < loser.threshold:
        return Blow(reached)
    # One blow fills one box, so what carries over stops short of a second.
    carried = min(reached - loser.threshold, loser.threshold - 1) if rules.tally_carries else 0
    return Blow(carried, True, reached >= loser.threshold * rules.injury_at)


def tempo_after(holder: int, lead: int, rules: Rules) -> int:
    """Which of a pair, 0 or 1, holds the tempo once the first has won a round by `lead`."""
    if lead:
        return int(lead < 0)
    return 1 - holder if rules.tie_passes_tempo else holder
