"""How a character's dice have run against their exact odds, as far as one viewer has seen them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from msgspec import Struct, structs

from dantian.chance.luck import Law, percentile
from dantian.dice import Pool, TooWide
from dantian.dice.language import parse
from dantian.dice.language.odds import Solver
from dantian.engine import Block, Grid, Heading, Line
from dantian.engine.blocks import Chart, Roll, Series, after, unfolded
from dantian.errors import Invalid, Refused
from dantian.mentions import Mention, mentions_in
from dantian.numbers import counted, figure
from dantian.play.chronicle import Chronicle
from dantian.play.redaction import as_told
from dantian.seat.log.narrator import Narrator
from dantian.seat.log.views import newest_first
from dantian.seat.posts.marks import marks_of
from dantian.seat.view import View
from dantian.store.entry import Entry

_SHOWN = 3
_ROUND = re.compile(r"Round \d+")
_FIFTHS = ("worst fifth", "poor", "middling", "good", "best fifth")
_VERDICTS = {2.5: "very badly", 15: "badly", 85: "about as usual", 97.5: "well", 101: "very well"}
_UNRECORDED: tuple[dict[str, Any], ...] = (
    {},
    {"ones_subtract": False},
    {"explode": 9},
    {"reroll_ones": True},
    {"floor": False},
    {"added_subtract": False},
    {"added_explode": False},
)
"""The rules that a pool may have had, when it was logged by a release that did not keep them."""


class Notable(Struct, frozen=True):
    entry: int
    title: str
    dice: str
    value: float
    mean: float
    chance: float
    """Of a roll as far out as this, on the same side."""
    label: str = ""
    """What tells it from the other rolls of its entry, such as the round and the technique."""


class Luck(Struct, frozen=True):
    name: str
    rolls: int
    percentile: float | None
    """From 0 to 100, where 50 is ordinary luck. None if there are no rolls."""
    best: tuple[Notable, ...] = ()
    worst: tuple[Notable, ...] = ()
    left_out: int = 0
    """Rolls whose odds could not be found."""
    readers: "Luck | None" = None
    """For the GM: the same, over only the rolls that readers have seen."""


class LuckView(View, kw_only=True):
    """How a character's dice have run."""

    result: Luck


class _Seen(NamedTuple):
    entry: Entry
    title: str
    action: str
    roll: Roll
    label: str


class _Rated(NamedTuple):
    seen: _Seen
    law: Law
    value: float


def luck_view(
    chronicle: Chronicle,
    narrator: Narrator,
    id: str,
    since: int | str | None = None,
    readers: Narrator | None = None,
) -> LuckView:
    """`since` is the number of a post, or "last". The GM is also told what `readers` would be."""
    post, last = _post_named(chronicle, since)
    luck, rated = _weighed(chronicle, narrator, id, last)
    if readers:
        luck = structs.replace(luck, readers=_weighed(chronicle, readers, id, last)[0])
    span = f" since post {post}" if post else ""
    return LuckView(result=luck).shown_by(lambda: _blocks(luck, rated, span))


def _weighed(
    chronicle: Chronicle, narrator: Narrator, id: str, last: int
) -> tuple[Luck, list[_Rated]]:
    """Over the entries after the `last`."""
    name = narrator.redactor.label(id) or ""
    entries = newest_first(chronicle, narrator, None)
    recent = takewhile(lambda e: (e.origin if narrator.viewer else e.id) > last, entries)
    standing = [
        e for e in recent if e.status in ("live", "aside") and not e.void and e.origin > last
    ]
    seen = [each for entry in reversed(standing) for each in _rolls_of(narrator, entry, id)]
    rated = list(_rated(seen))
    left_out, rated = len(seen) - len(rated), [each for each in rated if each.law.deviation]
    best, worst = (_notable(narrator, rated, high=high) for high in (True, False))
    rank = percentile([(each.law, each.value) for each in rated]) if rated else None
    return Luck(name, len(rated), rank, best, worst, left_out), rated


