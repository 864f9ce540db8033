"""Actions that wait for a choice. They stop no one: play goes on, and they keep track of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs

from dantian.engine import ANYONE, Action, Table
from dantian.engine.binding import bind
from dantian.engine.changes import changed_ids
from dantian.engine.prose import reworded
from dantian.engine.schema.shapes import Named
from dantian.engine.world import World
from dantian.errors import Ambiguous, Illegal, Refused, Unknown, Way
from dantian.mentions import relabelling
from dantian.names import fold, listed
from dantian.play.catalogue import action_for
from dantian.store.steps import Play
from dantian.store.suspended import Queued, Suspended, all_waiting, row_id


class Held(Illegal):
    """The same fight or match is already under way, in an action that waits."""


def which(waiting: Mapping[str, str], id: str | None) -> str:
    """The choice that is meant, given the title of each by its id."""
    if not waiting:
        raise Illegal("No choice is waiting.")
    choices = listed((f"{id} ({title})" for id, title in waiting.items()), "or")
    if id is None and len(waiting) > 1:
        cause = f"Several choices are waiting: {choices}."
        raise Ambiguous(cause, Way("say which", "id"), field="id")
    if id is not None and id not in waiting:
        raise Unknown(f"No choice {id} is waiting. Choose from {choices}.", field="id")
    return id or next(iter(waiting))


def holder(world: World, action: Action[..., Any]) -> Suspended | None:
    """The waiting action that is in the middle of what this one would carry on."""
    waiting = all_waiting(world.rows).values() if action.holds else ()
    started = (held for held in waiting if not held.refused)
    same = (h for h in started if action_for(world.game, h.play.action).holds is action.holds)
    return next(same, None)


def check_not_held(world: World, action: Action[..., Any]) -> None:
    if (held := holder(world, action)) and action.holds:
        raise Held(
            f'The {action.holds.section} waits for choice {held.id}, in "{held.title}".',
            Way("go on with it", action="answer"),
            Way("drop it", action="cancel"),
        )


def with_waiting(world: World, *waiting: Suspended, without: Suspended | None = None) -> World:
    rows = dict(world.rows)
    if without and without.deed not in (held.deed for held in waiting):
        del rows[row_id(without.deed)]
    return world.with_rows(rows | {row_id(held.deed): held.row() for held in waiting})


def pinned(lines: Sequence[Queued], world: World) -> tuple[Queued, ...]:
    """Lines that must wait, with ids for the sheets that they name now. A name that an earlier one
    of them may yet give to another sheet is left as it was typed."""
    found, spoken = [], ""
    for line in lines:
        if isinstance(step := line.step, Play):
            action, args = action_for(world.game, step.action), dict(step.args)
            for key, typed in step.args.items():
                if not isinstance(action.parameter(key).item, Named):
                    continue
                texts = typed if isinstance(typed, list) else [typed]
                if not any(fold(str(text)) in spoken for text in texts):
                    with suppress(Refused):
                        table: Table[Any] = Table(world)
                        args |= bind(action, {key: typed}, table, whole=False).logged(table)
            words = (
                v for k, v in step.args.items() if not isinstance(action.parameter(k).item, Named)
            )
            spoken += "" if action.by == ANYONE else fold(" ".join(map(str, words)))
            line = structs.replace(line, step=structs.replace(step, args=args))
        found.append(line)
    return tuple(found)


def keeping_track(before: World, after: World, actor: str) -> World:
    """The world with every other waiting action told of what the deed `actor` has changed."""
    waiting = [held for held in all_waiting(after.rows).values() if held.deed != actor]
    if not waiting:
        return after
    changed = changed_ids(before, after)
    pairs = {id: (before.rows.get(id), after.rows.get(id)) for id in changed}
    renames = {old.name: new.name for old, new in pairs.values() if old and new}
    renames = {old: new for old, new in renames.items() if old != new}
    followed = []
    for held in waiting:
        left = dict(held.left)
        for id, (old, new) in pairs.items():
            concerned = (
                id in held.reads
                or id in held.start
                or (not old and new and new.section in held.reads)
            )
            if concerned and (old and old.body) != (new and new.body):
                left.setdefault(id, old)
        new_held = structs.replace(_renamed(held, renames, before) if renames else held, left=left)
        followed += [new_held] if new_held != held else []
    return with_waiting(after, *followed) if followed else after


def _renamed(held: Suspended, renames: dict[str, str], before: World) -> Suspended:
    """Its question and its answers are text, so they follow a rename as text."""
    whole = [*(row.name for row in before.rows.values()), *held.names]
    follow = relabelling({name: name for name in whole} | renames)

    texts = ("title", "question", "answers", "names")
    kept = structs.replace(
        held.kept, picks=reworded(held.kept.picks, follow), rolls=reworded(held.kept.rolls, follow)
    )
    followed = {field: reworded(getattr(held, field), follow) for field in texts}
    return structs.replace(held, kept=kept, **followed)
