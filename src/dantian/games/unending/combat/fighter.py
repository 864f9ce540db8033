"""A fighter as bare numbers: what they can do with whatever they have left."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final, NamedTuple

from dantian.games.unending.combat.exchange import Guard, Move
from dantian.games.unending.combat.moment import Moment, Standing
from dantian.games.unending.combat.tactic import Moves, Tactic
from dantian.games.unending.rules import Rules
from dantian.games.unending.sheets.qualities import Stress
from dantian.games.unending.terms import TRACKS, Track

MOST_ROUNDS: Final = 10_000
"""A fight that is played out stops here."""
MOST_BOXES: Final = 7
MOST_THRESHOLD: Final = 500
CLOCK: Final = ""
"""Among a fighter's limited things, the rounds until their tactic stops counting them."""


class Means(NamedTuple):
    """What a fighter has left to spend. In this order, spending anything makes it less."""

    uses: tuple[int, ...]
    """Of each of the fighter's `limited` things."""
    anam: int
    """With what is in the pills that they take as they need them."""


class Health(NamedTuple):
    left: tuple[int, ...]
    """The empty boxes on each track."""
    wards: tuple[int, ...] = ()
    """The uses left of each thing that can negate a box."""
    cures: int = 0
    """How many of the fighter's cures are left."""


@dataclass(frozen=True)
class Form:
    """How someone fights just now, with every effect that bears on it."""

    moves: Moves
    guard: Guard
    threshold: int
    tested: bool
    """Whether some effect turns on a stock, so that it can change with their anam or stress."""

    def options(self, anam: int, rules: Rules, used_up: Collection[str] = ()) -> Moves:
        """What they may use. No one is made to spend a charge rather than go bare-handed."""
        paid = [m for m in self.moves if m.cost <= anam and not any(n in used_up for n in m.spends)]
        forced = rules.must_use_technique and any(not (m.bare or m.spends) for m in paid)
        return tuple(move for move in paid if not (move.bare and forced))


class Band(NamedTuple):
    """The form that holds from this much anam up."""

    anam: int
    changed: frozenset[str]
    """The pills that have been taken, and the sustained techniques that have lapsed."""
    form: Form
    strain: int = 0
    """Which of the fighter's `strains` it is for."""


