"""Telling a rule's own words from the names that are spelled like them.

In "Guard 3 against 5" the rule may mean a defence, or a stranger whose true name is Guard. So the
rule is run again on the same dice, with the stranger called something else. Wherever the word is
still there, it is the rule's own.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from msgspec import structs

from dantian.engine.prose import reworded, texts_in
from dantian.engine.table import Table
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.mentions import AS_WRITTEN, relabelling
from dantian.play.run import Performance
from dantian.store.ledger import Kept

_OTHER = "qzx"


def with_own_words_kept(
    done: Performance, doubtful: Collection[str], whole: Iterable[str]
) -> dict[str, str]:
    """Texts of a run, each with `AS_WRITTEN` before those `doubtful` names that are mere words.

    `whole` has the longer names that they may be part of. A text that cannot be told is left out.
    """
    same = {name: name for name in whole}
    renamed = relabelling(same | {name: name + _OTHER for name in doubtful})
    rows = {
        id: structs.replace(row, name=row.name + _OTHER) if row.name in doubtful else row
        for id, row in done.world.rows.items()
    }
    play = structs.replace(done.play, args=done.run.bound.logged(Table(done.world)))
    rolls = reworded(tuple(done.tape.rolls), renamed)
    kept = Kept(rolls, reworded(done.tape.picks_to_keep(), renamed))
    answers = reworded(list(done.tape.answers), renamed)
    again = Performance(play, World(done.world.game, rows), done.rules, answers, kept, done.resumed)
    try:
        table = again.go().run.table
    except Refused:
        return {}
    back = same | {name + _OTHER: name for name in doubtful}
    as_first_told = relabelling(back)
    kept_as_words = relabelling(back | {name: AS_WRITTEN + name for name in doubtful})
    texts = texts_in((table.heading, table.blocks))
    return {as_first_told(text): kept_as_words(text) for text in texts}