def _post_named(chronicle: Chronicle, since: int | str | None) -> tuple[int, int]:
    """The post's number and its last entry, or zeros."""
    if since is None:
        return 0, 0
    marks, text = marks_of(chronicle), str(since).strip().lower()
    if not marks:
        raise Invalid("Nothing has been posted yet.", field="since")
    number = len(marks) if text == "last" else int(text) if text.isdecimal() else 0
    if not 1 <= number <= len(marks):
        raise Invalid(f'Give a post from 1 to {len(marks)}, or "last".', field="since")
    return number, marks[number - 1].last


def _rolls_of(narrator: Narrator, entry: Entry, id: str) -> Iterator[_Seen]:
    """A roll is the first character's that its label names, or else its title, or else the
    player's who asked for it."""
    redactor, viewer = narrator.redactor, narrator.viewer
    world, name = redactor.world, redactor.label(id) or ""

    def is_character(mention: Mention) -> bool:
        row = world.rows.get(mention.id)
        return row is None or row.section in world.game.characters

    def is_theirs(texts: Sequence[str], heard: Sequence[str]) -> bool:
        for text, said in zip(texts, heard, strict=True):
            if first := next(filter(is_character, mentions_in(text)), None):
                # Rolls made under another face or name would tell whose that was.
                known = viewer is None or viewer.id == id or (name in said and not first.face)
                return first.id == id and known
        return entry.by == id and (viewer is None or narrator.actor(entry) == name)

    for whole in entry.reports:
        report = structs.replace(whole, blocks=tuple(after(whole.blocks, whole.retold)), retold=0)
        told = as_told(report, viewer) if viewer else report
        if not (told and told.rolls):
            continue
        for heard in redactor.reports(structs.replace(entry, reports=(report,))):
            labels = _labels(heard.blocks, heard.title, name)
            for roll, read, label in zip(told.rolls, heard.rolls, labels, strict=True):
                if is_theirs((roll.label, told.title), (read.label, heard.title)):
                    yield _Seen(entry, heard.title, heard.action, read, label)


def _labels(blocks: Sequence[Block], title: str, name: str) -> Iterator[str]:
    """What each roll adds to its title. One that bears only its roller's name goes by the round,
    and by what the report last said that they did in it."""
    round_ = deed = ""
    for block in unfolded(blocks):
        if isinstance(block, Roll):
            own = deed if block.label == name else "" if block.label in title else block.label
            yield ", ".join(filter(None, (round_, own)))
        elif isinstance(block, Line) and (begun := _ROUND.match(block.text)):
            round_, deed = begun[0].lower(), ""
        elif isinstance(block, Line) and block.role == "working" and round_:
            theirs = block.text.startswith(f"{name} ")
            deed = block.text.removeprefix(name).strip(" .") if theirs else deed


def _rated(seen: Sequence[_Seen]) -> Iterator[_Rated]:
    kinds = defaultdict[tuple[object, ...], list[_Seen]](list)
    for each in (each for each in seen if each.roll.value is not None):
        roll = each.roll
        kinds[each.action, roll.notation, roll.scores_from, roll.variant].append(each)
    for alike in kinds.values():
        with suppress(Refused, TooWide):
            law = _law([each.roll for each in alike])
            if all(_value(each.roll) in law.chances or each.roll.total for each in alike):
                yield from (_Rated(each, law, _value(each.roll)) for each in alike)


def _value(roll: Roll) -> float:
    """Loose faces count by how many score, or else by their sum."""
    if not isinstance(roll.value, tuple):
        return roll.value or 0
    return sum((face >= roll.scores_from if roll.scores_from else face) for face in roll.value)


def _law(rolls: Sequence[Roll]) -> Law:
    """The odds of rolls that have one notation."""
    first, text = rolls[0], rolls[0].notation
    if isinstance(first.value, tuple) and first.scores_from:
        text += f">={first.scores_from}"
    root = parse(text).root
    if not isinstance(plain := getattr(root, "fixed", None), Pool):
        return Law({float(v): p for v, p in Solver(exact=False).chances(root).items()})
    for rules in [dict(first.variant)] if first.variant else _UNRECORDED:
        pool = Pool(plain.count, plain.target, **rules)
        if all(_gives(pool, roll) for roll in rolls if roll.total is None):
            return Law({float(v): p for v, p in pool.distribution().items()})
    raise TooWide


