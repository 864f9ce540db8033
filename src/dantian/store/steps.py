"""What a seat can ask to be played. A turn is one of these, or a script of them."""

from typing import Any, Self

from msgspec import Struct, structs


class Given(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Dice and answers that are given in advance, for one step or for a whole script."""

    dice: str | None = None
    totals: str | None = None
    seed: int | None = None
    choose: tuple[str, ...] = ()
    line: int = 0
    """Where the step stands in its script."""

    @property
    def typed(self) -> bool:
        return (self.dice, self.totals) != (None, None)

    @property
    def brings_dice(self) -> bool:
        return self.typed or self.seed is not None

    def without_dice(self) -> Self:
        return structs.replace(self, dice=None, totals=None, seed=None)


class Play(Given, frozen=True, tag="play"):
    """An action by its id, such as "unending.cycle". A sheet is given by its name or its id."""

    action: str
    args: dict[str, Any] = {}
    rules: tuple[str, ...] = ()
    """House rules for this action alone, each as KEY=VALUE."""
    note: str = ""
    secret: bool = False
    by_player: bool = False
    """Set by a player's seat, for the rules that hold a player to more than the GM."""
    confider: str = ""
    """Set by a player's seat: the id of the character whose `secret` this is, and who hears it."""

    def as_asked(self) -> Self:
        """Without what a seat has set."""
        return structs.replace(self, by_player=False, confider="")


class Answer(Given, frozen=True, tag="answer"):
    """The answer to a waiting choice. `id` is needed only when several are waiting."""

    value: str
    id: str | None = None


class Cancel(Given, frozen=True, tag="cancel"):
    """Drop an action that waits for a choice."""

    id: str | None = None


Step = Play | Answer | Cancel
