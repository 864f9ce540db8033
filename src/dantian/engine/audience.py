"""Who may learn a thing. The GM always may."""

from typing import Final

from msgspec import Struct

Audience = tuple[str, ...]
"""The characters who may know. A rule names them, and the log holds their ids."""

EVERYONE: Final[Audience] = ("*",)
GM: Final[Audience] = ()

PARTY: Final = "*party"
"""In an audience: every player's character, those who join later too."""

READERS: Final = "*readers"
"""In a logged audience: all the players of the day knew it, so it can be posted."""

WHISPER: Final = "*whisper"
"""In a rule's audience: it is never posted, even if it reaches the only player."""


def both(first: Audience, second: Audience) -> Audience:
    """Those who are in both audiences. If the first is a whisper, it stays one."""
    if first == EVERYONE:
        return second
    if second == EVERYONE:
        return first
    return tuple(filter({*second, WHISPER}.__contains__, first))


def either(*audiences: Audience) -> Audience:
    """Those who are in any of the audiences."""
    if EVERYONE in audiences:
        return EVERYONE
    return tuple(dict.fromkeys(who for audience in audiences for who in audience))


def only(to: Audience) -> list[str]:
    """How the GM's view marks what not everyone hears: one mark, or none."""
    more = f" and {len(to) - 3} more" if len(to) > 3 else ""
    return [] if to == EVERYONE else [f"{', '.join(to[:3]) or 'GM'}{more} only"]


class Viewer(Struct, frozen=True):
    """Someone other than the GM: one character, or a reader, who knows what all players know."""

    names: tuple[str, ...]
    marks: frozenset[str]
    """What stands for them in an audience: a character's id, the party or the readers."""
    id: str = ""
    """The character's, or "" for a reader."""

    def hears(self, to: Audience) -> bool:
        if to == EVERYONE or not self.marks.isdisjoint(to):
            return True
        return bool(self.names) and all(name in to for name in self.names)

    def __str__(self) -> str:
        return self.names[0] if self.id else "the party"
