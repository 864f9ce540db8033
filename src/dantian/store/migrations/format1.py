"""Format 1 to format 2: the log is walked from its start, and each sheet is followed by an id."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from msgspec import json, structs

from dantian.engine import Game
from dantian.engine.audience import EVERYONE, GM
from dantian.engine.blocks import unfolded
from dantian.engine.sheets import Key
from dantian.engine.world import WAITING
from dantian.store import schema
from dantian.store.entry import Born, Entry, Report, Stretch
from dantian.store.facts import Delta, Placed
from dantian.store.file import Store
from dantian.store.history import History
from dantian.store.ids import IdMaker
from dantian.store.links import GM_SEAT, Links
from dantian.store.migrations.format1_values import Actions, Moment, Old
from dantian.store.news import News
from dantian.store.records import Records
from dantian.store.steps import Given
from dantian.store.suspended import row_id

_CHANGED = ("records", "log", "links")

Saved = dict[Key, tuple[int, str]]
"""Format 1's records, each with its position and body."""


@dataclass(frozen=True)
class _Asker:
    """What is known of a waiting action besides its record."""

    script: int
    told: int


@dataclass(frozen=True)
class _Branch:
    """The campaign as it stood after one entry."""

    moment: Moment
    askers: dict[str, _Asker]


def migrate(store: Store, game: Game, actions: Actions) -> None:
    for table in _CHANGED:
        store.db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    schema.create(store.db)
    _Migration(store, game, actions).run()
    for table in _CHANGED:
        store.db.execute(f"DROP TABLE old_{table}")