class Refill(NamedTuple):
    """A pill of anam that is taken as it is needed."""

    name: str
    stock: int
    anam: int
    limit: int
    """The most anam at which one is taken."""

    def taken_at(self, held: int, stock: int) -> int:
        return min(max((self.limit - held) // self.anam + 1, 0), stock)


class Cure(NamedTuple):
    """Pills that are taken together when one physical box is left."""

    pills: tuple[str, ...]
    boxes: int


class Dose(NamedTuple):
    name: str
    held: int
    stock: int
    """How many of those held the tactic could take."""
    anam: int
    lasting: bool
    """It lays effects on whoever takes it."""


@dataclass(frozen=True)
class Fighter:
    """All that the odds need of a sheet, against one foe."""

    bands: tuple[Band, ...]
    """From the most anam down."""
    threshold: int
    boxes: tuple[int, ...]
    tactic: Tactic = field(default_factory=Tactic)
    limited: tuple[str, ...] = ()
    """What can run out: charges and uses, the tactic's pills, sustained techniques, `CLOCK`."""
    doses: tuple[Dose, ...] = ()
    upkeep: tuple[tuple[str, int], ...] = ()
    """Each sustained technique, with the anam that it takes at the end of a round."""
    wards: tuple[str, ...] = ()
    """What can negate a box."""
    name: str = ""
    earlier: tuple[int, ...] = (0,) * len(TRACKS)
    """The boxes on each track that no blow of this fight has filled."""
    guarded: tuple[tuple[str, ...], ...] = ()
    """For each track, the wards that serve on it. If this is empty, all do."""

    refills: tuple[Refill, ...] = ()
    cures: tuple[Cure, ...] = ()
    strains: tuple[tuple[tuple[int, ...], int], ...] = ()
    """A number for each count of boxes left. Where it is the same, so is every test of stress."""

    @cached_property
    def _strains(self) -> dict[tuple[int, ...], int]:
        return dict(self.strains)

    def strain(self, health: Health) -> int:
        return self._strains.get(health.left, 0)

    def held(self, anam: int) -> int:
        """How much of their means' anam is in the body. The pills go in a fixed order, each as
        late as it can, so the sum alone tells which have been taken."""
        held = anam - sum(refill.stock * refill.anam for refill in self.refills)
        for refill in self.refills:
            held += refill.taken_at(held, refill.stock) * refill.anam
        return held

    @cached_property
    def moves(self) -> list[Move]:
        return [move for band in self.bands for move in band.form.moves]

    def _left(self, means: Means, name: str) -> int:
        return means.uses[self.limited.index(name)]

    def _changed(self, means: Means) -> set[str]:
        taken = {d.name for d in self.doses if d.lasting and self._left(means, d.name) < d.stock}
        return taken | {name for name, _ in self.upkeep if not self._left(means, name)}

    def form(self, means: Means, strain: int) -> Form:
        held, kind = self.held(means.anam), (frozenset(self._changed(means)), strain)
        return next(b.form for b in self.bands if b.anam <= held and (b.changed, b.strain) == kind)

    def options(self, means: Means, strain: int, rules: Rules) -> Moves:
        used_up = [name for name, left in zip(self.limited, means.uses, strict=True) if not left]
        return self.form(means, strain).options(self.held(means.anam), rules, used_up)

    def paid(self, means: Means, move: Move) -> Means:
        return Means(self._less(means, move.spends), max(means.anam - move.cost, 0))

    def kept_up(self, means: Means) -> Means:
        """Their means once a round has ended. What cannot be paid for lapses."""
        for name, cost in self.upkeep:
            if self._left(means, name) and cost <= self.held(means.anam):
                means = Means(means.uses, means.anam - cost)
            else:
                means = Means(self._less(means, [name]), means.anam)
        return Means(self._less(means, [CLOCK]), means.anam) if CLOCK in self.limited else means

    def round(self, means: Means) -> int:
        """The round, as far as their tactic tells rounds apart."""
        return self.tactic.horizon - (self._left(means, CLOCK) if CLOCK in self.limited else 0)

    def standing(self, health: Health | None, anam: int | None = None) -> Standing:
        anam = anam and self.held(anam)
        if health is None:
            return Standing(self.name, anam)
        stress = tuple(n - left for n, left in zip(self.boxes, health.left, strict=True))
        taken = tuple(n - earlier for n, earlier in zip(stress, self.earlier, strict=True))
        taken = taken[0] + self.healed(health), *taken[1:]
        return Standing(self.name, anam, stress, health.left, taken)

    def healed(self, health: Health) -> int:
        """The physical boxes that their cures have cleared."""
        return sum(cure.boxes for cure in self.cures[: len(self.cures) - health.cures])

    def cured(self, health: Health) -> Health:
        """Their health once they have taken a cure, if one is due."""
        if not health.cures or health.left[0] > 1:
            return health
        left = 1 + self.cures[-health.cures].boxes, *health.left[1:]
        return Health(left, health.wards, health.cures - 1)

    def moment(self, means: Means, health: Health | None = None) -> Moment:
        """What they can tell without looking at a foe."""
        return Moment(self.standing(health, means.anam), round=self.round(means))

    def ready(self, means: Means, health: Health | None = None) -> Means:
        """Their means once they have taken the pill, if any, that their tactic calls for."""
        if not self.doses:
            return means
        stocked = {dose.name: dose for dose in self.doses if self._left(means, dose.name)}
        if not (
            name := self.tactic.pill(self.moment(means, health), stocked, self._changed(means))
        ):
            return means
        return Means(self._less(means, [name]), means.anam + stocked[name].anam)

    def _less(self, means: Means, spent: Sequence[str]) -> tuple[int, ...]:
        pairs = zip(self.limited, means.uses, strict=True)
        return tuple(max(left - (name in spent), 0) for name, left in pairs)

    def boxes_left(self, stress: Stress) -> tuple[int, ...]:
        return tuple(max(n - stress.filled(t), 1) for t, n in zip(TRACKS, self.boxes, strict=True))

    def filled(self, health: Health) -> int:
        return sum(self.boxes) - sum(health.left)

    def struck(self, health: Health, track: Track, anam: int | None = None) -> Health | None:
        """Their health after a blow that would fill a box, or None if they fall or yield."""
        place, before = list(TRACKS).index(track), self.standing(health, anam)
        after = before.struck(place)
        out = not after.left[place] or self.tactic.yields(Moment(after))
        for ward, name in enumerate(self.wards):
            if self.guarded and name not in self.guarded[place]:
                continue
            if health.wards[ward] and self.tactic.negates(name, Moment(before), last=out):
                uses = tuple(n - (each == ward) for each, n in enumerate(health.wards))
                return health._replace(wards=uses)
        return None if out else self.cured(health._replace(left=after.left))


@dataclass(frozen=True)
class Corner:
    fighter: Fighter
    means: Means
    health: Health
    tally: int = 0
    """What the foe has scored toward this fighter's next box."""

    def ready(self) -> "Corner":
        """Once any pills that are due have been taken."""
        health = self.fighter.cured(self.health)
        return replace(self, means=self.fighter.ready(self.means, health), health=health)

    def thrifty(self) -> "Corner":
        """Without the moves that take a charge or a use. Each of those doubles a solver's work."""
        bands = (
            band._replace(
                form=replace(band.form, moves=tuple(m for m in band.form.moves if not m.spends))
            )
            for band in self.fighter.bands
        )
        return replace(self, fighter=replace(self.fighter, bands=tuple(bands)))

    def simplified(self) -> "Corner":
        """Without a tactic, anything limited, or more boxes than can always be solved for."""
        fighter = self.thrifty().fighter
        bands = (
            Band(anam, changed, form)
            for anam, changed, form, strain in fighter.bands
            if not changed and strain == fighter.strain(self.health)
        )
        threshold = min(fighter.threshold, MOST_THRESHOLD)
        plain = Fighter(tuple(bands), threshold, fighter.boxes, refills=fighter.refills)
        health = Health(tuple(min(left, MOST_BOXES) for left in self.health.left))
        return Corner(plain, Means((), self.means.anam), health)


@dataclass(frozen=True)
class Position:
    """A duel at one moment."""

    corners: tuple[Corner, Corner]
    tempo: int
    rules: Rules = field(hash=False)

    def thrifty(self) -> "Position":
        first, second = (corner.thrifty() for corner in self.corners)
        return replace(self, corners=(first, second))

    def simplified(self) -> "Position":
        first, second = (corner.simplified() for corner in self.corners)
        return replace(self, corners=(first, second))


@dataclass(frozen=True)
class Field:
    """A fight of any size, as the duels between each of the first side and each of the second."""

    names: tuple[str, ...]
    """The first side, then the second."""
    positions: tuple[tuple[Position, ...], ...]
    rounds: int
    clashed: tuple[str, ...] = ()
    """Those who have clashed in the round that is being played."""

    @cached_property
    def pairs(self) -> dict[tuple[int, int], Position]:
        """Each duel by the places of its two in `names`."""
        return {
            (x, len(self.positions) + y): position
            for x, row in enumerate(self.positions)
            for y, position in enumerate(row)
        }

    @cached_property
    def corners(self) -> list[Corner]:
        """Each fighter, as they face their first foe."""
        first = [row[0].corners[0] for row in self.positions]
        return first + [position.corners[1] for position in self.positions[0]]
