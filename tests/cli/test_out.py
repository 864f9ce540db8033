"""Writing a file never costs the GM one of their own, and never leaves half of one."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dantian.cli import run
from dantian.seat import Campaign
from tests.kit import ROOT


def test_only_what_dantian_wrote_is_replaced(quest):
    quest.text("ballot --no-odds --out ballot.txt")
    quest.text("log --out ballot.txt")
    Path("ballot.txt").write_text("[ ] My own option")
    assert "--overwrite" in quest.refused("ballot --no-odds --out ballot.txt")
    assert Path("ballot.txt").read_text() == "[ ] My own option"
    quest.text("show --out ballot.txt --overwrite")
    assert "Mei" in Path("ballot.txt").read_text("utf-8")


@pytest.mark.parametrize("command", ["roll 1d6", "post", "export --format xlsx"])
def test_a_refusal_comes_before_anything_is_done(quest, written, command):
    before = quest.path.read_bytes()
    assert "--overwrite" in quest.refused(f"{command} --out", mine := written("Mine"))
    assert (mine.read_text(), quest.path.read_bytes()) == ("Mine", before)


def test_an_input_is_kept_even_if_dantian_wrote_it(quest):
    quest.text("show --out ch.txt")
    assert "reads" in quest.refused("post --into ch.txt --out", Path("ch.txt").resolve())


def test_a_full_disk_leaves_the_chapter_whole(quest, written, monkeypatch, capsys):
    def half(path, data):
        with path.open("wb") as file:
            file.write(data[:3])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    chapter = written("A long chapter. {{update}}", "ch.txt")
    monkeypatch.setattr(Path, "write_bytes", half)
    words = ["post", "--into", "ch.txt", "--out", "ch.txt", "--overwrite"]
    assert run(["-c", str(quest.path), *words]) == 1
    assert "ch.txt cannot be written" in capsys.readouterr().err
    assert chapter.read_text() == "A long chapter. {{update}}"
    assert not list(Path().glob("*.part"))


KILLED_WHILE_COPYING = """
import os, pathlib, sqlite3
from dantian.seat import Campaign

class Dying(sqlite3.Connection):
    def backup(self, target):
        super().backup(target, pages=1, progress=lambda *_: os._exit(9))

connect = sqlite3.connect
sqlite3.connect = lambda *args, **how: connect(*args, **how, factory=Dying)
Campaign.open(pathlib.Path("old.dantian"))
"""


def test_a_kill_while_a_migration_copies_leaves_no_bad_copy():
    original = min((ROOT / "tests/store/format-1").glob("*.dantian"))
    shutil.copyfile(original, "old.dantian")
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_COPYING], check=False).returncode == 9
    assert not list(Path().glob("*.bak"))
    with Campaign.open(Path("old.dantian")):
        assert Path("old.dantian.format-1.bak").stat().st_size == original.stat().st_size
    assert not list(Path().glob("*.part*"))
