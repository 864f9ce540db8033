"""Campaigns saved by a release open whole, for ever. Never regenerate the files in `format-N`."""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from dantian.seat import Amend, Campaign
from dantian.store.schema import FORMAT
from tests.kit import GM

FIRST_FIVE = ("unending", "seln", "qi", "elemental", "flamepunk")
FROZEN = Path(__file__).parent / "format-1"
RELEASED = [*product(FIRST_FIVE, range(1, FORMAT + 1)), *product(["plain"], range(3, FORMAT + 1))]
STORIES = ("renames", "match")


def lost(found, saved, path=""):
    """What was saved and is no longer there. A later version may add keys."""
    if isinstance(saved, dict) and isinstance(found, dict):
        parts = ((found.get(key, "nothing"), held, f"{path}.{key}") for key, held in saved.items())
    elif isinstance(saved, list) and isinstance(found, list) and len(found) == len(saved):
        parts = ((*pair, f"{path}.{n}") for n, pair in enumerate(zip(found, saved, strict=True)))
    else:
        return [] if found == saved else [(path, saved, found)]
    return [loss for part in parts for loss in lost(*part)]


def opened(name, tmp_path, format=1):
    frozen = FROZEN.with_name(f"format-{format}")
    saved = json.loads((frozen / f"{name}.json").read_text(encoding="utf-8"))
    return GM(Path(shutil.copy(frozen / f"{name}.dantian", tmp_path / "old.dantian"))), saved


def sheets_lost(gm, start, saved):
    """The sheets are compared as they load today, since a game may have respelled a key."""
    import tomli_w

    saved = {key: held for key, held in saved.items() if key not in ("waiting", "rules")}
    today = start(tomli_w.dumps(saved))("export")
    # A ballot's ids are its own campaign's.
    return lost(gm("export"), {k: saved[k] if k == "ballot" else today[k] for k in saved})


def test_a_released_ballot_is_voted_on(tmp_path, written):
    gm, _ = opened("unending", tmp_path, 2)
    assert "[ ] Go on" in gm.text("ballot --again")
    (pick,) = gm("vote --preview", written("[X] Go on\n3 votes\n[X] Stay\n1 vote"))["picks"]
    assert pick["moves"] == ["Yield: Gu Wen"]


def faces(entry):
    return [roll["faces"] for roll in entry["rolls"]]


@pytest.mark.parametrize(("name", "format"), [*RELEASED, *product(STORIES, [1])])
def test_a_released_campaign_opens_whole(name, format, tmp_path, start):
    gm, saved = opened(name, tmp_path, format)
    assert sheets_lost(gm, start, saved["now"]) == []
    assert lost(gm("log --all")["entries"], saved["log"]) == []
    waiting = saved["waiting"] if name in STORIES else [saved["waiting"]]
    assert lost(gm("show")["waiting"], waiting) == []
    assert gm.text("post --format bbcode --yes")

    answered = gm.run("answer --json", saved.get("answer", "auto"))
    assert answered.status in (0, 3), answered.err
    assert "not asked" not in answered.out
    kept = faces(saved["log"][-1])
    assert faces(json.loads(answered.out))[: len(kept)] == kept

    while gm.run("undo").status == 0:
        pass
    assert sheets_lost(gm, start, saved["start"]) == []
    while gm.run("redo").status == 0:
        pass
    assert faces(gm("log -n 1")["entries"][0]) == faces(json.loads(answered.out))[len(kept) :]


@pytest.mark.parametrize(("game", "format"), [each for each in RELEASED if each[1] > 1])
def test_its_links_and_secrets_hold(game, format, tmp_path):
    gm, saved = opened(game, tmp_path, format)
    assert lost(gm("log --all --as", saved["player"])["entries"], saved["heard"]) == []
    with Campaign.open(gm.path) as campaign:
        assert {link.seat: link.token for link in campaign.links()} == saved["links"]


@pytest.mark.parametrize(("game", "format"), RELEASED)
def test_its_seal_goes_on_and_can_be_proved(game, format, tmp_path, written):
    gm, saved = opened(game, tmp_path, format)
    assert gm("verify", written(gm.text("reveal --yes"), "proof.json"))["dice"] == saved["sealed"]


