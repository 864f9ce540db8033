"""The campaign at a glance, and its house rules."""

from collections.abc import Iterator
from typing import Any

from dantian.campaign.paths import locate
from dantian.campaign.seat import asked
from dantian.campaign.views.entries import heard_question, question_blocks, question_json
from dantian.campaign.views.sheet import glance, known_values, value_text
from dantian.campaign.waiting import all_waiting
from dantian.engine import Block, Fact, Facts, Heading, HouseRules, Line, State, Table
from dantian.engine.audience import Viewer
from dantian.engine.choices import Question
from dantian.engine.game import About
from dantian.engine.house import house_marks
from dantian.engine.plain import plain
from dantian.engine.report import heard
from dantian.engine.sheets import Record
from dantian.engine.veil import as_known
from dantian.engine.world import World


def title_of(world: World) -> str:
    return Table(world).the(About).title or world.game.title


def known_record(world: World, name: str, viewer: Viewer | None) -> Record:
    """The record that a viewer means by a name. Its secrets are still in it."""
    record = world.get(locate(as_known(world, viewer), name))
    assert record is not None
    return record


def known_records(world: World, viewer: Viewer | None) -> dict[str, list[Record]]:
    """The game's records that a viewer knows to exist, by section."""
    known = as_known(world, viewer)
    return {
        kind.section: [
            record
            for name in ([""] if issubclass(kind, State) else known.names(kind.section))
            if (record := world.get((kind.section, name)))
        ]
        for kind in world.game.records
    }


def board(world: World, viewer: Viewer | None) -> list[Block]:
    return list(heard(world.game.board(Table(as_known(world, viewer))), viewer))


def known_waiting(world: World, viewer: Viewer | None) -> Iterator[tuple[str, str, Question]]:
    """The id, title and question of each waiting choice that a viewer knows of."""
    for id, held in all_waiting(world).items():
        hears = viewer is None or viewer.hears(held.to)
        mine = viewer is not None and len(viewer.names) == 1 and asked(viewer, held.question.who)
        if (hears or mine) and (question := heard_question(held.question, viewer)):
            yield id, held.title if hears else "A question", question


def overview_blocks(world: World, viewer: Viewer | None) -> Iterator[Block]:
    yield Heading(title_of(world), (world.game.title,))
    yield from board(world, viewer)
    for section, records in known_records(world, viewer).items():
        if section in world.game.sheets and records:
            yield Heading(section.replace("_", " ").capitalize())
            yield Facts(tuple(Fact(r.name, glance(world, r, viewer)) for r in records))  # type: ignore[attr-defined]
    for id, title, question in known_waiting(world, viewer):
        yield Heading(title, (f"choice {id}",))
        yield from question_blocks(question)


def overview_json(world: World, viewer: Viewer | None) -> dict[str, Any]:
    document: dict[str, Any] = {"game": world.game.id, "title": title_of(world)}
    for section, records in known_records(world, viewer).items():
        values = [known_values(world, record, viewer) for record in records]
        document[section] = values if section in world.game.sheets else values[0]
    document["waiting"] = [question_json(q, id) for id, _, q in known_waiting(world, viewer)]
    return document


def rules_json(world: World) -> dict[str, dict[str, Any]]:
    values, usual = plain(Table(world).the(HouseRules)), plain(world.game.rules())
    return {
        key: {"value": values[key], "default": usual[key], "why": mark.why}
        for key, mark in house_marks(world.game.rules).items()
    }


def rules_in_words(world: World) -> list[tuple[str, str, str, str]]:
    """Each house rule's key, value, default and reason."""
    return [
        (key, value_text(rule["value"]), value_text(rule["default"]), rule["why"])
        for key, rule in rules_json(world).items()
    ]


def rules_blocks(world: World) -> Iterator[Block]:
    yield Heading(f"House rules for {world.game.title}")
    yield Line("These are rulings where the game's text is silent. They are not the game's own.")
    for key, value, usual, why in rules_in_words(world):
        yield Heading(f"{key} = {value}", ("default" if value == usual else f"default {usual}",))
        yield Line(why)


def known_export(world: World, viewer: Viewer) -> dict[str, Any]:
    """The sheets as far as a viewer knows them."""
    sheets: dict[str, Any] = {"game": world.game.id, "title": title_of(world)}
    for section, records in known_records(world, viewer).items():
        known = []
        for record in records:
            values = known_values(world, record, viewer)
            stated = plain(record, exact=True, terse=True)
            known.append({field: stated[field] for field in values if field in stated})
        if any(known):
            sheets[section] = known if section in world.game.sheets else known[0]
    return sheets