def _gives(pool: Pool, roll: Roll) -> bool:
    """Whether the pool asks for just these faces, and makes this value of them."""
    waves = [wave.faces for wave in reversed(roll.waves)]

    def dice(count: int, sides: int) -> Sequence[int]:
        if count and not (waves and len(waves[-1]) == count):
            raise LookupError
        return waves.pop() if waves else ()

    with suppress(LookupError):
        return pool.read(dice) == roll.value and not waves
    return False


def _notable(narrator: Narrator, rated: Sequence[_Rated], *, high: bool) -> tuple[Notable, ...]:
    def chance(each: _Rated) -> float:
        return each.law.at_least(each.value) if high else each.law.at_most(each.value)

    side = [each for each in rated if each.value != each.law.mean]
    side = [each for each in side if (each.value > each.law.mean) == high]

    def notable(each: _Rated) -> Notable:
        (entry, title, _, roll, label), law, value = each
        number = narrator.number(entry)
        return Notable(number, title, roll.notation, value, law.mean, chance(each), label)

    return tuple(map(notable, sorted(side, key=chance)[:_SHOWN]))


def _verdict(percentile: float, rolls: int) -> str:
    verdict = next(told for below, told in _VERDICTS.items() if percentile < below)
    share = min(max(round(percentile), 1), 99)
    return f"{verdict}: better than {share}% of fair dice would, over {counted(rolls, 'roll')}"


def _for_readers(luck: Luck, readers: Luck) -> str:
    if readers.percentile is None:
        return "Readers have seen none of these rolls, so there is no figure to quote to them."
    if (unseen := luck.rolls - readers.rolls) <= 0:
        return "Readers have seen all of these rolls."
    return (
        f"Readers have not seen {unseen} of these rolls. The figure to quote to them is that "
        f"the dice have run {_verdict(readers.percentile, readers.rolls)}."
    )


def _blocks(luck: Luck, rated: Sequence[_Rated], span: str) -> Iterator[Block]:
    yield Heading(f"{luck.name}'s luck")
    if luck.percentile is None:
        yield Line(f"There are no rolls of {luck.name}'s to go by{span}.")
    else:
        yield Line(f"{luck.name}'s dice have run {_verdict(luck.percentile, luck.rolls)}{span}.")
        if luck.readers:
            yield Line(_for_readers(luck, luck.readers))
        yield Line("Each roll is set against its own exact odds, and higher counts as better.")
        caption = "How the rolls fell; fair dice put 20% in each"
        yield Chart(caption, _FIFTHS, (_fifths(rated),), places=0)
    for caption, rolls in (("Best rolls", luck.best), ("Worst rolls", luck.worst)):
        rows = tuple(
            (_called(r), r.dice, figure(r.value), f"{r.mean:.1f}", f"1 in {_once_in(r.chance)}")
            for r in rolls
        )
        if rows:
            yield Grid(("Roll", "Dice", "Came to", "Usual", "As rare as"), rows, caption)
    if luck.left_out:
        yield Line(f"Left out, as their odds are not known: {counted(luck.left_out, 'roll')}.")


def _called(roll: Notable) -> str:
    return f"{roll.title}: {roll.label}" if roll.label else roll.title


def _once_in(chance: float) -> str:
    if chance < 1e-9:
        return "a billion or more"
    return f"{1 / chance:,.0f}" if chance < 0.1 else figure(round(1 / chance, 1))


def _fifths(rated: Sequence[_Rated]) -> Series:
    """A value that spans several fifths is shared among them, so that fair dice come out level."""
    shares, count = [0.0] * len(_FIFTHS), len(_FIFTHS)
    for _, law, value in rated:
        high = max(law.at_most(value), 1e-9)
        low = min(1 - law.at_least(value), high - 1e-9)
        for n in range(count):
            shares[n] += max(min(high, (n + 1) / count) - max(low, n / count), 0) / (high - low)
    return Series("Rolls", tuple(share / len(rated) for share in shares))
