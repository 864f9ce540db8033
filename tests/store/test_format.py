"""Campaigns saved in format 1 open whole, for ever. Never regenerate the files in `format-1`."""

import json
import shutil
from pathlib import Path

import pytest

from dantian.games import BUILT_IN
from tests.kit import GM

FROZEN = Path(__file__).parent / "format-1"


def holds(found, saved):
    """Whether everything that was saved is still there. A later version may add keys."""
    if isinstance(saved, dict):
        return all(key in found and holds(found[key], value) for key, value in saved.items())
    if isinstance(saved, list):
        return len(found) == len(saved) and all(map(holds, found, saved))
    return found == saved


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_format_1_campaign_opens_whole(game, tmp_path, written):
    saved = json.loads((FROZEN / f"{game}.json").read_text(encoding="utf-8"))
    gm = GM(shutil.copy(FROZEN / f"{game}.dantian", tmp_path / "old"))
    assert holds(gm("export"), saved["now"])
    assert holds(gm("log --all")["entries"], saved["log"])
    assert holds(gm("show")["waiting"], [saved["waiting"]])
    assert gm.text("post --format bbcode")
    assert gm("verify", written(gm.text("reveal --yes"), "proof.json"))["dice"] == saved["sealed"]

    answered = gm.run("answer --json", saved["answer"])
    assert answered.status in (0, 3), answered.err
    faces = [roll["faces"] for roll in json.loads(answered.out)["rolls"]]
    kept = [roll["faces"] for roll in saved["log"][-1]["rolls"]]
    assert faces[: len(kept)] == kept

    while gm.run("undo").status == 0:
        pass
    assert holds(gm("export"), saved["start"])
