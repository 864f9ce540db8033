"""How the command behaves in a shell."""

import os
import pty
import re
import signal
import subprocess
import sys
import time

import click
import pytest

from dantian.cli.root import root
from dantian.render.text import width_of
from tests.kit import COMMAND, spawn
from tests.sheets import ATTACK, CYCLE


def on_terminal(*words, typed=b"", **env):
    ours, theirs = pty.openpty()
    settings = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"} | env
    with subprocess.Popen(
        [*COMMAND, *map(str, words)], stdin=theirs, stdout=theirs, stderr=theirs, env=settings
    ) as process:
        os.close(theirs)
        os.write(ours, typed)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:
            pass
    os.close(ours)
    return process.returncode, shown.decode()


def every_command(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield *path, name
        if isinstance(command := group.get_command(context, name), click.Group):
            yield from every_command(command, (*path, name))


def test_every_help_has_an_example(bare):
    for path in [(), ("rules", "set"), *every_command(root)]:
        assert f"Example:\n  {' '.join(['dantian', *path])}" in bare.text("", *path, "--help"), path


def test_version_and_slips(bare):
    assert re.fullmatch(r"dantian \d+\.\d+\.\d+\n", bare.text("--version"))
    assert '"unending"' in bare.refused("unendng week")
    assert '"cycle"' in bare.refused("unending cycel")
    assert "dantian new" in bare.refused("show")


def test_which_campaign_is_meant(bare, monkeypatch):
    bare("new a.dantian --game qi")
    assert bare("show")["game"] == "qi"
    assert "campaign of Qi" in bare.refused("unending week")
    bare("new b.dantian --game seln")
    assert "a.dantian and b.dantian" in bare.refused("show")
    monkeypatch.setenv("DANTIAN_CAMPAIGN", "b.dantian")
    assert (bare("show")["game"], bare("show -c a.dantian")["game"]) == ("seln", "qi")


def test_a_plain_roll_loads_nothing_heavy():
    code = "import sys; from dantian.cli import run; run(['roll', '1d20']); print(*sys.modules)"
    loaded = set(
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout.split()
    )
    heavy = {
        "numpy",
        "flint",
        "starlette",
        "jinja2",
        "uvicorn",
        "multiprocessing",
        "importlib.metadata",
        "wcwidth",
    }
    assert "dantian.dice" in loaded
    assert {name for name in loaded if name in heavy or name.startswith("dantian.games.")} == set()


def test_colour_only_on_a_terminal_that_wants_it(quest):
    words = "-c", quest.path, "show", "Mei"
    assert "\x1b[" in on_terminal(*words)[1]
    assert "\x1b[" not in on_terminal(*words, NO_COLOR="1")[1] + spawn(*words).out


@pytest.mark.parametrize("words", ["show Mei", "odds 3d6 2d10", f"{CYCLE} --seed 1", "rules"])
def test_a_narrow_terminal(quest, words):
    _, shown = on_terminal("-c", quest.path, *words.split(), COLUMNS="40", NO_COLOR="1")
    assert 20 < max(map(width_of, shown.splitlines())) <= 40


def test_a_terminal_asks(vault):
    status, shown = on_terminal(
        "-c", vault.path, *ATTACK.split(), "--dice", "5,5", typed=b"Parry\nnone\n"
    )
    assert (status, "There is no option" in shown) == (0, True)
    assert vault("log")["entries"][-1]["result"]["damage"] == 4


def test_a_console_that_is_not_utf8(quest):
    quest("set Mei name 梅")
    old = {"PYTHONIOENCODING": "cp1252"}
    assert (
        "...."
        in spawn("-c", quest.path, "show", env=old).out
        + spawn("-c", quest.path, "show", "梅", env=old).out
    )
    assert "\\u6885" in spawn("-c", quest.path, "show", "--json", env=old).out
    assert "梅" in spawn("-c", quest.path, "export", env=old).out


def test_a_closed_pipe_is_quiet():
    line = f"{COMMAND[0]} odds 100d100 --format csv | head -1"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (done.stdout.startswith("\ufeffof,method"), done.stderr) == (True, "")


def test_completion_offers_commands_and_names(quest):
    def offered(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        env = words | {"_DANTIAN_COMPLETE": "bash_complete", "DANTIAN_CAMPAIGN": str(quest.path)}
        return spawn(env=env).out.split()

    assert offered("dantian unending cyc") == ["plain,cycle"]
    assert offered("dantian unending cycle M") == ["plain,Mei"]


def test_ctrl_c_stops_long_work_and_its_workers(quest):
    words = [*COMMAND, "-c", quest.path, *CYCLE.split(), "--simulate", "9000000", "--workers", "2"]
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        while not subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout:
            time.sleep(0.1)
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stderr.read().strip(), process.wait()) == ("dantian: Stopped.", 130)
