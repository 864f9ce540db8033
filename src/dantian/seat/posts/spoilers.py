"""Secret names that are still in what readers are about to get."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2s

from msgspec import Struct, json

from dantian.engine import Character, Sheet
from dantian.engine.prose import texts_in, things_on
from dantian.engine.sheets import Scene, key_of
from dantian.engine.unseen import entry_names
from dantian.engine.veil import VeiledWorld
from dantian.engine.world import World
from dantian.errors import Illegal, Way
from dantian.mentions import finder, spellings, telling_parts
from dantian.names import fold
from dantian.play.chronicle import Chronicle

_PASSED = "passed spoilers"
_CONTEXT, _MOST_LISTED = 30, 8
_AFTER = re.compile("['’]s | (of|from|to|for) ")
"""A thing that is named after someone, as "Mo Yan's letter" is, does give them away."""

_TRUE_NAME = re.compile(r"(?:[Tt]rue|[Rr]eal|[Ss]ecret) (?:[Nn]ame|[Ii]dentity): *(\w[\w '’]*)")


class Spoiler(Struct, frozen=True):
    name: str
    """The true name of a sheet, or of something laid in secret."""
    why: str
    """What players know of it."""
    written: str
    where: str
    """The words round it."""

    @property
    def key(self) -> str:
        return blake2s(f"{self.name}\n{self.where}".encode(), digest_size=8).hexdigest()

    def __str__(self) -> str:
        return f'"{self.where}" may name {self.name}, {self.why}.'


def spoilers_in(chronicle: Chronicle, content: object, world: World | None = None) -> list[Spoiler]:
    """Each secret name, whole or in part, in some blocks and texts, unless the GM has passed it."""
    world = world or chronicle.world()
    rows = world.rows.values()
    noted = [*_noted(world)]
    if not (noted or any(r.secretive or r.has_unseen or r.two_faced for r in rows)):
        return []
    known = VeiledWorld(world, world.readers())
    public = [name for _, name in known.every_key([Sheet.section])]
    text = "\n".join(dict.fromkeys(texts_in(content)))
    words = {word for name in public for word in fold(name).split()}
    passed = set(json.decode(chronicle.store[_PASSED] or "[]"))
    secrets = [(s.name, why, _spelled(s, text, words)) for s, why in _secrets(world, known)]
    secrets += ((name, why, spellings(text, [name])) for name, why in _unseen(world, known))
    secrets += ((name, why, spellings(text, [name], any_case=True)) for name, why in noted)
    ties = {each.key: each for each in _ties(world, known, text) if each.key not in passed}
    if not any(written for _, _, written in secrets):
        return [*ties.values()]
    # "Dew Pearl" gives no one away, and nor does "Guard captain".
    things = (
        n for n in (*public, *things_on(known.players())) if n in text and not _AFTER.search(n)
    )
    whole = [found.span() for found in finder(things).finditer(text)]
    found = (
        Spoiler(name, why, place[0], _round(text, *place.span()))
        for name, why, written in secrets
        if written
        for place in finder(written).finditer(text)
        if not any(first <= place.start() and place.end() <= last for first, last in whole)
    )
    distinct = {each.key: each for each in found} | ties
    return [each for each in distinct.values() if each.key not in passed]


def _noted(world: World) -> Iterator[tuple[str, str]]:
    """The names that the GM's notes give away, as a pasted "True name: Teng Huan" does."""
    for row in world.rows.values():
        sheet = world.get((row.section, row.name)) if _TRUE_NAME.search(row.body) else None
        for name in _TRUE_NAME.findall(sheet.notes) if isinstance(sheet, Sheet) else ():
            yield name.strip(), f"the true name of {row.name}"


def _ties(world: World, known: VeiledWorld, text: str) -> Iterator[Spoiler]:
    """What ties a mask to its wearer: a technique of theirs, or a word of their name.

    If players know the wearer as someone else, it takes a line that has the mask as well.
    """
    for sheet in world.two_faced():
        arts = _arts(world, known, sheet)
        for line in text.splitlines():
            faces = [face for face in sheet.masks if fold(face) in fold(line)]
            for face in faces or (sheet.masks[-1:] if sheet.unmet else ()):
                for art in spellings(line, arts):
                    yield Spoiler(sheet.name, f"who has it under the mask of {face}", art, art)
                    line = line.replace(art, "…")
                own = (part for part in telling_parts(sheet.name) if part not in face)
                if faces and (written := next(iter(spellings(line, own)), None)):
                    where = _round(line, at := line.index(written), at + len(written))
                    yield Spoiler(
                        sheet.name, f"in one line with the mask of {face}", written, where
                    )


def _arts(world: World, known: VeiledWorld, sheet: Character) -> list[str]:
    """What they hold that has a sheet of its own, as a technique does, and that no player has."""
    common = {name for player in known.players() for name in texts_in(player)}
    held = set(texts_in(sheet)) - common
    keys = world.every_key([Sheet.section])
    return [name for section, name in keys if name in held and section not in world.game.characters]


def _secrets(world: World, known: VeiledWorld) -> Iterator[tuple[Sheet, str]]:
    for row in world.rows.values():
        if row.hidden or row.aliased or row.unmet:
            sheet = world.get((row.section, row.name))
            assert isinstance(sheet, Sheet)
            label = known.label(key_of(sheet))
            if label is None:
                yield sheet, "whom players have not met" if sheet.unmet else "which is hidden"
            elif label != sheet.name and not sheet.name_known:
                yield sheet, f"which players know as {label}"


def _unseen(world: World, known: VeiledWorld) -> Iterator[tuple[str, str]]:
    """What was laid in secret, unless players know something else of that name."""
    holders = [world.get((row.section, row.name)) for row in world.rows.values() if row.has_unseen]
    public = {name for each in known.players() for name in entry_names(each)} if holders else ()
    for holder in holders:
        assert isinstance(holder, Sheet | Scene)
        where = holder.name if isinstance(holder, Sheet) else "the scene"
        yield from ((n, f"a secret of {where}") for n in holder.unseen if n not in public)


def _spelled(sheet: Sheet, text: str, public: set[str]) -> dict[str, str]:
    """How the text spells its name. Of a secret character, one word of the name is enough."""
    person = isinstance(sheet, Character) and (bool(sheet.masks) or not sheet.unmet)
    found = spellings(text, [sheet.name], any_case=person and bool(sheet.alias))
    telling = (part for part in telling_parts(sheet.name) if fold(part) not in public)
    return found | spellings(text, telling) if person else found


def _round(text: str, start: int, end: int) -> str:
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    return f"{before}{text[start:end]}{after}".strip()


def let_pass(chronicle: Chronicle, spoilers: Sequence[Spoiler]) -> None:
    """Remember that the GM means readers to see these, so as not to ask again."""
    with chronicle.store.writing(counted=False):
        passed = json.decode(chronicle.store[_PASSED] or "[]")
        chronicle.store[_PASSED] = json.encode([*passed, *(s.key for s in spoilers)]).decode()


def refusal(spoilers: Sequence[Spoiler]) -> Illegal:
    more = len(spoilers) - _MOST_LISTED
    lines = [*map(str, spoilers[:_MOST_LISTED]), *([f"And {more} more."] if more > 0 else [])]
    cause = "\n  ".join(["This may give a secret away:", *lines])
    return Illegal(cause + "\n", Way("let readers see it", "yes"), field="yes")
