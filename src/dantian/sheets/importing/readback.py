"""What a line wrote, printed from the sheet that came of it, so that a misreading shows."""

from collections.abc import Iterator
from typing import Any

from dantian.engine.schema.plain import by_name
from dantian.names import same
from dantian.sheets.importing.cells import in_words
from dantian.sheets.importing.draft import Write

Path = tuple[str, ...]


def readback(write: Write, sheet: Any) -> Iterator[tuple[Path, str]]:
    """Each value that was written, as it stands in the plain data of the loaded sheet."""
    if write.between:
        yield write.path, write.value
        return
    path, held = list[str](), sheet
    for step in write.path:
        step, held = _inside(held, step)
        path.append(step)
    yield from _leaves(tuple(path), write.value, held)


def indexed(value: Any) -> Any:
    """Plain data with each list of named entries as a table, so that none need be searched."""
    table = by_name(value) if value else None
    return {key: indexed(held) for key, held in table.items()} if table else value


def _inside(held: Any, step: str) -> tuple[str, Any]:
    table = by_name(held) or {}
    key = step if step in table else same(step, table)
    return (step, None) if key is None else (key, table[key])


def _leaves(path: Path, written: Any, held: Any) -> Iterator[tuple[Path, str]]:
    parts = by_name(written) if isinstance(written, dict | list) else None
    if parts and by_name(held):
        for step, part in parts.items():
            key, inner = _inside(held, step)
            yield from _leaves((*path, key), part, inner)
    elif parts == {} and held is not None:
        yield path, "listed"
    elif isinstance(held, bool):
        yield path, "yes" if held else "no"
    elif isinstance(held, dict):
        yield path, in_words({key: each for key, each in held.items() if each}, ", ")
    else:
        yield path, "none" if held in (None, []) else in_words(held, ", ")
