"""A seat at a campaign, for programs."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

from msgspec import structs

import dantian.seat as door
from dantian.chance.simulate import Workers
from dantian.chance.spread import Odds
from dantian.commands.script import read_command, read_play, split
from dantian.engine import Action, Block, Options, Sheet
from dantian.engine.choices import Question
from dantian.engine.schema.plain import plain
from dantian.errors import Invalid
from dantian.render.posts import as_posts
from dantian.render.text import Terminal
from dantian.seat import COMMON, Answer, Cancel, Play, Script, Step
from dantian.seat.log.entries import EntryView
from dantian.seat.offers.moves import Offer, Value
from dantian.seat.overview import WaitingView
from dantian.seat.studies.best import Ranking
from dantian.seat.studies.luck import Luck
from dantian.seat.studies.plans import USUAL_CAP
from dantian.seat.studies.swept import Sweep
from dantian.sheets.document import as_toml

if TYPE_CHECKING:
    from concurrent.futures import Executor

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S", bound=Sheet)


@dataclass(frozen=True)
class Move(Generic[R]):
    """An action with its arguments, ready to be played or weighed."""

    play: Play


@dataclass(frozen=True)
class Turn(Generic[R]):
    """What came of a move, a script or an answer."""

    view: EntryView
    _blocks: Sequence[Block]
    _posted: Sequence[Block]

    @property
    def result(self) -> R | None:
        """What the rule returned, or None while a question waits. A player's is under `view`."""
        result: R | None = self.view.returned
        return result

    @property
    def question(self) -> Question | None:
        return self.view.question

    def json(self) -> dict[str, Any]:
        return dict(self.view.json())

    def posts(self, format: str, *, full: bool = False) -> list[str]:
        """The players' version, as "bbcode", "phpbb", "markdown" or "discord"."""
        return as_posts(self._posted, format, full=full)

    def __str__(self) -> str:
        return Terminal().render(self._blocks)


