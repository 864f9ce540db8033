"""The tape of real play: kept faces first, then typed ones, then fresh dice."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import structs

from dantian.dice import Dice, Draw
from dantian.dice.sources import seeded_dice, system_dice
from dantian.engine.blocks import Origin, Roll, Wave
from dantian.engine.choices import Pause, Policy, Question
from dantian.engine.plain import plain
from dantian.engine.report import Call
from dantian.engine.tape import Tape
from dantian.errors import Invalid
from dantian.numbers import counted


class BadDice(Invalid):
    """Typed dice do not fit the roll."""


@dataclass
class Source:
    """Fresh dice, counted."""

    dice: Dice = system_dice
    origin: Origin = "rolled"
    drawn: int = 0

    def roll(self, count: int, sides: int) -> Sequence[int]:
        self.drawn += count
        return self.dice(count, sides)

    @staticmethod
    def seeded(seed: int | str) -> "Source":
        return Source(seeded_dice(seed), "seeded")


@dataclass
class Supply:
    """What was typed for one command or one script, and the source of everything else."""

    source: Source
    option: str = ""
    typed: deque[int | None] = field(default_factory=deque)

    @staticmethod
    def of(call: Call, source: Source) -> "Supply":
        if call.dice is not None and call.totals is not None:
            raise BadDice("Give --dice or --totals, not both.")
        if call.seed is not None:
            source = Source.seeded(call.seed)
        option, text = ("--totals", call.totals) if call.dice is None else ("--dice", call.dice)
        if text is None:
            return Supply(source)
        pieces = text.replace("−", "-").replace(",", " ").split()
        for piece in pieces:
            if not re.fullmatch(r"\?|-?\d{1,12}", piece):
                raise BadDice(
                    f'{option} takes whole numbers or ?, with commas; not "{piece[:20]}".'
                )
        return Supply(source, option, deque(None if p == "?" else int(p) for p in pieces))

    def finish(self, question: Question | None) -> None:
        if self.typed:
            extra = ", ".join("?" if n is None else str(n) for n in list(self.typed)[:10])
            told = f"{self.option} has too many numbers: nothing was rolled for {extra}."
            if question:
                told += f' The action stops to ask "{question.text}" Answer that in advance with'
                told += " --choose, or give the later dice with `dantian answer`."
            raise BadDice(told)


class Live(Tape):
    narrating = True

    def __init__(self, supply: Supply, advance: Iterable[str], kept: Iterable[Roll] = ()) -> None:
        super().__init__(advance)
        self.supply = supply
        self.rolls: list[Roll] = []
        self._kept = numbered(kept)
        self._seen: Counter[str] = Counter()

    @property
    def dropped(self) -> tuple[Roll, ...]:
        """The kept rolls that the rule never asked for."""
        return tuple(self._kept.values())

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        raise Pause(question)

    def draw(self, draw: Draw[Any], label: str) -> tuple[Any, Roll]:
        self._seen[label] += 1
        kept = self._kept.pop((label, self._seen[label]), None)
        hand = _Hand(self.supply, f"{label} {draw.notation}".strip(), kept, draw.shift)
        total = hand.total(draw)
        value = draw.read(hand.wave) if total is None else draw.from_total(total)
        roll = Roll(
            label,
            draw.notation,
            tuple(hand.waves),
            plain(value),
            draw.describe(value),
            tuple(hand.origins),
            total,
            hand.spare(),
            tuple(hand.stretches),
        )
        self.rolls.append(roll)
        return value, roll


def numbered(rolls: Iterable[Roll]) -> dict[tuple[str, int], Roll]:
    """Each roll by its label and its turn among the rolls with that label."""
    seen: Counter[str] = Counter()
    found = {}
    for roll in rolls:
        seen[roll.label] += 1
        found[roll.label, seen[roll.label]] = roll
    return found


class _Hand:
    """The dice of one roll as they are gathered."""

    def __init__(self, supply: Supply, name: str, kept: Roll | None, shift: int) -> None:
        self._supply, self._name, self._kept, self._shift = supply, name, kept, shift
        self.waves: list[Wave] = []
        self.origins = dict.fromkeys(kept.origins if kept else ())
        self.stretches = list(kept.stretches if kept else ())
        self._old = _rejoined(kept) if kept else []
        self._rolled_here = False

    def total(self, draw: Draw[Any]) -> int | None:
        """The number that stands for the whole roll, if it was typed that way."""
        if self._kept and self._kept.total is not None:
            if self._kept.notation != draw.notation:
                raise BadDice(
                    f"{self._kept.label} {self._kept.notation} was typed as a total, and is now "
                    f"{draw.notation}. Give the new roll with --totals or --dice."
                )
            return self._kept.total
        if self._kept or self._supply.option != "--totals":
            return None
        if not self._supply.typed:
            raise BadDice(f"--totals has too few numbers: one more is needed, for {self._name}.")
        if (total := self._supply.typed.popleft()) is not None:
            self.origins["typed"] = None
        return total

    def wave(self, count: int, sides: int) -> list[int]:
        faces: list[int] = []
        if len(self.waves) < len(self._old) and (old := self._old[len(self.waves)]).sides == sides:
            faces = list(old.faces[:count])
            self._old[len(self.waves)] = structs.replace(old, faces=old.faces[count:])
        if missing := count - len(faces):
            typing = self._supply.option == "--dice"
            faces += self._typed(missing, sides) if typing else self._fresh(missing, sides)
        self.waves.append(Wave(sides, tuple(faces)))
        return [face - self._shift for face in faces]

    def spare(self) -> tuple[Wave, ...]:
        return tuple(self._old) if any(wave.faces for wave in self._old) else ()

    def _typed(self, count: int, sides: int) -> list[int]:
        queue = self._supply.typed
        # No one can type in advance the dice that a "?" earns.
        if len(queue) < count and not self._rolled_here:
            needed = counted(count - len(queue), "more face")
            raise BadDice(f"--dice has too few faces: {self._name} needs {needed}.")
        faces = [queue.popleft() if queue else None for _ in range(count)]
        for face in faces:
            if face is not None and not 1 <= face - self._shift <= sides:
                faces_run = f"{1 + self._shift} to {sides + self._shift}"
                raise BadDice(f"{face} is not a face in {self._name}: they run {faces_run}.")
        if faces.count(None) < count:
            self.origins["typed"] = None
        fresh = iter(self._fresh(faces.count(None), sides) if None in faces else ())
        return [next(fresh) if face is None else face for face in faces]

    def _fresh(self, count: int, sides: int) -> Sequence[int]:
        source, self._rolled_here = self._supply.source, True
        self.origins[source.origin] = None
        if source.origin == "sealed":
            first = source.drawn + 1
            if self.stretches and self.stretches[-1][1] == source.drawn:
                first = self.stretches.pop()[0]
            self.stretches.append((first, source.drawn + count))
        return [face + self._shift for face in source.roll(count, sides)]


def _rejoined(roll: Roll) -> list[Wave]:
    """A roll's waves with the faces that earlier amendments dropped put back."""
    waves = list(roll.waves)
    for index, spare in enumerate(roll.spare):
        if index >= len(waves):
            waves.append(spare)
        elif waves[index].sides == spare.sides:
            waves[index] = Wave(spare.sides, waves[index].faces + spare.faces)
    return waves
