"""The campaign at a glance, one sheet, and the house rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct, to_builtins

from dantian.engine import (
    Block,
    Character,
    Fact,
    Facts,
    Gauge,
    Heading,
    HouseRules,
    Line,
    Sheet,
    Table,
    scene_lines,
)
from dantian.engine.schema.plain import defaults, plain
from dantian.engine.sheets import About, Key, Record, Scene
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.names import capitalised
from dantian.play.permission import known_waiting
from dantian.play.redaction import Redactor, heard
from dantian.seat.log.entries import QuestionView, question_blocks
from dantian.seat.view import Beside, View
from dantian.sheets.layout import Sight, value_text


class SheetView(View, kw_only=True):
    """One sheet or state. Its JSON is its `values`: its keys, with what is derived from them."""

    id: str
    section: str
    name: str
    values: dict[str, Any]
    sight = Beside[Sight]()

    def json(self) -> Any:
        return self.values

    @property
    def has_page(self) -> bool:
        """Whether it was imported from a pasted page that readers could be given."""
        sheet = self.sight.record((self.section, self.name))
        shown = isinstance(sheet, Character) and not (sheet.hidden or sheet.mask)
        return shown and bool(getattr(sheet, "pasted_page", None))

    def glance(self) -> str:
        return self.sight.glance((self.section, self.name))

    def gauges(self) -> list[Gauge]:
        return self.sight.gauges((self.section, self.name))


class WaitingView(Struct):
    title: str
    question: QuestionView
    yours: bool


class OverviewView(View, kw_only=True):
    """Every sheet that you know. In JSON, each section's sheets stand under its name."""

    game: str
    title: str
    waiting: list[QuestionView]
    revision: int | None = None
    sections = Beside[Callable[[], dict[str, Any]]]()

    def json(self) -> Any:
        return to_builtins(self) | self.sections()


class RuleView(Struct):
    value: Any
    default: Any
    why: str
    says: str


class RulesView(View, kw_only=True):
    """The house rules. Their JSON is the table `rules` itself."""

    rules: dict[str, RuleView]

    def json(self) -> Any:
        return to_builtins(self.rules)


def title_of(world: World) -> str:
    return Table(world).the(About).title or world.game.title


def sheet_view(sight: Sight, key: Key) -> SheetView:
    id = sight.world.id_of(key) or ""
    view = SheetView(id=id, section=key[0], name=key[1], values=sight.values(key))
    view.sight = sight
    return view.shown_by(lambda: sight.blocks(key))


def board(redactor: Redactor, *, scene: bool = True) -> list[Block]:
    """The state of play: the scene, and the game's own board."""
    table: Table[Any] = Table(as_known(redactor.world, redactor.viewer))
    above = scene_lines(table) if scene else []
    return [*above, *heard(redactor.world.game.board(table), redactor.viewer)]


def waiting_views(redactor: Redactor) -> list[WaitingView]:
    return [
        WaitingView(title, QuestionView.of(question, held.id), _answers(redactor, held.asked))
        for held, title, question in known_waiting(redactor)
    ]


def _answers(redactor: Redactor, asked: str) -> bool:
    return redactor.viewer is None or (bool(asked) and redactor.viewer.id == asked)


def overview(redactor: Redactor) -> OverviewView:
    game, sight = redactor.world.game, Sight(redactor.world, redactor.viewer)
    waiting = list(known_waiting(redactor))

    def blocks() -> Iterator[Block]:
        yield Heading(
            title := title_of(redactor.world), () if title == game.title else (game.title,)
        )
        yield from board(redactor)
        for section in game.sheets:
            if keys := list(sight.world.every_key([section])):
                yield Heading(section.replace("_", " ").capitalize())
                yield Facts(tuple(Fact(key[1], sight.glance(key)) for key in keys))
        for held, title, question in waiting:
            yield Heading(title, (f"choice {held.id}",))
            yield from question_blocks(question)

    def sections() -> dict[str, Any]:
        kinds: list[type[Record]] = [Scene, *game.every_record]
        found = {k.section: [*map(sight.values, sight.world.every_key([k.section]))] for k in kinds}
        return {name: held if name in game.sheets else held[0] for name, held in found.items()}

    questions = [QuestionView.of(question, held.id) for held, _, question in waiting]
    view = OverviewView(game=game.id, title=title_of(redactor.world), waiting=questions)
    view.sections = sections
    return view.shown_by(blocks)


def rules_view(world: World) -> RulesView:
    rules = Table(world).the(HouseRules)
    values, usual = plain(rules), plain(world.game.rules())
    found = {
        key: RuleView(values[key], usual[key], rules.why(key), rules.cite(key)) for key in values
    }

    def blocks() -> Iterator[Block]:
        yield Heading(f"House rules for {world.game.title}")
        yield Line(
            "These are rulings where the game's text is silent. They are not the game's own."
        )
        for key, rule in found.items():
            value, default = value_text(rule.value), value_text(rule.default)
            yield Heading(
                f"{key} = {value}", ("default" if value == default else f"default {default}",)
            )
            yield Line(f"{capitalised(rule.says)}. {rule.why}")

    return RulesView(rules=found).shown_by(blocks)


def kept_back(world: World) -> dict[str, list[str]]:
    found = {}
    for id, row in world.rows.items():
        if not row.secretive:
            continue
        if isinstance(sheet := world.get((row.section, row.name)), Sheet):
            mask = sheet.mask if isinstance(sheet, Character) else None
            ways = {
                "hidden": sheet.hidden,
                "unmet": sheet.unmet,
                f"masked as {mask}": mask,
                f"known as {sheet.alias}": sheet.alias and not mask,
            }
            found[id] = [way for way, holds in ways.items() if holds]
    return found


def known_fields(sight: Sight, key: Key) -> dict[str, Any]:
    """Those of a record's fields that a viewer knows, as they are written in a sheets file."""
    record = sight.record(key)
    fields = (field for field in sight.values(key) if field in record.__struct_fields__)
    return {field: plain(getattr(record, field), exact=True, terse=True) for field in fields}


def known_export(sight: Sight) -> dict[str, Any]:
    """The sheets as far as a viewer knows them."""
    game = sight.world.game
    sheets: dict[str, Any] = {"game": game.id, "title": title_of(sight.world)}
    kinds: list[type[Record]] = [Scene, *game.every_record]
    for kind in kinds:
        known = []
        for key in sight.world.every_key([kind.section]):
            usual = plain(defaults(type(sight.record(key))), exact=True, terse=True)
            stated = known_fields(sight, key)
            known.append(
                {f: held for f, held in stated.items() if f not in usual or held != usual[f]}
            )
        if any(known):
            sheets[kind.section] = known if kind.section in game.sheets else known[0]
    return sheets