def test_the_file_as_it_was_is_kept_beside_it(tmp_path):
    gm, _ = opened("renames", tmp_path)
    gm("show")
    gm("show")
    (copy,) = tmp_path.glob("*.bak")
    with (
        closing(sqlite3.connect(copy)) as new,
        closing(sqlite3.connect(FROZEN / "renames.dantian")) as old,
    ):
        assert list(new.iterdump()) == list(old.iterdump())


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    def fail(*_):
        raise KeyboardInterrupt

    gm, _ = opened("renames", tmp_path)
    monkeypatch.setattr("dantian.store.migrations.format1._Migration._links", fail)
    with pytest.raises(KeyboardInterrupt):
        Campaign.open(gm.path)
    assert gm.path.read_bytes() == (FROZEN / "renames.dantian").read_bytes()


def test_secrets_follow_the_character_and_not_the_name(tmp_path):
    gm, _ = opened("renames", tmp_path)
    assert "dice aside" in gm.text("log --all --as Cinder")
    assert "dice aside" not in gm.text("log --all --as Tinder")
    assert "Ambush" not in gm.text("log --all --as Cinder")


def test_links_survive_unless_their_name_has_changed_hands(tmp_path):
    gm, saved = opened("renames", tmp_path)
    with Campaign.open(gm.path) as campaign:
        seats = {name: campaign.seat_with(token) for name, token in saved["links"].items()}
        assert seats.pop("").is_gm
        assert seats.pop("Tinder") is None
        assert {name: seat.name for name, seat in seats.items()} == {name: name for name in seats}
        assert "Cinder" in seats


def test_what_was_posted_is_not_posted_again(tmp_path):
    gm, _ = opened("renames", tmp_path)
    post = gm("post --full")
    assert "hums" not in json.dumps(post)
    assert len(post["corrections"]) == 1


def test_an_old_entry_is_amended_on_its_dice_across_later_renames(tmp_path):
    gm, saved = opened("renames", tmp_path)
    four = next(e for e in saved["log"] if e["rolls"] and e["rolls"][0]["notation"] == "4d6")
    assert faces(gm(f"amend {four['entry']} 5d6"))[0][:4] == faces(four)[0]
    assert faces(gm("answer none"))[0] == [5, 5, 6]


@pytest.mark.parametrize("name", [*FIRST_FIVE, *STORIES])
def test_new_wording_is_no_correction_of_an_old_entry(name, tmp_path):
    gm, _ = opened(name, tmp_path)
    gm("post")
    with Campaign.open(gm.path) as campaign:
        first = next(e for e in campaign._chronicle.history.after(0) if e.status == "live")
        campaign.seat().request(Amend(first.id, note="Reworded", line=first.steps[0].line))
    assert len(gm("post")["corrections"]) <= 1


def test_an_old_proof_still_verifies_and_can_be_had_again(tmp_path, written):
    gm, _ = opened("renames", tmp_path)
    old = json.loads((FROZEN / "proof-1.json").read_text(encoding="utf-8"))
    assert gm("verify", FROZEN / "proof-1.json")["uses"] == {"public": 3, "secret": 1}
    again = json.loads(gm.text("proof 1"))
    assert [die["face"] for die in again["dice"]] == [die["face"] for die in old["dice"]]
    assert gm("verify", written(json.dumps(again), "again.json"))["valid"]


def test_a_name_that_outlived_its_sheet_survives_undo_and_redo(tmp_path):
    gm = GM(Path(shutil.copy(FROZEN / "relationships.dantian", tmp_path / "old.dantian")))
    shown = []
    while not shown or gm.run("undo").status == 0:
        shown.append(gm.show("Lan Yue")["relationships"])
    assert [each["Gu Wen"] for each in shown[:-1]] == [-3] * 4
    for expected in shown[-2::-1]:
        gm("redo")
        assert gm.show("Lan Yue")["relationships"] == expected
    assert "id:" not in json.dumps(shown)
