"""What Windows does differently, as far as it can be tried on any system."""

import json
import sqlite3
import subprocess
import sys

import pytest

from dantian.store.file import uri_of
from tests.kit import spawn
from tests.sheets import CYCLE

SPAWNING = """
import multiprocessing, dantian.cli
multiprocessing.set_start_method("spawn")
dantian.cli.main()
"""


def test_a_share_has_its_server_in_the_path():
    share = "file://nas/quests/Plum%20Hill%20%232.dantian"  # As `Path.as_uri` gives it on Windows.
    assert uri_of(share) == "file:////nas/quests/Plum%20Hill%20%232.dantian"


def test_workers_need_no_fork(quest):
    words = ["-c", quest.path, *CYCLE.split(), "--simulate", "200", "--seed", "1", "--json"]
    spawned = subprocess.run(
        [sys.executable, "-c", SPAWNING, *words, "--workers", "2"], capture_output=True, check=True
    )
    assert json.loads(spawned.stdout) == quest(f"{CYCLE} --simulate 200 --seed 1 --workers 1")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_files_are_read_as_powershell_and_notepad_save_them(quest, written, encoding):
    script = written("note Zoë’s café\r\nroll 1d1\r\n".encode(encoding))
    assert quest("run", script)["steps"][0]["lines"] == ["Zoë’s café"]


def test_out_writes_utf_8_whatever_the_console_has(quest, tmp_path):
    quest("note 梅花")
    words = ["-c", quest.path, "log", "--out", tmp_path / "log.txt"]
    assert spawn(*words, env={"PYTHONIOENCODING": "cp437"}).status == 0
    assert "梅花" in (tmp_path / "log.txt").read_text(encoding="utf-8")


def test_out_never_overwrites_a_campaign(quest):
    assert "never overwritten" in quest.refused("roll 1d6 --out", quest.path)


def test_no_command_leaves_its_file_open(quest, monkeypatch, tmp_path):
    """Windows cannot move or delete a file that is open."""
    opened, connect = [], sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda *a, **k: opened.append(connect(*a, **k)) or opened[-1]
    )
    for line in (
        CYCLE,
        "show Nobody",
        "backup",
        "post",
        f"{CYCLE} --odds",
        "new b.dantian --game qi",
    ):
        quest.run(line)
    assert opened
    for connection in opened:
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            connection.execute("SELECT 1")


def test_a_macs_shadow_file_is_no_second_campaign(bare, tmp_path):
    bare("new q.dantian --game qi")
    (tmp_path / "._q.dantian").write_bytes(b"\0\5\26\7")
    assert bare("show")["game"] == "qi"


def test_a_phones_dash_is_two_hyphens(quest):
    assert quest.result("unending cycle Mei —at Spring –totals 3")["anam"] == 3
