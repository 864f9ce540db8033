"""What a seat is shown: typed values for programs, which also know their blocks for people."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, Self, TypeVar, cast

from msgspec import Struct, to_builtins

from dantian.engine import Block

T = TypeVar("T")


class Beside(Generic[T]):
    """An attribute of a view that is no part of its JSON."""

    def __init__(self, default: T | None = None) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: object, owner: type) -> T:
        value: T = cast(Any, getattr(view, "__dict__", {})).get(self._name, self._default)
        return value

    def __set__(self, view: object, value: T) -> None:
        vars(view)[self._name] = value


class View(Struct, kw_only=True, omit_defaults=True, dict=True):
    _blocks = Beside[Callable[[], Iterable[Block]]](list)

    def shown_by(self, blocks: Callable[[], Iterable[Block]]) -> Self:
        self._blocks = blocks
        return self

    def blocks(self) -> list[Block]:
        return list(self._blocks())

    def json(self) -> Any:
        return to_builtins(self)
