"""The tape of real play: faces from the ledger first, then typed ones, then fresh dice."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs

from dantian.dice import Draw, Faces, Hits, Pool
from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.blocks import Roll, Wave
from dantian.engine.choices import Pause, Policy, Question, spell_answer
from dantian.engine.schema.plain import plain
from dantian.engine.tape import Tape
from dantian.errors import Invalid, Way
from dantian.numbers import counted
from dantian.play.dice_feed import BadDice, DiceFeed
from dantian.store.ledger import NOTHING, Kept

_ANSWERED = "?"


class Unmatched(Exception):
    """A roll's label is not in the ledger, and it is not yet known which kept rolls are loose."""


class Live(Tape):
    """A kept roll goes to the next roll with its label. One whose label the run never uses is
    `loose`, and goes to the next roll that has none of its own and takes the same dice. So neither
    new wording nor a new roll in the middle costs any roll its faces."""

    narrating = True

    def __init__(
        self,
        feed: DiceFeed,
        advance: Iterable[str],
        kept: Kept = NOTHING,
        loose: Collection[int] | None = None,
    ) -> None:
        super().__init__(advance)
        self.feed = feed
        self.rolls: list[Roll] = []
        self.picks: dict[str, list[str]] = {}
        self.strayed = False
        """Some roll was not as the ledger has it."""
        self._unused = list(kept.rolls)
        self._unpicked = {key: deque(picks) for key, picks in kept.picks.items()}
        self._loose = loose
        self._slots = max((roll.slot for roll in kept.rolls), default=0)
        self._answering = False

    @property
    def dropped(self) -> tuple[Roll, ...]:
        """The kept rolls that the rule never asked for."""
        return tuple(self._unused)

    def picks_to_keep(self) -> dict[str, list[str]]:
        """The picks for a replay, in which answered questions already have their answers."""
        made = {key: picks for key, picks in self.picks.items() if key[0] != _ANSWERED}
        keys = made | dict.fromkeys(self._unpicked)
        return {key: [*made.get(key, ()), *self._unpicked.get(key, ())] for key in keys}

    def answer(self, question: Question, standing: str | None, policy: Policy[Any] | None) -> Any:
        self._answering = True
        try:
            return super().answer(question, standing, policy)
        finally:
            self._answering = False

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        raise Pause(question)

    def decide(self, who: str | None, policy: Policy[Any], accept: Callable[[str], Any]) -> Any:
        key, value = f"{_ANSWERED if self._answering else ''}{policy.name}: {who or ''}", None
        with suppress(Invalid):
            value = accept(self._unpicked[key].popleft()) if self._unpicked.get(key) else None
        value = policy.choose() if value is None else value
        self.policies.add(policy.name)
        self.picks.setdefault(key, []).append(spell_answer(value))
        return value

    def draw(self, draw: Draw[Any], label: str, to: Audience = EVERYONE) -> tuple[Any, Roll]:
        kept = self._kept_for(draw, label, to)
        self.strayed |= kept is None or kept.notation != draw.notation
        self._slots += kept is None
        hand = _Hand(self.feed, f"{label} {draw.notation}".strip(), kept, draw.shift)
        value = None
        try:
            total = hand.total(draw)
            value = draw.read(hand.wave) if total is None else draw.from_total(total)
        finally:
            # Faces that were drawn are in the ledger even if the roll could not be finished.
            roll = Roll(
                label,
                draw.notation,
                tuple(hand.waves),
                tuple(plain(value)) if isinstance(value, tuple) else plain(value),
                "" if value is None else draw.describe(value),
                tuple(hand.origins),
                hand.typed_total,
                hand.spare(),
                tuple(hand.stretches),
                kept.slot if kept else self._slots,
                scores_from=draw.target if isinstance(draw, Faces | Hits | Pool) else 0,
                variant=draw.variant if isinstance(draw, Pool) else (),
                to=to,
            )
            self.rolls.append(roll)
        return value, roll

    def _kept_for(self, draw: Draw[Any], label: str, to: Audience) -> Roll | None:
        usable = [roll for roll in self._unused if not roll.retired]
        kept = next((roll for roll in usable if roll.label == label), None)
        if kept is None and usable:
            if self._loose is None:
                raise Unmatched
            loose = (roll for roll in usable if roll.slot in self._loose)
            kept = next((roll for roll in loose if _can_serve(roll, draw, to)), None)
        self._unused = [roll for roll in self._unused if roll is not kept]
        return kept


