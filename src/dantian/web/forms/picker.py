"""What stands under a box of effects, orders or goals: how it is read, and pick-lists to build it.

It knows no language. A phrasebook says what can be picked, and does the reading and the writing.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from dantian.errors import Invalid, Refused
from dantian.reading.picking import (
    Clause,
    Menu,
    Phrasebook,
    Pick,
    Picks,
    Readback,
    Values,
)
from dantian.web.forms import filled

OTHER = "…"
"""The option that turns a list into a box to type in."""
_MOST_PASSAGES = 40


@dataclass
class Picker:
    book: Phrasebook
    text: str
    open: int | None = None
    """The passage whose pick-lists are shown. One past the last is a new one."""
    picks: Picks = field(default_factory=Picks)
    menu: Menu | None = None
    unfinished: str = ""

    def __post_init__(self) -> None:
        self.passages = self.book.passages(self.text)

    def readbacks(self) -> list[Readback]:
        return [self.book.read(passage) for passage in self.passages[:_MOST_PASSAGES]]

    def with_passage(self, number: int, text: str) -> str:
        """The whole box, with one passage replaced."""
        passages = [*self.passages[:number], text, *self.passages[number + 1 :]]
        return "\n".join(filter(None, passages))

    def show(self, number: int) -> None:
        """Open a passage as it is read."""
        self.open = number = min(max(number, 0), len(self.passages))
        try:
            self.picks = self.book.picks("".join(self.passages[number : number + 1]))
        except Refused as error:
            self.unfinished = error.cause
        self.menu = self.book.menu(self.picks.about)
        if not self.picks.clauses:
            self.picks.clauses.append(Clause(groups=[] if self.menu.deeds else [[Pick()]]))

    def pick(self, number: int, sent: Iterable[tuple[str, object]], edit: str) -> None:
        """Write a passage from its pick-lists. Until they are complete, it stays as it was."""
        self.open = number = min(max(number, 0), len(self.passages))
        try:
            self.picks = _picks(filled.submitted(sent, "p"))
            _edit(self.picks, edit)
        except (LookupError, ValueError, AttributeError, TypeError):
            raise Invalid(filled.MALFORMED) from None
        self.menu = self.book.menu(self.picks.about)
        old = "".join(self.passages[number : number + 1])
        done = edit == "done"
        # Lists that show the nearest rule of a faulty passage are accepted by closing them.
        if done and not (old and self.book.read(old).fault):
            self.open = None
            return
        try:
            new = self.book.write(_without_others(self.picks), old)
        except Refused as error:
            self.open, self.unfinished = None if done else number, error.cause
            return
        self.text = self.with_passage(number, new)
        self.passages = self.book.passages(self.text)
        if done or not new:
            self.open = None
        elif self.passages[number : number + 1] != [new]:
            # It has joined another passage, or become several.
            first = new.splitlines()[0]
            self.show(next((n for n, text in enumerate(self.passages) if first in text), number))


def marked(readback: Readback) -> Iterator[tuple[str, bool]]:
    """The words in stretches, each with whether it was left unread."""
    at = 0
    for span in sorted(readback.unread):
        if span.start >= at:
            yield from ((readback.words[at : span.start], False), (span.text, True))
            at = span.end
    yield readback.words[at:], False


def _picks(tree: dict[str, Any]) -> Picks:
    def values(node: dict[str, Any]) -> Values:
        return {key: [str(text) for text in texts] for key, texts in node.items()}

    def pick(node: dict[str, Any]) -> Pick:
        kind = "".join(node.get("kind", ()))
        return Pick(kind, values(node.get("values", {})), bool(node.get("denied")))

    clauses = [
        Clause(pick(node), [[*map(pick, group.values())] for group in node.get("if", {}).values()])
        for node in tree.get("clauses", {}).values()
    ]
    return Picks(values(tree.get("about", {})), clauses)


def _without_others(picks: Picks) -> Picks:
    def values(held: Values) -> Values:
        return {key: [text for text in texts if text != OTHER] for key, texts in held.items()}

    def pick(old: Pick) -> Pick:
        return Pick(old.kind, values(old.values), old.denied)

    clauses = [
        Clause(pick(clause.deed), [[*map(pick, group)] for group in clause.groups])
        for clause in picks.clauses
    ]
    return Picks(values(picks.about), clauses)


def _edit(picks: Picks, edit: str) -> None:
    """Carry out a button: "add" or "drop", then the numbers of a clause, a group and a test."""
    verb, *numbers = edit.split() or [""]
    match verb, [*map(int, numbers)]:
        case "add", []:
            picks.clauses.append(Clause())
        case "add", [clause]:
            picks.clauses[clause].groups.append([Pick()])
        case "add", [clause, group]:
            picks.clauses[clause].groups[group].append(Pick())
        case "drop", [clause]:
            del picks.clauses[clause]
        case "drop", [clause, group, test]:
            del (groups := picks.clauses[clause].groups)[group][test]
            groups[:] = filter(None, groups)
