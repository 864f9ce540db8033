"""What readers may expect of an option, in a few words. It is worked out from what they know."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from dantian.chance.exact import Walk
from dantian.chance.sample import Sample
from dantian.chance.spread import outcome_of
from dantian.dice import TooWide
from dantian.engine import Sheet
from dantian.engine.sheets import Key, key_of
from dantian.engine.tape import Tape
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Forbidden, Refused
from dantian.names import listed
from dantian.numbers import figure, signed
from dantian.play.catalogue import action_for
from dantian.play.run import run
from dantian.seat.posts.figures import Figures, Spot, called, figures_of
from dantian.sheets.layout import Sight, title_of_field
from dantian.store.steps import Play

_BUDGET, _TRIALS = 1_000, 300
_MOST_TOLD, _MOST_OUTCOMES = 3, 5
_RISK = "risk of "
_SLIGHT, _CERTAIN = 0.005, 1 - 1e-9


class _End(NamedTuple):
    result: dict[str, Any]
    sheets: dict[Key, Figures]


@dataclass(frozen=True)
class _Outlook:
    world: World
    steps: Sequence[Play]

    @cached_property
    def known(self) -> World:
        return as_known(self.world, self.world.readers())

    @cached_property
    def start(self) -> dict[Key, Figures]:
        keys = map(key_of, self.known.players())
        return {key: figures_of(Sight(self.known), key) for key in keys}

    def __call__(self, tape: Tape) -> _End:
        world, readers, result = self.known, self.world.readers(), {}
        for step in self.steps:
            tape.advance = list(step.choose)
            played = run(step, world, tape)
            if played.question or not readers.hears(played.table.to):
                raise Forbidden("Readers cannot tell how that would go.")
            world, concealed = played.table.world, played.table.concealed
            told = (pair for pair in outcome_of(played.result) if "." not in pair[0])
            result = {f: v for f, v in told if f not in concealed} if not self.steps[1:] else {}
        changed = (k for k in self.start if k in world.changes and isinstance(world.get(k), Sheet))
        return _End(result, self.start | {key: figures_of(Sight(world), key) for key in changed})


def prospects(world: World, steps: Sequence[Play]) -> str:
    """Such as "about 6 anam; 31% to reach phase 3"; or nothing, if readers cannot know.

    Only what a player could play counts. A reward or a secret line is the GM's surprise.
    """
    steps = [step for step in steps if action_for(world.game, step.action).by and not step.secret]
    outlook = _Outlook(world, steps)
    try:
        try:
            ends, grain = list(Walk(_BUDGET).each(outlook)), 1
        except TooWide:
            ends, grain = [(outlook(Sample(str(n))), 1 / _TRIALS) for n in range(_TRIALS)], 5
    except Refused:
        return ""
    told = _Telling(outlook.start, ends, grain, world.game.risks)
    return "; ".join([*told.parts()][:_MOST_TOLD])


@dataclass(frozen=True)
class _Telling:
    start: dict[Key, Figures]
    ends: Sequence[tuple[_End, float]]
    grain: int
    """Chances are rounded to this many points, since a few trials can say no more."""
    risks: Sequence[str]

    def parts(self) -> Iterator[str]:
        milestones, amounts = dict[str, float](), dict[str, str]()
        for key, figures in self.start.items():
            for spot in dict.fromkeys(s for end, _ in self.ends for s in end.sheets[key]):
                if spot.row and not spot.label and spot not in figures:
                    gained = sum(p for end, p in self.ends if spot in end.sheets[key])
                    if gained < _CERTAIN:
                        milestones[f"to gain {spot.row}"] = gained
                    else:
                        amounts[spot.row] = f"{title_of_field(spot.field).lower()}: +{spot.row}"
                elif spot in figures:
                    self._weigh(key, spot, milestones, amounts)
        headline, word = self._headline()
        yield from [headline] if headline else []
        for what, chance in self._risks_joined(milestones).items():
            if chance < _SLIGHT or what == f"to raise {word}":
                continue
            sure = what.replace(_RISK, "costs ") if what.startswith(_RISK) else f"sure {what}"
            yield f"{self._percent(chance)} {what}" if chance < _CERTAIN else sure
        yield from (text for name, text in amounts.items() if name.lower() != word)

    def _risks_joined(self, milestones: dict[str, float]) -> dict[str, float]:
        """Harms that come together are told as one: "risk of physical and mental stress"."""
        together = defaultdict[tuple[str, float], list[str]](list)
        for what in (what for what in milestones if what.startswith(_RISK)):
            kind, _, field = what.removeprefix(_RISK).rpartition(" ")
            together[field, milestones[what]].append(kind)
        return {what: p for what, p in milestones.items() if not what.startswith(_RISK)} | {
            f"{_RISK}{listed(kinds)} {field}": p for (field, p), kinds in together.items()
        }

    def _weigh(
        self, key: Key, spot: Spot, milestones: dict[str, float], amounts: dict[str, str]
    ) -> None:
        old, moves = self.start[key][spot], defaultdict[Fraction | None, float](float)
        for end, chance in self.ends:
            new = end.sheets[key].get(spot)
            moves[new.since(old) if new else None] += chance
        if None in moves or not any(moves) or old.value is None:
            return
        name = f"{spot.row} {called(spot)}" if spot.row else called(spot).lower()
        mean = sum(float(move or 0) * chance for move, chance in moves.items())
        if spot.row and old.target and not spot.name and set(moves) <= {0, 1, 2} and mean:
            # A rank such as "Phase 2/4", and no pile such as "water 4/18".
            reached = f"to reach {called(spot)} {figure(old.value + 1)} of {spot.row}"
            milestones[reached] = sum(chance for move, chance in moves.items() if move)
        elif old.stock and mean > 0 and any(p.startswith(f"{spot.field}.") for p in self.risks):
            milestones[f"{_RISK}{name} {spot.field}"] = sum(p for move, p in moves.items() if move)
        elif spot.label == "Count" and len(moves) == 1 and mean < 0:
            amounts[spot.row] = f"uses {round(-mean)} of {old.text} {spot.row}"
        elif len(moves) == 1:
            # A stock and its one part move together, and the first will do.
            move = signed(next(iter(moves)) or 0)
            if spot.row or not spot.name or not any(t.endswith(move) for t in amounts.values()):
                amounts[called(spot)] = f"{name} {move}"
        elif abs(mean) >= 0.5 and not (spot.row or spot.name):
            amounts.setdefault(called(spot), f"{name} about {signed(round(mean))}")
        elif old.stock and mean > 0:
            milestones[f"to raise {name}"] = sum(chance for move, chance in moves.items() if move)

    def _headline(self) -> tuple[str, str]:
        """The result that chance decides: one that a sheet also counts, or else the first."""
        spreads = defaultdict[str, defaultdict[Any, float]](lambda: defaultdict(float))
        for end, chance in self.ends:
            for field, value in end.result.items():
                spreads[field.replace("_", " ")][value] += chance
        if {"total", "outcome"} <= spreads.keys() <= {"total", "outcome", "leads to"}:
            return self._outcomes(spreads["outcome"]), ""
        counted = {spot.label.lower() for figures in self.start.values() for spot in figures}
        chancy = [field for field, spread in spreads.items() if len(spread) > 1]
        flags = [field for field in chancy if set(spreads[field]) == {"true", "false"}]
        numbers = [f for f in chancy if not any(isinstance(value, str) for value in spreads[f])]
        if field := next((field for field in numbers if field in counted), ""):
            return self._about(spreads[field], field), field
        if flags:
            return f"{self._percent(spreads[flags[0]]['true'])} chance: {flags[0]}", ""
        return (self._about(spreads[numbers[0]], numbers[0]), "") if numbers else ("", "")

    def _outcomes(self, spread: dict[Any, float]) -> str:
        """Those of a GM's own move, likeliest first. Its total tells a reader nothing."""
        if not 1 < len(spread) <= _MOST_OUTCOMES:
            return ""
        ranked = sorted(spread, key=lambda name: (-round(spread[name], 9), name))
        return ", ".join(f"{self._percent(spread[name])} {name.rstrip('.')}" for name in ranked)

    def _about(self, spread: dict[Any, float], field: str) -> str:
        """Always the gain, though a result may give the new total."""
        before = self._held_before(field)
        mean = sum(value * chance for value, chance in spread.items()) - before
        more = "more " if before else ""
        return f"about {figure(round(mean, 1 if abs(mean) < 3 else None))} {more}{field}"

    def _held_before(self, field: str) -> float:
        """Where the figure stood that a result's field repeats; 0 if it repeats none."""
        ends = [(end, end.result.get(field.replace(" ", "_"))) for end, _ in self.ends]
        for key, figures in self.start.items():
            for spot, old in figures.items():
                after = ((end.sheets[key].get(spot), value) for end, value in ends)
                if old.value and all(new is not None and new.value == told for new, told in after):
                    return float(old.value)
        return 0

    def _percent(self, chance: float) -> str:
        points = round(chance * 100 / self.grain) * self.grain
        if points in (0, 100):
            return f"under {self.grain}%" if points == 0 else f"over {100 - self.grain}%"
        return f"{points}%"
