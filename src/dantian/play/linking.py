"""Finding the sheets that a run speaks of, once, as it is logged."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from dantian.engine.action import ANYONE, each_of
from dantian.engine.move import Move
from dantian.engine.prose import texts_in, things_on
from dantian.engine.sheets import Character, Record, Scene, Sheet
from dantian.engine.table import Table
from dantian.engine.world import Rows, World
from dantian.mentions import (
    Linker,
    Mention,
    finder,
    short_forms,
    spellings,
    surely_named,
    without_named,
)
from dantian.names import ID
from dantian.play.redaction import linker_for
from dantian.play.run import Run

UNSEEN = "something unseen"


class Spoken:
    """The names in some prose of a run.

    A word is taken for a sheet's name only if the rule had that sheet in hand, or if the GM typed
    it. So no one can find a hidden name by typing it.
    """

    def __init__(self, run: Run, worlds: Iterable[World], prose: Any, *, by_gm: bool) -> None:
        """`worlds` are the saved ones before and after the run."""
        self._run, self._worlds = run, list(worlds)
        self._rows = {id: row for world in self._worlds for id, row in world.rows.items()}
        text = "\n".join(texts_in(prose))
        held = self._in_hand()
        sheets = {id: self._rows[id] for id in sorted(held) if ID.fullmatch(id)}
        if not by_gm and run.action.by == ANYONE:
            sheets = {id: row for id, row in sheets.items() if not row.secretive}
        self.ids = self._in_the_gms_words(text, by_gm)
        """The id behind each spelling, or "" for the name of a thing."""
        typed = {*self.ids}
        self.ids |= {row.name: id for id, row in sheets.items()}
        self.ids = {written: id for written, id in self.ids.items() if written in text}
        self._sure = {name: self.ids[name] for name in surely_named(text) if name in self.ids}
        self._unseen = [name for name in self._unseen_on(held) if name in text]
        self._leave_things(text, held, typed)
        self._held = held

    def doubtful(self, prose: Any) -> set[str]:
        """The secret names of one word that a rule may be using as ordinary words. Those that the
        GM typed, or that a sheet has as text, are meant."""
        rows = ((name, self._rows[id]) for name, id in self.ids.items() if id)
        secret = (name for name, row in rows if row.secretive and name == row.name)
        if not (names := [name for name in secret if " " not in name]):
            return set()
        found = {*finder(names).findall(without_named("\n".join(texts_in(prose))))}
        # An argument that names a sheet is logged as an id, so this leaves the GM's own prose.
        run = self._run
        typed = "\n".join(texts_in((run.play.note, run.bound.logged(Table(run.start)))))
        found = {name for name in found if not spellings(typed, [name], any_case=True)}
        return {name for name in found if not any(self._is_on(id, name) for id in self._held)}

    def _in_hand(self) -> set[str]:
        table = self._run.table
        keys = (*table.reads, *table.world.changes)
        ids = {id for key in keys for world in self._worlds if (id := world.id_of(key))}
        ids &= self._rows.keys()
        return ids | (
            {ref for id in ids for ref in ID.findall(self._rows[id].body)} & {*self._rows}
        )

    def _in_the_gms_words(self, text: str, by_gm: bool) -> dict[str, str]:
        """The names in what the GM typed for this run, or wrote for a move's outcome."""
        play, table = self._run.play, self._run.table
        words = [*texts_in((play.note, [*play.args.values()]))] if by_gm else []
        for move in (table.world.get(key) for key in table.reads if key[0] == Move.section):
            if isinstance(move, Move):
                told = (part for each in move.outcomes for part in (each.name, each.say))
                # Its first letter may have been made a capital.
                words += (part for part in told if part[1:] in text)
        if not (typed := "\n".join(words)).strip():
            return {}
        ids = names_the_gm_may_mean(self._rows)
        # A note is several words on a command line, and one text in the report.
        found = spellings(typed.replace("\n", " "), ids) | spellings(typed, ids)
        return {written: ids[name] for written, name in found.items()}

    def _records(self, ids: Iterable[str]) -> list[Record | None]:
        return [w.get(key) for id in ids for w in self._worlds if (key := w.key_with(id))]

    def _is_on(self, id: str, name: str) -> bool:
        """Whether a record has the name in it as text, before the run or after it."""
        return any(name in world.rows[id].body for world in self._worlds if id in world.rows)

    def _unseen_on(self, held: Iterable[str]) -> set[str]:
        holders = self._records(id for id in held if self._rows[id].has_unseen)
        return {name for each in holders if isinstance(each, Sheet | Scene) for name in each.unseen}

    def _leave_things(self, text: str, held: set[str], typed: set[str]) -> None:
        """ "Dew Pearl" is a pill, though there is someone called Pearl."""
        rows = self._rows
        near = [id for id, row in rows.items() if id in held or (typed and row.player)]
        holders = (id for id in near if any(self._is_on(id, name) for name in self.ids))
        things = {thing for thing in things_on(self._records(holders)) if thing in text}
        given = self._run.bound.values.values()
        args = {each.name for value in given for each in each_of(value) if isinstance(each, Sheet)}
        told = typed if self._run.action.by == ANYONE else ()
        # A rule that has named someone outright has done so wherever it meant them.
        meant = {*args, *told} - {*self._sure}
        self.ids |= {thing: "" for thing in things if thing not in meant}

    def linker(self, *, faces: bool = True) -> Linker:
        def mention(name: str, id: str) -> Mention:
            return Mention(id, name, self._face(id, faces))

        loose = {name: mention(name, id) if id else None for name, id in self.ids.items()}
        loose |= {name: Mention("", name, UNSEEN) for name in self._unseen}
        return Linker(loose, {name: mention(name, id) for name, id in self._sure.items()})

    def _face(self, id: str, in_play: bool) -> str:
        """A mask counts in the action that it comes on in, and not in the one that ends it. Someone
        who is known only in a mask has no other name."""
        sheet = self._records([id])[-1] if self._rows[id].two_faced else None
        if not isinstance(sheet, Character):
            return ""
        if sheet.unmet and sheet.masks:
            return sheet.masks[-1]
        return sheet.mask if in_play and sheet.mask else ""

    @property
    def names(self) -> dict[str, str]:
        """For text that must stay plain, as a question does."""
        return self.ids | self._sure


def linked_prose(world: World, text: str) -> str:
    """A GM's own words with their names as mentions, apart from any action or mask."""
    ids = names_the_gm_may_mean(world.rows)
    names = {written: ids[name] for written, name in spellings(text, ids).items()}
    things = {thing: "" for thing in things_on(world.players()) if thing in text}
    return linker_for(world, things | names, faces=False)(text)


def names_the_gm_may_mean(rows: Rows) -> dict[str, str]:
    """Naming a hidden sheet in a note is the GM's to do, unless it has an alias to go by."""
    sheets = ((id, row) for id, row in rows.items() if id.startswith("id:"))
    names = {row.name: id for id, row in sheets if row.aliased or not row.hidden}
    short = (
        (form, id) for name, id in names.items() if rows[id].aliased for form in short_forms(name)
    )
    own = {form: id for form, id in short if sum(form in row.name for row in rows.values()) == 1}
    return own | names