class Seat:
    """The GM's, a player's or a reader's. It may do and know only what is that seat's to.

    Whatever is refused raises `dantian.Refused` and changes nothing.
    """

    def __init__(self, seat: door.Seat) -> None:
        self._seat = seat

    def sheet(self, kind: type[S], name: str) -> S:
        return self._seat.record(kind, name)

    def show(self, name: str | None = None) -> dict[str, Any]:
        """A sheet with its derived values, or all of them, as `dantian show --json` gives it."""
        return dict((self._seat.overview() if name is None else self._seat.sheet(name)).json())

    def export(self) -> str:
        return as_toml(self._seat.export())

    def log(self, count: int | None = 20) -> list[EntryView]:
        """The newest entries, oldest first; with None, all of them."""
        return self._seat.log(count).entries

    def search(self, words: str, count: int | None = 20) -> list[EntryView]:
        """The newest entries that have each of these words or names, oldest first."""
        return self._seat.log(count, search=words).entries

    def luck(self, name: str, *, since: int | str | None = None) -> Luck:
        """How a character's dice have run: in all, or `since` a post's number or "last"."""
        return self._seat.luck(name, since=since).result

    def waiting(self) -> list[WaitingView]:
        return self._seat.waiting()

    def offers(self, about: str | None = None) -> list[Offer]:
        """The whole moves that are legal now. Each can be played as it is."""
        return self._seat.offers(about).offers

    def legal_values(self, move: Move[Any] | str, field: str) -> list[Value] | None:
        """What an argument can be, given the rest of a move; None if that cannot be listed."""
        play = self._play(move, whole=False)
        return self._seat.legal_values(play.action, play.args, field)

    def move(self, action: Action[P, R], *args: P.args, **kwargs: P.kwargs) -> Move[R]:
        """An action with type-checked arguments. Sheets stand for their names."""
        ids = {each: id for id, each in (COMMON | self._seat.game.actions).items()}
        if action not in ids:
            raise Invalid(f"{self._seat.game.title} has no action {action.name}.")
        _, *given = (
            inspect.signature(action.function).bind_partial(None, *args, **kwargs).arguments.items()
        )
        values: dict[str, object] = {}
        for name, value in given:
            values |= structs.asdict(value) if isinstance(value, Options) else {name: value}
        return Move(Play(ids[action], {k: _typed(v) for k, v in values.items() if v is not None}))

    def _play(self, move: Move[Any] | Offer | str, *, whole: bool = True) -> Play:
        if isinstance(move, Offer):
            return Play(move.action, move.args)
        return (
            move.play if isinstance(move, Move) else read_play(move, self._seat.game, whole=whole)
        )

    def play(
        self,
        move: Move[R] | Offer | str,
        *,
        dice: Iterable[int] | None = None,
        totals: Iterable[int] | None = None,
        seed: int | None = None,
        choose: Iterable[str] = (),
        what_if: bool = False,
    ) -> Turn[R]:
        """Play a move, an offer, or a command as a script would spell it."""
        game = self._seat.game
        step = read_command(split(move), game) if isinstance(move, str) else self._play(move)
        given = _given(step, dice, totals, seed) | {"choose": (*step.choose, *choose)}
        return self._request(structs.replace(step, **given), what_if)

    def run(self, script: str, *, seed: int | None = None, what_if: bool = False) -> Turn[Any]:
        return self._request(Script(script, seed=seed), what_if)

    def answer(
        self,
        value: str | int,
        *,
        id: str | None = None,
        dice: Iterable[int] | None = None,
        totals: Iterable[int] | None = None,
    ) -> Turn[Any]:
        answer = Answer(str(value), id)
        return self._request(structs.replace(answer, **_given(answer, dice, totals, None)))

    def cancel(self, id: str | None = None) -> Turn[Any]:
        return self._request(Cancel(id))

    def _request(self, request: Step | Script, what_if: bool = False) -> Turn[Any]:
        return self._turn(self._seat.request(request, what_if=what_if))

    def _turn(self, view: EntryView) -> Turn[Any]:
        return Turn(view, view.blocks(), self._seat.as_posted(view))

    def odds(
        self,
        move: Move[Any] | Offer | str,
        *,
        trials: int | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> Odds:
        """The chance of every result: exact if it can be, unless `trials` is given."""
        play = self._play(move)
        play = structs.replace(play, **_given(play, None, None, seed))
        return self._seat.studies.odds(play, trials=trials, workers=Workers(executor))

    def plans(
        self,
        scripts: Mapping[str, str],
        *,
        until: str | Sequence[str] | None = None,
        watch: Sequence[str] = (),
        cap: int = USUAL_CAP,
        trials: int | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> list[Odds]:
        """How each named script may end, or how many repeats it takes `until` a goal."""
        how = {"until": until, "watch": watch, "cap": cap, "trials": trials, "seed": seed}
        return self._seat.studies.plans(scripts, workers=Workers(executor), **how)

    def best_plans(
        self,
        until: str | Sequence[str],
        *,
        picks: int | None = None,
        after: str | None = None,
        cap: int = USUAL_CAP,
        effort: float = 1.0,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> Ranking:
        """The remembered ballot's quickest plans to a goal. `after` follows each vote's picks."""
        how = {"picks": picks, "after": after, "cap": cap, "effort": effort, "seed": seed}
        return self._seat.studies.best(until, workers=Workers(executor), **how)

    def sweep(
        self,
        move: Move[Any] | str,
        *vary: str,
        watch: Sequence[str] = (),
        trials: int | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> Sweep:
        """A move's odds while values vary, each given as "NAME.FIELD=1..5"."""
        play = self._play(move, whole=False)
        play = structs.replace(play, **_given(play, None, None, seed))
        return self._seat.studies.sweep(
            play, vary, watch=watch, trials=trials, workers=Workers(executor)
        )


def _given(
    step: Step, dice: Iterable[int] | None, totals: Iterable[int] | None, seed: int | None
) -> dict[str, Any]:
    """What a call's keywords add to a command, which may have its own."""
    typed = {"dice": dice, "totals": totals}
    given: dict[str, Any] = {k: ",".join(map(str, v)) for k, v in typed.items() if v is not None}
    given |= {} if seed is None else {"seed": seed}
    if twice := next((key for key in given if getattr(step, key) is not None), None):
        raise Invalid(f"The {twice} is given twice: in the command, and as a keyword.")
    return given


def _typed(value: object) -> object:
    if isinstance(value, tuple):
        return [*map(_typed, value)]
    return getattr(value, "name", None) or plain(value, exact=True)
