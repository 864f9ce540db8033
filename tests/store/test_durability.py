"""Real processes, against one file."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.kit import GM, spawn
from tests.sheets import CYCLE

WRITER = """
import sys, dantian
with dantian.Campaign.open(sys.argv[1]) as campaign:
    for _ in range(int(sys.argv[2])):
        campaign.run("set Mei money+=1\\nset Ruan money+=1")
        print(flush=True)
"""


def writer(gm, count):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, gm.path, str(count)], stdout=subprocess.PIPE
    )


def entries_all_whole(gm):
    count = len(gm("log --all")["entries"])
    assert gm.show("Mei")["money"] == gm.show("Ruan")["money"] == count
    return count


def test_many_writers_all_land_and_a_backup_among_them_is_whole(quest, tmp_path):
    writers = [writer(quest, 8) for _ in range(6)]
    writers[0].stdout.readline()
    quest("backup copy")
    assert [(process.communicate(), process.returncode)[1] for process in writers] == [0] * 6
    assert entries_all_whole(quest) == 48
    assert entries_all_whole(GM(tmp_path / "copy")) >= 1
    assert "never overwritten" in quest.refused("backup copy")


def test_a_kill_at_any_moment_leaves_each_action_whole_or_absent(quest):
    moments, acknowledged = random.Random(1), 0
    for _ in range(10):
        with writer(quest, 10_000) as process:
            process.stdout.readline()
            time.sleep(moments.random() / 20)
            process.kill()
            acknowledged += 1 + len(process.stdout.readlines())
        assert entries_all_whole(quest) >= acknowledged


def fails_cleanly(path, status, told, *words, **how):
    before = path.read_bytes()
    ran = spawn("-c", path, *(words or ["note", "x" * 9000]), **how)
    assert (ran.status, ran.out) == (status, ""), ran.err
    assert told in ran.err
    assert "Traceback" not in ran.err
    assert path.read_bytes() == before


def test_a_full_disk(quest):
    size = quest.path.stat().st_size

    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    fails_cleanly(quest.path, 1, "disk is full", preexec_fn=fill)
    assert quest.result(f"{CYCLE} --totals 1")["anam"] == 1


def test_a_read_only_file_can_be_read_and_not_written(quest):
    # Root may write to anything, so it gives up that power first.
    powerless = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    quest.path.chmod(0o400)
    fails_cleanly(quest.path, 1, "read-only", under=powerless)
    assert spawn("-c", quest.path, "show", under=powerless).status == 0


@pytest.mark.parametrize("kept", [0.3, 0.6, 0.999])
def test_a_truncated_file(quest, kept):
    os.truncate(quest.path, int(quest.path.stat().st_size * kept))
    fails_cleanly(quest.path, 1, "damaged or cut short")


def test_foreign_files(written, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE meta (x)")
    for path in (written("Dear diary, " * 50), written("", "empty"), tmp_path / "other.db"):
        fails_cleanly(path, 2, "not a dantian campaign")


def test_a_newer_file(quest):
    with closing(sqlite3.connect(quest.path)) as db:
        db.execute("PRAGMA user_version = 99")
    fails_cleanly(quest.path, 2, "newer dantian, in format 99")


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        (["roll", "999999999d6"], "10,000"),
        (["roll", "1d999999999"], "1,000,000"),
        (["roll", "1+" * 5000], "1,000"),
        (["roll", "(" * 400 + "1" + ")" * 400], "50"),
        (["roll", "999999#1d6"], "100"),
        (["note", "x" * 10_001], "10,000"),
        ([*CYCLE.split(), "--modifier", "luck=+99999"], "10,000"),
        (["run", "huge"], "10 MB"),
        (["import", "huge"], "10 MB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_each_limit_is_refused_under_a_memory_cap(quest, tmp_path, words, limit):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(2 << 30)
    fails_cleanly(quest.path, 2, limit, *words, preexec_fn=capped)
