"""A campaign that a release saved is amended at random, and what that release played stands."""

import shutil
from pathlib import Path
from random import Random

import pytest

from dantian.errors import Refused
from dantian.mentions import MARKS
from dantian.play.chronicle import RELEASE
from dantian.play.replaying import Replayer
from dantian.seat import Amend, Campaign, Play, Redo, Undo
from tests.invariants.evening import told
from tests.invariants.test_invariants import EVENINGS

SAVED = sorted(Path(__file__).parent.parent.glob("store/format-*/*.dantian"))
AMENDMENTS = 6


def results(chronicle):
    """Each standing entry's dice and results, by its place in the order of play."""
    return {
        entry.origin: [([(x.notation, x.value) for x in r.rolls], r.result) for r in entry.reports]
        for entry in chronicle.history.after(0)
        if entry.status == "live"
    }


def sheets(rows):
    return {id: row for id, row in rows.items() if row.section != "waiting"}


def the_past_stands(path, seed):
    random = Random(f"{path.parent.name} {path.stem} {seed}")
    with Campaign.open(Path(shutil.copy(path, "old.dantian"))) as campaign:
        gm, chronicle, states = campaign.seat(), campaign._chronicle, []
        history = chronicle.history
        for number in range(AMENDMENTS):
            before, played = dict(chronicle.world().rows), results(chronicle)
            standing = (entry for entry in history.after(0) if entry.status == "live")
            entry = random.choice([e for e in standing if [*map(type, e.steps)] == [Play]])
            how = random.choice([{"note": f"Typo {number}"}, {"secret": True}, {"dice": "?"}])
            answers = (e for e in history.standing_from(entry) if e.reports[0].resumes)
            deeds = {report.deed for report in entry.reports}
            redone = {entry.origin, *(e.origin for e in answers if e.reports[0].deed in deeds)}
            # What has been played again by this release follows any correction before it.
            redone |= {e.origin for e in history.standing_from(entry) if e.release == RELEASE}
            try:
                reply = gm.request(Amend(entry.id, **how))
            except Refused:
                assert (chronicle.world().rows, results(chronicle)) == (before, played)
                continue
            states.append((before, played))
            if "note" in how:
                assert (sheets(chronicle.world().rows), results(chronicle)) == (
                    sheets(before),
                    played,
                )
            now = results(chronicle)
            assert all(now.get(at) == was for at, was in played.items() if at not in redone), how
            assert not MARKS.search(told(reply) + told(gm.looking_as().posting.post()))
        last = dict(chronicle.world().rows), results(chronicle)
        for state in states[::-1]:
            gm.request(Undo())
            assert (chronicle.world().rows, results(chronicle)) == state
        for _ in states:
            gm.request(Redo())
        assert (chronicle.world().rows, results(chronicle)) == last


@pytest.mark.parametrize("seed", range(EVENINGS))
@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_the_past_stands(path, seed):
    the_past_stands(path, seed)


def test_an_amendment_that_plays_the_past_again_is_caught(monkeypatch):
    monkeypatch.setattr(Replayer, "replayable", lambda _, entries, own: list(entries))
    monkeypatch.setattr("dantian.play.amend._only_retold", lambda *_: False)
    monkeypatch.setattr("dantian.play.amend._check_unchanged", lambda *_: None)
    with pytest.raises(AssertionError):  # noqa: PT012
        for path in SAVED:
            the_past_stands(path, 0)
