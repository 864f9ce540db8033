"""A campaign, for programs."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, Self, TypeVar

from msgspec import structs

from dantian.campaign import campaign as core
from dantian.campaign import document
from dantian.campaign.catalogue import ANSWER, COMMON
from dantian.campaign.entry import Entry
from dantian.campaign.seat import players
from dantian.campaign.views.entries import entry_blocks, entry_json
from dantian.campaign.views.overview import known_record
from dantian.campaign.views.sheet import known_values
from dantian.chance.simulate import Workers
from dantian.chance.spread import Odds
from dantian.commands.script import read_command, read_script, split
from dantian.engine import Action, Options, Sheet, Table
from dantian.engine.audience import Viewer
from dantian.engine.choices import Question
from dantian.engine.plain import plain
from dantian.engine.report import Call
from dantian.errors import Invalid
from dantian.render.posts import as_posts
from dantian.render.text import Terminal
from dantian.studies.forecast import forecast
from dantian.studies.plans import USUAL_CAP, compare
from dantian.studies.sweep import Sweep, sweep

if TYPE_CHECKING:
    from concurrent.futures import Executor

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S", bound=Sheet)


@dataclass(frozen=True)
class Move(Generic[R]):
    """An action with its arguments, ready to be played or weighed."""

    call: Call


@dataclass(frozen=True)
class Turn(Generic[R]):
    entry: Entry
    result: R | None
    """What the rule returned, or None while a question waits."""
    _readers: Viewer

    @property
    def question(self) -> Question | None:
        return self.entry.reports[-1].question

    def json(self) -> dict[str, Any]:
        return entry_json(self.entry, None)

    def posts(self, format: str) -> list[str]:
        """The players' version, as "bbcode", "markdown" or "discord"."""
        return as_posts(entry_blocks(self.entry, self._readers), format)

    def __str__(self) -> str:
        return Terminal().render(entry_blocks(self.entry, None))


class Campaign:
    """An open campaign. Whatever the rules refuse raises `dantian.Refused` and changes nothing."""

    def __init__(self, opened: core.Campaign) -> None:
        self._core = opened

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Open a campaign file, or a sheets file as a scratch campaign in memory."""
        return cls(core.Campaign.open(Path(path)))

    @classmethod
    def create(cls, path: str | Path | None, sheets: str) -> Self:
        """Make a campaign from the text of a sheets file; in memory if there is no path."""
        world = document.world_from(sheets)
        return cls(core.Campaign.create(None if path is None else Path(path), world))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._core.__exit__()

    def sheet(self, kind: type[S], name: str) -> S:
        return Table(self._core.world()).find(kind, name)

    def show(self, name: str) -> dict[str, Any]:
        """A sheet with its derived values, as `dantian show --json` gives it."""
        world = self._core.world()
        return known_values(world, known_record(world, name, None), None)

    def export(self) -> str:
        return document.as_toml(document.export(self._core.world()))

    def move(self, action: Action[P, R], *args: P.args, **kwargs: P.kwargs) -> Move[R]:
        """An action with type-checked arguments. Sheets stand for their names."""
        ids = {each: id for id, each in (COMMON | self._core.game.actions).items()}
        if action not in ids:
            raise Invalid(f"{self._core.game.title} has no action {action.name}.")
        _, *given = (
            inspect.signature(action.function).bind_partial(None, *args, **kwargs).arguments.items()
        )
        values: dict[str, object] = {}
        for name, value in given:
            values |= structs.asdict(value) if isinstance(value, Options) else {name: value}
        return Move(Call(ids[action], {k: _typed(v) for k, v in values.items() if v is not None}))

    def _call(self, move: Move[Any] | str, *, whole: bool = True) -> Call:
        return (
            move.call
            if isinstance(move, Move)
            else read_command(split(move), self._core.game, whole=whole)
        )

    def play(
        self,
        move: Move[R] | str,
        *,
        dice: Iterable[int] | None = None,
        totals: Iterable[int] | None = None,
        seed: int | None = None,
        choose: Iterable[str] = (),
        what_if: bool = False,
    ) -> Turn[R]:
        """Play a move, or a command as a script would spell it."""
        typed = {"dice": dice, "totals": totals}
        given: dict[str, Any] = {
            k: ",".join(map(str, v)) for k, v in typed.items() if v is not None
        }
        given |= {} if seed is None else {"seed": seed}
        call = self._call(move)
        call = structs.replace(call, choose=(*call.choose, *choose), **given)
        return self._act(core.Request([call], what_if=what_if))

    def run(self, script: str, *, seed: int | None = None, what_if: bool = False) -> Turn[Any]:
        calls = read_script(script, self._core.game)
        return self._act(core.Request(calls, Call("run", seed=seed), what_if=what_if))

    def answer(self, value: str | int, *, id: str | None = None) -> Turn[Any]:
        return self._act(core.Request([Call(ANSWER, {"value": str(value), "id": id})]))

    def _act(self, request: core.Request) -> Turn[Any]:
        done = self._core.act(request)
        return Turn(done.entry, done.result, players(self._core.world()))

    def undo(self) -> None:
        self._core.undo()

    def redo(self) -> None:
        self._core.redo()

    def odds(
        self,
        move: Move[Any] | str,
        *,
        trials: int | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> Odds:
        """The chance of every result: exact if it can be, unless `trials` is given."""
        call = structs.replace(self._call(move), seed=seed)
        return forecast(self._core.world(), call, trials=trials, workers=Workers(executor))

    def plans(
        self,
        scripts: Mapping[str, str],
        *,
        until: str | None = None,
        watch: Sequence[str] = (),
        cap: int = USUAL_CAP,
        trials: int | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> list[Odds]:
        """How each named script may end, or how many repeats it takes `until` a goal."""
        read = {name: read_script(text, self._core.game) for name, text in scripts.items()}
        return compare(
            self._core.world(),
            read,
            until=until,
            watch=watch,
            cap=cap,
            trials=trials,
            seed=seed,
            workers=Workers(executor),
        )

    def sweep(
        self,
        move: Move[Any] | str,
        *vary: str,
        trials: int | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> Sweep:
        """A move's odds while values vary, each given as "NAME.FIELD=1..5"."""
        call = structs.replace(self._call(move, whole=False), seed=seed)
        return sweep(self._core.world(), call, vary, trials=trials, workers=Workers(executor))


def _typed(value: object) -> object:
    if isinstance(value, tuple):
        return [*map(_typed, value)]
    return value.name if isinstance(value, Sheet) else plain(value, exact=True)
