"""The way from the sheets to the odds, for picks and for forecasts. numpy loads only on demand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Final

from dantian.games.unending.combat import sides
from dantian.games.unending.combat.entrant import (
    Entrant,
    anam_of,
    corner_of,
    entrant,
    unfollowed_orders,
)
from dantian.games.unending.combat.exchange import Guard
from dantian.games.unending.combat.fighter import Corner, Field, Position
from dantian.games.unending.combat.forms import boxes_filled
from dantian.games.unending.combat.lineup import Lineup
from dantian.games.unending.combat.tactic import Moves
from dantian.games.unending.sheets.fight import Bout, Fight
from dantian.names import listed
from dantian.numbers import counted

if TYPE_CHECKING:
    from dantian.games.unending.combat.odds.team_play import Prices

Matrix = list[list[float]]
"""A figure for each move of one fighter and each move of the other."""

BEST: Final = "best play"
TEAM_PLAY: Final = "team play (anam and boxes priced by each pair's duel)"


def _cured(position: Position) -> Position:
    first, second = (replace(c, health=c.fighter.cured(c.health)) for c in position.corners)
    return replace(position, corners=(first, second))


class Guide:
    """What each pair of moves is worth. A fight is solved once, as it stood when first asked."""

    def __init__(self, lineup: Lineup, fight: Fight) -> None:
        self.lineup, self.table = lineup, lineup.table
        self.fight = fight
        self.is_duel = len(self.fight.fighters) == 2
        self.consulted = False
        self._worths: dict[object, Matrix] = {}

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        lineup = self.lineup
        return {
            name: entrant(
                lineup.profile(name),
                sides.artists_named(self.table, self.fight.foes(name)),
                lineup.tactic(name),
                lineup.extras(name),
            )
            for name in self.fight.fighters
        }

    def _corner(self, name: str, foe: str, tally: int) -> Corner:
        fighter = self.entrants[name].fighters[self.fight.foes(name).index(foe)]
        return corner_of(fighter, self.lineup.profile(name), self.table.the(Fight), tally)

    def _position(self, bout: Bout) -> Position:
        """The first side comes first, whichever of the two the bout names first."""
        bout = bout.facing(next(name for name in bout.pair if name in self.fight.first))
        first, second = (
            self._corner(bout.pair[s], bout.pair[1 - s], bout.tallies[1 - s]) for s in (0, 1)
        )
        return Position((first, second), bout.pair.index(bout.tempo), self.table.rules)

    def _between(self, first: str, second: str) -> Position:
        invoked = [self.lineup.extras(name).trait for name in (first, second)]
        return self._position(sides.bout_between(self.table, (first, second), invoked))

    @cached_property
    def start(self) -> Position:
        """The duel, once any pills that are due have been taken."""
        position = self._between(*self.fight.fighters)
        first, second = (corner.ready() for corner in position.corners)
        return replace(position, corners=(first, second))

    @cached_property
    def field(self) -> Field:
        first, second = self.fight.first, self.fight.second
        positions = tuple(tuple(_cured(self._between(x, y)) for y in second) for x in first)
        return Field(self.fight.fighters, positions, self.fight.whole_rounds, self.fight.clashed)

    def fix(self) -> None:
        """Take the fight as it stands now for the one to solve."""
        _ = self.start if self.is_duel else self.field

    @property
    def gaps(self) -> list[str]:
        """What the odds would leave out, each as a reason."""
        rules = self.table.rules
        gaps = [f"{name} {gap}" for name, each in self.entrants.items() for gap in each.gaps]
        corners = self.start.corners if self.is_duel else self.field.corners
        for name, corner in zip(self.fight.fighters, corners, strict=True):
            gaps += [f"{name} {gap}" for gap in unfollowed_orders(corner, duel=self.is_duel)]
        unusual = ["answer_sees_roll"] if rules.answer_sees_roll else []
        if not rules.injury_waits:
            unusual.append("injury_waits")
        return gaps + [f"of the house rule that {rules.cite(rule)}" for rule in unusual]

    @property
    def unused(self) -> str:
        names = list(dict.fromkeys(name for each in self.entrants.values() for name in each.unused))
        return f"no use of {listed(names, 'or')}" if names else ""

    @property
    def used(self) -> list[str]:
        """What each fighter spends besides anam."""
        return [f"{name}'s use of {listed(e.used)}" for name, e in self.entrants.items() if e.used]

    @property
    def precedence(self) -> str:
        """What the order of naming settles, so that the other order may give other odds."""
        fight = self.fight
        if not self.is_duel:
            aims = sides.side_that_aims(fight.whole_rounds, 0, self.table.rules)
            if aims is None or not (fight.second, fight.first)[aims][1:]:
                return ""
            return f"that the side of {(fight.first, fight.second)[aims][0]} picks a target first"
        invoked = [self.lineup.extras(name).trait for name in fight.fighters]
        first, second = sides.speeds(self.table, (fight.first[0], fight.second[0]), invoked)
        if fight.rounds or first != second:
            return ""
        return f"that {fight.fighters[self.start.tempo]}, who is no quicker, has the first tempo"

    @property
    def line_up(self) -> str:
        """Allies step up in the order of naming, which can be worth many points."""
        leaders = [side[0] for side in (self.fight.first, self.fight.second) if side[1:]]
        if not leaders or self.fight.rounds:
            return ""
        steps = "step" if leaders[1:] else "steps"
        first = f"Being named first, {listed(leaders)} {steps} up first."
        return f"{first} Another order can give other odds."

    @property
    def spent(self) -> str:
        """How the fighters stand, if that is not as they would begin a fight when rested."""
        return "; ".join(self._spent())

    def _spent(self) -> Iterator[str]:
        if self.fight.rounds:
            yield f"the fight is in round {self.fight.round}"
        for name in self.fight.fighters:
            profile = self.lineup.profile(name)
            artist, costs = profile.artist, [attack.cost for attack in profile.attacks.values()]
            filled, injuries = boxes_filled(artist), sum(bool(t.injury) for t in artist.traits)
            marks = [f"{counted(filled, 'box', 'boxes')} filled"] if filled else []
            if injuries:
                marks.append(counted(injuries, "injury", "injuries"))
            if any(costs) and (marks or 2 * artist.held < profile.anam_threshold):
                marks.append(f"{artist.held} of {profile.anam_threshold} anam")
            if marks:
                yield f"{name} has {listed(marks)}"

    def worths(self, bout: Bout, hands: Sequence[Moves], guards: Sequence[Guard]) -> Matrix:
        """What each pair of moves is worth to the fighter whom the bout names first."""
        if bout.pair[0] not in self.fight.first:
            theirs = self.worths(bout.facing(bout.pair[1]), hands[::-1], guards[::-1])
            return [[-worth for worth in column] for column in zip(*theirs, strict=True)]
        self.consulted = True
        # The pick, the answer and the choice of target all ask the same.
        if (asked := (self.table.the(Fight).rounds, bout, *hands, *guards)) not in self._worths:
            weigh = self._chances if self.is_duel else self._gains
            self._worths[asked] = weigh(bout, hands, guards)
        return self._worths[asked]

    def _gains(self, bout: Bout, hands: Sequence[Moves], guards: Sequence[Guard]) -> Matrix:
        names, standing = self.fight.fighters, self.table.the(Fight).fighters
        states = tuple(
            (
                anam_of(corner.fighter, artist),
                corner.fighter.boxes_left(artist.stress),
                artist.name in standing,
            )
            for artist, corner in zip(
                map(self.lineup.artist, names), self.field.corners, strict=True
            )
        )
        places = names.index(bout.pair[0]), names.index(bout.pair[1])
        return self._prices.worths(states, places, bout.tallies, hands, guards)

    def _chances(self, bout: Bout, hands: Sequence[Moves], guards: Sequence[Guard]) -> Matrix:
        from dantian.games.unending.combat.odds.outlook import look_ahead

        self.fix()
        now, hurried = self._position(bout), self.table.hurried
        if (chances := look_ahead(self.start, now, hands, guards, hurried=hurried)) is None:
            # Healing has taken them past anything that was solved.
            self.start = now
            return self._chances(bout, hands, guards)
        return chances

    @cached_property
    def _prices(self) -> Prices:
        from dantian.games.unending.combat.odds.team_play import prices_of

        return prices_of(self.field, self.table.hurried)