class _FirstWave(Exception):
    pass


def _can_serve(roll: Roll, draw: Draw[Any], to: Audience) -> bool:
    """Faces that players have seen never go to a roll that they cannot, nor the other way."""
    if (roll.to == EVERYONE) != (to == EVERYONE):
        return False
    if roll.notation == draw.notation or not roll.waves:
        return roll.notation == draw.notation

    def stop(count: int, sides: int) -> Sequence[int]:
        raise _FirstWave(sides)

    try:
        draw.read(stop)
    except _FirstWave as wave:
        return bool(wave.args[0] == roll.waves[0].sides)
    return False


class _Hand:
    """The dice of one roll as they are gathered."""

    def __init__(self, feed: DiceFeed, name: str, kept: Roll | None, shift: int) -> None:
        self._supply, self._name, self._kept, self._shift = feed, name, kept, shift
        self.waves: list[Wave] = []
        self.origins = dict.fromkeys(kept.origins if kept else ())
        self.stretches = list(kept.stretches if kept else ())
        self.typed_total: int | None = None
        self._rolled_here = False
        self._old: dict[tuple[int, int], tuple[int, ...]] = {}
        """Kept faces, by their wave and their sides."""
        placed = (*enumerate(kept.waves), *((w.place, w) for w in kept.spare)) if kept else ()
        for place, wave in placed:
            self._old[place, wave.sides] = self._old.get((place, wave.sides), ()) + wave.faces

    def total(self, draw: Draw[Any]) -> int | None:
        """The number that stands for the whole roll, if it was typed that way."""
        if self._kept and self._kept.total is not None:
            if self._kept.notation != draw.notation:
                raise BadDice(
                    f"{self._kept.label} {self._kept.notation} was typed as a total, and is now "
                    f"{draw.notation}.",
                    Way("give the new roll", "totals"),
                )
            self.typed_total = self._kept.total
        elif not self._kept and self._supply.option == "totals":
            if not self._supply.typed:
                cause = f"There are too few numbers: one more is needed, for {self._name}."
                raise self._supply.misfit(cause)
            self.typed_total = self._supply.typed.popleft()
            if self.typed_total is not None:
                self.origins["typed"] = None
        return self.typed_total

    def wave(self, count: int, sides: int) -> list[int]:
        old = self._old.get(key := (len(self.waves), sides), ())
        faces = list(old[:count])
        if missing := count - len(faces):
            typing = self._supply.option == "dice"
            faces += self._typed(missing, sides) if typing else self._fresh(missing, sides)
        self._old[key] = old[count:]
        self.waves.append(Wave(sides, tuple(faces)))
        return [face - self._shift for face in faces]

    def spare(self) -> tuple[Wave, ...]:
        return tuple(Wave(sides, old, place) for (place, sides), old in self._old.items() if old)

    def _typed(self, count: int, sides: int) -> list[int]:
        queue = self._supply.typed
        # No one can type in advance the dice that a "?" earns.
        if len(queue) < count and not self._rolled_here:
            needed = counted(count - len(queue), "more face")
            raise self._supply.misfit(f"There are too few faces: {self._name} needs {needed}.")
        faces = [queue.popleft() if queue else None for _ in range(count)]
        for face in faces:
            if face is not None and not 1 <= face - self._shift <= sides:
                run = f"{1 + self._shift} to {sides + self._shift}"
                raise self._supply.misfit(f"{face} is not a face in {self._name}: they run {run}.")
        if faces.count(None) < count:
            self.origins["typed"] = None
        fresh = iter(self._fresh(faces.count(None), sides) if None in faces else ())
        return [next(fresh) if face is None else face for face in faces]

    def _fresh(self, count: int, sides: int) -> Sequence[int]:
        source, self._rolled_here = self._supply.source, True
        first, faces = source.drawn + 1, source.roll(count, sides)
        self.origins[source.origin] = None
        if source.origin == "sealed":
            if self.stretches and self.stretches[-1][1] == first - 1:
                first = self.stretches.pop()[0]
            self.stretches.append((first, source.drawn))
        return [face + self._shift for face in faces]


def retired(kept: Kept, slots: Collection[int]) -> Kept:
    """The ledger with these rolls given up, to be typed or rolled anew."""
    rolls = (structs.replace(r, retired=True) if r.slot in slots else r for r in kept.rolls)
    return structs.replace(kept, rolls=tuple(rolls))
