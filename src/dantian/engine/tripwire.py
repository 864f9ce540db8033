"""A stand-in for a value that a rule must not use, which raises at any use of it."""

from collections.abc import Callable
from typing import Any, NoReturn

_USES = """bool int index float hash iter len contains getitem call str format reversed neg pos abs
    round floor ceil eq ne lt le gt ge add radd sub rsub mul rmul truediv rtruediv floordiv
    rfloordiv mod rmod pow rpow or ror and rand"""


def tripwire(error: Callable[[], Exception], pickled_as: str = "", *, typed: bool = False) -> Any:
    """If `typed`, asking what kind of thing it is counts as a use too."""

    def trip(*_: object) -> NoReturn:
        raise error()

    def attribute(_: object, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("__") else error()

    methods: dict[str, Any] = {f"__{use}__": trip for use in _USES.split()}
    methods |= {"__getattr__": attribute, "__reduce__": lambda _: pickled_as}
    methods |= {"__class__": property(trip)} if typed else {}
    return type("Tripwire", (), methods | {"__module__": getattr(error, "__module__", __name__)})()
