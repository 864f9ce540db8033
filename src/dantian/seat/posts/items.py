"""An update's entries as a reader wants them: no bookkeeping, and no heading that says nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from dantian.engine import Block, Heading, HouseRules, Line, Network, Panels, Table, Zones
from dantian.engine.blocks import Folded, Roll
from dantian.engine.schema.plain import plain
from dantian.play.vote import VOTE
from dantian.seat.log.narrator import Narrator
from dantian.seat.posts.choices import CANCELLED, RULES, UNDONE, Choices, Fate, key_of, kind_of
from dantian.store.entry import Entry, Report
from dantian.store.steps import Play

_SCENE = "scene"
_BOARD = Zones | Panels | Network


@dataclass(frozen=True)
class Item:
    """One action of an update."""

    entry: int
    key: str
    kind: str
    heading: Heading
    body: list[Block]
    fate: Fate = "show"
    concerns: frozenset[str] = frozenset()
    """What the action was given, such as the ids of sheets."""
    prepares: str = ""
    """The id of the character that it only makes ready for their next action."""

    @property
    def is_told(self) -> bool:
        """Whether a brief post has anything of it."""
        return self.heading.role == "outcome" or _says_something(self)

    @property
    def title(self) -> str:
        """For the GM to know it by."""
        lines = (b.text for b in self.body if isinstance(b, Line) and b.role == "outcome")
        headed = self.heading.role == "outcome"
        return self.heading.text if headed else next(lines, self.heading.text)

    @property
    def number(self) -> str:
        """As the GM types it: "12", or "12.3" for a line of a script."""
        return self.key.removesuffix(".0")

    def blocks(self) -> list[Block]:
        if self.fate != "fold":
            return [self.heading, *self.body]
        return folded([self.heading, *self.body])


def folded(section: Sequence[Block]) -> list[Block]:
    """A heading, with all that follows it a click away."""
    heading, *body = section
    return [heading, Folded("Details", tuple(body))] if body else [heading]


def items_of(
    narrator: Narrator,
    entries: Sequence[Entry],
    choices: Choices,
    replacing: Mapping[int, Sequence[Entry]],
) -> list[Item]:
    """`replacing` has, for an entry that corrects what was posted, the entries that it corrects."""
    parts = [part for entry in entries for part in _parts(entry)]
    cancelled = {p.reports[0].resumes for p in parts if p.reports[0].action == "cancel"}
    # An action that was dropped before any die never happened.
    idle = {r.waiting for p in parts for r in p.reports if r.waiting in cancelled and not r.rolls}
    items = []
    for part in parts:
        report = part.reports[0]
        told = list(narrator.blocks(part, numbered=True, replacing=replacing.get(part.id, ())))
        if not told:
            continue
        assert isinstance(told[0], Heading)
        overheard = narrator.viewer and not narrator.viewer.hears(report.to)
        kind = kind_of(narrator.redactor.world.game, "meanwhile" if overheard else report.action)
        asked = report.resumes if report.action == "cancel" else report.waiting
        if part.status == "undone" or asked in cancelled:
            kind = UNDONE if part.status == "undone" else CANCELLED
        key = key_of(part, report)
        item = Item(part.id, key, kind, told[0], told[1:], choices.fate(kind, key))
        items.append(_bookkeeping(item) if asked in idle else _shaped(item, narrator, part))
    return items


def _parts(entry: Entry) -> list[Entry]:
    """Each action of a script as an entry of its own. Of what was undone only the dice are told."""
    if entry.status == "undone" or len(entry.reports) == 1:
        return [entry]
    return [structs.replace(entry, reports=(report,)) for report in entry.reports]


def _bookkeeping(item: Item) -> Item:
    body = [structs.replace(block, role="bookkeeping") for block in item.body]
    return replace(item, heading=structs.replace(item.heading, role="bookkeeping"), body=body)


def _unheaded(item: Item, body: Iterable[Block]) -> Item:
    return replace(item, heading=structs.replace(item.heading, role="bookkeeping"), body=[*body])


def _shaped(item: Item, narrator: Narrator, entry: Entry) -> Item:
    game, report = narrator.redactor.world.game, entry.reports[0]
    step = next((s for s in entry.steps if isinstance(s, Play) and s.line == report.line), None)
    given = {name: held for name, held in plain(step.args).items() if held} if step else {}
    if item.kind == RULES:
        return replace(item, body=[*_rules_changed(narrator, report)] or item.body)
    if item.kind == _SCENE:
        # A bare word such as "night", or its end, shows in the next roll's bonuses.
        is_news = given.get("effect") or report.note
        return _unheaded(item, item.body) if is_news else _bookkeeping(item)
    if item.kind == "effect" and _says_something(item):
        return _unheaded(item, item.body)
    action = game.actions.get(report.action)
    if action is None or item.kind != kind_of(game, report.action):
        return item
    if action in game.paperwork and not report.note:
        return _bookkeeping(item)
    every = (each for held in given.values() for each in (held if type(held) is list else [held]))
    item = replace(item, concerns=frozenset(map(str, every)))
    is_plain = item.heading.role == "outcome" and not (report.question or report.rolls)
    if action in game.preparations and is_plain:
        item = _unheaded(item, [Line(f"{item.heading.text}."), *item.body])
        return replace(item, prepares=str(given.get(action.by or "", "")))
    return item


def _rules_changed(narrator: Narrator, report: Report) -> Iterator[Block]:
    rules = Table(narrator.redactor.world).the(HouseRules)
    heard = narrator.redactor.report(report)
    if heard and heard.note:
        yield Line(heard.note)
    for change in heard.changes if heard else ():
        key, _, within = change.field.partition(".")
        if change.who == rules.section and key in rules.__struct_fields__:
            then = rules if within else structs.replace(rules, **{key: change.after})
            yield Line(f"From now on: {then.cite(key)}.")


def passages(items: Iterable[Item]) -> list[Item]:
    """What is not dropped, with what only sets the stage told within the action that it served,
    and repeats under one heading."""
    done: list[Item] = []
    told: list[int] = []  # The places in `done` of those that a brief post has.
    voted = False
    for item in (item for item in items if item.fate != "drop"):
        if not item.is_told:
            done.append(item)
            continue
        voted = voted or item.kind == VOTE
        body = [_working(b) if voted and isinstance(b, Line) and b.echo else b for b in item.body]
        while told and _serves(done[told[-1]], item):
            body[:0] = done.pop(told.pop()).body
        if told and _repeats(item, done[told[-1]]):
            last = done[told[-1]]
            last.body.extend(_after(last.body, body))
        else:
            told.append(len(done))
            done.append(replace(item, body=body))
    return _with_one_board(done)


def _serves(stage: Item, item: Item) -> bool:
    """Whether one item only sets the stage for the next."""
    if stage.kind != _SCENE and stage.prepares not in item.concerns:
        return False
    marked = _unnumbered(stage.heading).marks
    is_action = item.heading.role == "outcome" and item.kind not in (UNDONE, CANCELLED, RULES)
    return is_action and not marked and stage.fate != "fold"


def _says_something(item: Item) -> bool:
    return any(block.role == "outcome" for block in item.body)


def _repeats(item: Item, last: Item) -> bool:
    """Whether it goes on under the last heading, as a second roll does, or a fight once begun."""
    if item.kind == last.kind:
        same = item.heading == last.heading
    else:
        same = _unnumbered(item.heading) == _unnumbered(last.heading)
    is_action = item.heading.role == "outcome" and _says_something(item)
    return same and item.fate == last.fate and is_action


def _unnumbered(heading: Heading) -> Heading:
    marks = tuple(mark for mark in heading.marks if not mark.startswith("entry "))
    return structs.replace(heading, marks=marks)


def _after(first: Sequence[Block], again: Sequence[Block]) -> list[Block]:
    """A repeat, which need not say again how the same pool is made up."""
    for place, (old, new) in enumerate(zip(first, again, strict=False)):
        if isinstance(new, Roll):
            return [*map(_working, again[:place]), *again[place:]]
        if old != new:
            break
    return list(again)


def _working(block: Block) -> Block:
    return structs.replace(block, role="working") if block.role == "outcome" else block


def _with_one_board(items: list[Item]) -> list[Item]:
    """A pitch or a map is folded away, and only the last is more than a working."""
    drawn = [n for n, item in enumerate(items) if any(isinstance(b, _BOARD) for b in item.body)]
    for place in drawn:
        item = items[place]
        board = tuple(block for block in item.body if isinstance(block, _BOARD))
        fold = Folded(
            "How things stand", board, role="outcome" if place == drawn[-1] else "working"
        )
        rest = (block for block in item.body if not isinstance(block, _BOARD))
        items[place] = replace(item, body=[*rest, fold])
    return items
