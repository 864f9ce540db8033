"""The bodies that the API accepts. Their docstrings go into the OpenAPI document."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Seed = Annotated[int, Meta(ge=-(2**62), le=2**62)]
Typed = tuple[int | Literal["?"], ...]


class MoveBody(Struct, kw_only=True, forbid_unknown_fields=True):
    """With `seen`, your seat's revision, a request is refused if it has gone stale."""

    seen: int | None = None


class SavingBody(MoveBody, kw_only=True):
    what_if: bool = False
    ticket: str | None = None


class RollingBody(SavingBody, kw_only=True):
    dice: Typed | None = None
    totals: Typed | None = None
    seed: Seed | None = None

    def given(self) -> dict[str, Any]:
        """Its dice, as a request takes them."""
        dice, totals = (
            None if n is None else ",".join(map(str, n)) for n in (self.dice, self.totals)
        )
        return {"dice": dice, "totals": totals, "seed": self.seed}


class PlayBody(RollingBody, kw_only=True):
    """Sent again with the same `ticket`, it gives the first result and rolls nothing."""

    args: dict[str, Any] = {}
    choose: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    note: str = ""
    secret: bool = False
    label: str = ""
    """An offer's own keys are ignored, so that it can be posted as it is."""
    action: str = ""
    words: dict[str, str] = {}


class OddsBody(Struct, kw_only=True, forbid_unknown_fields=True):
    """Exact odds if they can be had, unless `simulate` gives a number of trials."""

    args: dict[str, Any] = {}
    choose: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    seed: Seed | None = None
    simulate: Annotated[int, Meta(ge=1, le=100_000)] | None = None


class ValuesBody(Struct, kw_only=True, forbid_unknown_fields=True):
    """`args` holds whatever has been chosen so far."""

    field: str
    args: dict[str, Any] = {}


class AnswerBody(RollingBody, kw_only=True):
    """`id` is needed only when several choices are waiting."""

    value: str | int
    id: str | None = None


class CancelBody(SavingBody, kw_only=True):
    id: str | None = None


class ScriptBody(SavingBody, kw_only=True):
    """Commands, one a line, played as one turn."""

    script: str
    seed: Seed | None = None
