"""An amendment changes only what depends on it, and an earlier release's results stand."""

import shutil
from itertools import product
from pathlib import Path

import pytest

from dantian.play import chronicle
from tests.kit import GM

CYCLE = 'unending cycle Yue --at "Cold Kiln"'
FIRST_FIVE = ("unending", "seln", "qi", "elemental", "flamepunk")
FROZEN = Path(__file__).parent.parent / "store"


@pytest.fixture
def gm(tmp_path):
    return GM.start(tmp_path, "unending")


def logged(gm):
    return gm("log --all")["entries"]


def test_a_new_note_adds_one_entry_and_runs_no_rule(gm, monkeypatch):
    for _ in range(3):
        gm(f"{CYCLE} --totals 1")
    monkeypatch.setattr("dantian.play.turn.Turn.play", None)
    assert gm("amend 1 --note Dusk")["note"] == "Dusk"
    assert [entry["status"] for entry in logged(gm)] == ["amended", "live", "live", "live"]
    gm("undo")
    assert [entry["status"] for entry in logged(gm)] == ["live", "live", "live", "undone"]


def test_only_what_depends_on_a_correction_is_logged_again(gm):
    start = gm.show("Yue")["anam"]
    gm(f"{CYCLE} --totals 1")
    gm("roll 1d6")
    gm("set Bo money=3")
    gm(f"{CYCLE} --totals 2")
    gained = gm.show("Yue")["anam"] - start
    amended = gm("amend 1 --totals 0")
    assert [entry["amends"] for entry in amended["rerun"]] == [4]
    assert start < gm.show("Yue")["anam"] < start + gained
    gm("amend 1 --totals 1")
    assert gm.show("Yue")["anam"] == start + gained
    for _ in range(6):
        gm("undo")
    assert gm.show("Yue")["anam"] == start


def test_an_edit_that_overwrites_a_correction_is_named(gm):
    gm(f"{CYCLE} --totals 1")
    gm("set Yue anam=9")
    assert "Entry 2 sets Lan Yue's anam outright" in gm.text("amend 1 --totals 3")


def test_an_earlier_releases_result_stands_unless_it_is_replayed(gm, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(chronicle, "RELEASE", "0.0.1")
        gm("set Yue skills.Survival.level=3")
        gm("unending check Yue Survival --seed 1")

    def pool():
        return next(e for e in logged(gm) if e["status"] == "live" and e["rolls"])["rolls"][0][
            "notation"
        ]

    assert "Their results stand" in gm.text("amend 1 Yue skills.Survival.level=5")
    assert pool() == "3d10s7"
    gm("amend 1 Yue skills.Survival.level=6 --replay")
    assert pool() == "6d10s7"


@pytest.mark.parametrize(("game", "format"), [*product(FIRST_FIVE, (1, 2))])
def test_a_note_on_any_entry_of_an_old_campaign_changes_nothing_else(game, format, tmp_path):
    gm = GM(Path(shutil.copy(FROZEN / f"format-{format}/{game}.dantian", tmp_path / "old.dantian")))

    def facts():
        live = (entry for entry in logged(gm) if entry["status"] == "live")
        return gm("export"), sorted(repr((e["rolls"], e.get("result"))) for e in live)

    before, done = facts(), 0
    plays = [e for e in logged(gm) if e["status"] == "live" and e["action"] not in ("run", "vote")]
    for entry in [entry for entry in plays if not entry.get("pending")][:40:8]:
        done += gm.run(f"amend {entry['entry']} --note Typo").status == 0
    assert done
    assert facts() == before


def test_a_refused_line_of_a_script_is_not_half_amended(gm, written):
    gm("run", written(f"{CYCLE}\nunending check Yue Survival", "week.txt"))
    before = logged(gm)
    assert gm.run("amend 1 --line 1 --into", "Tidal Palm", "--times", "99").status == 2
    assert logged(gm) == before


def test_undoing_an_amendment_disowns_no_dice_that_still_stand(gm, written):
    gm("run", written("roll 3d6 --dice 1,2,3\nroll 2d8 --dice 7,8", "week.txt"))
    gm("post")
    gm("amend 1 --line 1 3d6+1")
    told = gm.text("log --as Yue")
    assert told.count("amended") == 1
    gm("undo")
    assert "Undone dice" not in gm.text("post --full")
