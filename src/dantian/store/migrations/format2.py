"""Format 2 to 3: the names in each report's text become mentions."""

from collections.abc import Iterable, Mapping

from msgspec import Struct, json, structs

from dantian.engine import Game
from dantian.engine.changes import linked_change
from dantian.engine.prose import reworded, things_on
from dantian.engine.world import World
from dantian.mentions import Linker, Mention
from dantian.store import schema
from dantian.store.entry import Report
from dantian.store.file import Store
from dantian.store.history import History
from dantian.store.records import Records


class _Named(Struct):
    names: dict[str, str] = {}


class _Old(Struct):
    reports: list[_Named] = []


def migrate(store: Store, game: Game) -> None:
    db, history = store.db, History(store)
    for column in ("replaces TEXT", "own_facts BLOB"):
        db.execute(f"ALTER TABLE log ADD COLUMN {column}")
    things = things_on(World(game, Records(store).rows()).records("*records"))
    # An answer is packed with the words of the entry that began it, so read all before writing.
    query = "SELECT id, parent, back, ticket FROM log ORDER BY id"
    old = [
        (history.entry(id), json.decode(history.text(id), type=_Old), history.facts(id), place)
        for id, *place in db.execute(query).fetchall()
    ]
    db.execute("DELETE FROM log")
    db.execute("INSERT INTO words (words) VALUES ('delete-all')")
    store["filed"] = 0
    for entry, named, facts, (parent, back, ticket) in old:
        pairs = zip(entry.reports, named.reports, strict=True)
        reports = tuple(linked(report, each.names, things) for report, each in pairs)
        history.write(structs.replace(entry, reports=reports), parent, back, facts, ticket)
    db.execute(f"PRAGMA user_version = {schema.FORMAT}")


def linked(report: Report, names: Mapping[str, str], things: Iterable[str] = ()) -> Report:
    """An old report with mentions for its names. Those within the name of a thing are left."""
    if not names:
        return report
    things = (*things, *(part for change in report.changes for part in change.field.split(".")))
    whole = {thing: None for thing in things if any(name in thing for name in names)}
    link = Linker(whole | {name: Mention(id, name) for name, id in names.items()})
    fields = ["title", "blocks", "result", "pretence", "question", "dropped"]
    fields += [] if report.by_player else ["note"]
    prose = {field: reworded(getattr(report, field), link) for field in fields}
    changes = tuple(linked_change(change, link) for change in report.changes)
    return structs.replace(report, changes=changes, **prose)