class _Migration:
    def __init__(self, store: Store, game: Game, actions: Actions) -> None:
        self.store, self.game, self.actions = store, game, actions
        self.history, self.records, self.news = History(store), Records(store), News(store)
        self.ids = IdMaker()
        self.saved: Saved = {}
        """The records as they stood after the entry `at`."""
        self.at = 0
        self.minted: dict[tuple[int, Key], str] = {}
        self.bearers = defaultdict[str, set[str]](set)
        """Every character who has had each name."""
        self.versions: dict[int, tuple[int, int, int]] = {}
        """Each entry's origin, the entry that it repeats, and a hash of what it told."""

    def run(self) -> None:
        query = "SELECT position, section, name, body FROM old_records ORDER BY position"
        now: Saved = {(s, n): (place, body) for place, s, n, body in self.store.db.execute(query)}
        self.saved, self.at = dict(now), self.store["head"]
        branches = {0: self._start()}
        rows = self.store.db.execute("SELECT id, parent, back, status, ticket FROM old_log")
        for id, parent, back, status, ticket in rows.fetchall():
            body, facts = (json.decode(self._old(column, id)) for column in ("body", "facts"))
            before = branches[parent]
            self._go_to(parent)
            entry, branches[id] = self._entry(body | {"status": status}, facts, before)
            self.history.write(
                entry, parent, back, self._facts(facts, before, branches[id]), ticket
            )
            self.news.heard(entry.origin, entry.hearers)
        present = branches[self.store["head"]]
        self.records.apply(
            Delta.of(id, None, row) for id, row in self._placed(now, present).items()
        )
        self._links(present.moment)
        self.ids.save(self.store)

    def _old(self, column: str, id: int) -> Any:
        return self.store.one(f"SELECT {column} FROM old_log WHERE id = ?", id)

    def _go_to(self, id: int) -> None:
        ahead = []
        while self.at != id:
            if self.at < id:
                ahead.append(id)
                id = self._old("parent", id)
            else:
                self._apply(self.at, side=3)
                self.at = self._old("parent", self.at)
        for id in reversed(ahead):
            self._apply(id, side=4)
            self.at = id

    def _apply(self, id: int, side: int) -> None:
        """A format 1 fact is a section, a name, a position, and the bodies before and after."""
        for fact in json.decode(self._old("facts", id)):
            self.saved.pop((fact[0], fact[1]), None)
            if fact[side] is not None:
                self.saved[fact[0], fact[1]] = fact[2], fact[side]

    def _start(self) -> _Branch:
        self._go_to(0)
        saved = self.saved
        moment = Moment(self.game, self.actions)
        for key, (_, body) in sorted(saved.items(), key=lambda item: item[1][0]):
            self._follow(moment, 0, key, body)
        waiting = (name for section, name in saved if section == WAITING)
        return _Branch(moment, {name: _Asker(-n, 0) for n, name in enumerate(waiting, 1)})

    def _born(self, moment: Moment, origin: int, key: Key, *, public: bool) -> None:
        """An entry and its amended versions give a sheet the same id."""
        if (origin, key) not in self.minted:
            self.minted[origin, key] = self.ids.sheet(public=public, key=key)
        moment.ids = moment.ids | {key: self.minted[origin, key]}

    def _follow(self, moment: Moment, origin: int, key: Key, body: str | None) -> None:
        """Bring the names up to a record as it was saved."""
        if key[0] == WAITING:
            self.store["questions"] = max(self.store["questions"], int(key[1]))
        if key[0] not in self.game.sheets:
            return
        if body is None:
            moment.ids = {other: id for other, id in moment.ids.items() if other != key}
        elif key not in moment.ids:
            self._born(moment, origin, key, public='"hidden":true' not in body)
        if body is not None and key[0] in self.game.characters:
            id = moment.ids[key]
            self.bearers[key[1]].add(id)
            if json.decode(body).get("player", False) != (id in moment.players):
                moment.players ^= {id}
        if body is None:
            moment.players &= set(moment.ids.values())

    def _renames(self, moment: Moment, origin: int, report: Old) -> dict[Key, str]:
        """Follow the sheets that one report added and removed, and give those that it removed.

        A rename was told as one of each.
        """
        sections = {kind.noun(): section for section, kind in self.game.sheets.items()}
        whole = [change for change in report.get("changes", ()) if not change["field"]]
        keys = [((sections.get(c["before"] or c["after"], ""), c["who"]), c) for c in whole]
        gone = {key: moment.ids[key] for key, c in keys if c["before"] and key in moment.ids}
        new = [(key, change) for key, change in keys if change["after"] and key[0]]
        if gone:
            moment.ids = {key: id for key, id in moment.ids.items() if key not in gone}
        if report["call"]["action"] in ("set", "write") and len(gone) == len(new) == 1:
            moment.ids = moment.ids | {new[0][0]: next(iter(gone.values()))}
            return gone
        for key, change in new:
            self._born(moment, origin, key, public=change.get("to", ["*"]) == ["*"])
        return gone

    def _entry(self, old: Old, facts: list[Any], before: _Branch) -> tuple[Entry, _Branch]:
        id, amends, calls = old["id"], old.get("amends", 0), old.get("calls", [])
        origin = self.versions[amends][0] if amends else id
        moment, askers = replace(before.moment), dict(before.askers)
        answered = old.get("answered", "")
        asker = askers.pop(answered, None) if old["status"] != "aside" else None
        script = asker.script if asker and len(calls) == 1 else origin
        steps = {index: moment.step(call) for index, call in enumerate(calls)}
        reports: list[Report] = []
        for index, told in enumerate(old.get("reports", ())):
            line = told["call"].get("line", 0)
            for place, call in enumerate(calls):
                if line and call.get("line") == line and call["action"] == told["call"]["action"]:
                    # Answers that were given for a whole script were known only from its reports.
                    choose = call.get("choose") or told.get("answers", ())
                    steps[place] = moment.step(call | {"choose": choose})
            known = moment.ids
            gone = self._renames(moment, origin, told) if old["status"] != "aside" else {}
            speaking = replace(moment, ids=gone | moment.ids) if gone else moment
            deed = f"{script}.{line or index}"
            report = speaking.report(told, deed, by_player=bool(old.get("by")))
            if any(not change["field"] for change in told.get("changes", ())):
                born = (
                    Born(*key, id) for key, id in moment.ids.items() if id not in known.values()
                )
                report = structs.replace(report, born=tuple(born))
            if old["status"] == "aside" and calls and report.title != "Void dice":
                report = structs.replace(report, to=GM)
            if asker and not index and told["call"]["action"] not in ("answer", "cancel"):
                report = structs.replace(report, resumes=answered, retold=asker.told)
            elif asker and not index:
                report = structs.replace(report, resumes=answered, deed="")
            if report.waiting:
                askers[report.waiting] = _Asker(script, sum(1 for _ in unfolded(report.blocks)))
            reports.append(report)
        for section, name, _, _, after in facts:
            self._follow(moment, origin, (section, name), after)
        digest = hash(json.encode(reports))
        repeats = amends and self.versions[amends][2] == digest
        self.versions[id] = origin, self.versions[amends][1] if repeats else id, digest
        entry = Entry(
            id=id,
            at=old.get("at", ""),
            status=old["status"],
            steps=tuple(steps.values()),
            script=Given() if len(calls) > 1 or any(c.get("line") for c in calls) else None,
            reports=tuple(reports),
            by=before.moment.id_named(self.game.characters, old.get("by", "")) or "",
            origin=origin,
            told=self.versions[id][1],
            amends=amends,
            rerun=old.get("rerun", False),
            differs=EVERYONE if self.versions[id][1] != origin else GM,
            stretch=Stretch(**old["stretch"]) if old.get("stretch") else None,
        )
        return entry, _Branch(moment, askers if askers != before.askers else before.askers)

    def _placed(self, saved: Saved, branch: _Branch) -> dict[str, Placed]:
        placed, moment = {}, branch.moment
        for key, (place, body) in saved.items():
            values = json.decode(body)
            if key[0] == WAITING:
                script = branch.askers.get(key[1], _Asker(-int(key[1]), 0)).script
                held = moment.suspended(key[1], values["saved"], script)
                placed[row_id(held.deed)] = place, held.row()
            else:
                placed[moment.ids.get(key, key[0])] = place, moment.row(key, values)
        return placed

    def _facts(self, old: list[Any], before: _Branch, after: _Branch) -> list[Delta]:
        same: Saved = {}
        if before.moment.ids is not after.moment.ids:
            # A record that only names a sheet changes too, when that name gains or loses its id.
            keys = (key for key, _ in before.moment.ids.items() ^ after.moment.ids.items())
            names = {json.encode(name).decode() for _, name in keys}
            touched = {(fact[0], fact[1]) for fact in old}
            naming = (key for key, (_, body) in self.saved.items() if any(n in body for n in names))
            same = {key: self.saved[key] for key in naming if key not in touched}
        was = {(s, n): (at, body) for s, n, at, body, _ in old if body is not None}
        now = {(s, n): (at, body) for s, n, at, _, body in old if body is not None}
        return self._differences(self._placed(same | was, before), self._placed(same | now, after))

    def _differences(self, was: dict[str, Placed], now: dict[str, Placed]) -> list[Delta]:
        for id, (_, row) in (was | now).items():
            if id not in was or id not in now:
                self.records.bury(id, row)
        return [Delta.of(id, was.get(id), now.get(id)) for id in was | now]

    def _links(self, moment: Moment) -> None:
        """A link whose name has been borne by two characters could be either's, so it lapses."""
        links = Links(self.store)
        for token, name in self.store.db.execute("SELECT token, seat FROM old_links").fetchall():
            id = moment.id_named(self.game.characters, name)
            if name == GM_SEAT or (id in moment.players and len(self.bearers[name]) == 1):
                links.give(id or GM_SEAT, token)
