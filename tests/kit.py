"""Plays a campaign through the real command line, in this process."""

import contextlib
import io
import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from dantian.chance.sample import Sample
from dantian.cli import run
from dantian.commands.script import read_play
from dantian.games import load_game
from dantian.play.run import run as run_play

ROOT = Path(__file__).parent.parent
COMMAND = [str(Path(sys.executable).with_name("dantian"))]


@dataclass
class Ran:
    status: int
    out: str
    err: str


def dantian(*words):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([str(word) for word in words])
    return Ran(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


class GM:
    """Someone at the keyboard, with one campaign or with none."""

    def __init__(self, path=None):
        self.path = path

    @classmethod
    def start(cls, folder, sheets):
        """`sheets` is a game's id for its starter sheets, a path, or the text of a file."""
        if isinstance(sheets, Path):
            sheets = sheets.read_text(encoding="utf-8")
        elif sheets.isidentifier():
            sheets = load_game(sheets).starter()
        source = folder / f"sheets-{len(list(folder.iterdir()))}.toml"
        source.write_text(sheets, encoding="utf-8")
        made = dantian("new", source.with_suffix(".campaign"), "--from", source)
        assert made.status == 0, made.err
        return cls(source.with_suffix(".campaign"))

    def run(self, line, *more):
        return dantian(*(["-c", self.path] if self.path else []), *shlex.split(line), *more)

    def _expect(self, status, line, *more):
        ran = self.run(line, *more)
        assert ran.status == status, f"{line}\nexit {ran.status}: {ran.err}{ran.out}"
        return ran

    def __call__(self, line, *more):
        """Run a command that must succeed, and give its JSON."""
        return json.loads(self._expect(0, line, *more, "--json").out)

    def result(self, line, *more):
        return self(line, *more)["result"]

    def text(self, line, *more):
        return self._expect(0, line, *more).out

    def show(self, name, *more):
        return self("show", name, *more)

    def odds(self, line, *more):
        return self(line, *more, "--odds")["odds"]

    def pending(self, line, *more):
        """Run a command that must stop at a question, and give the question."""
        return json.loads(self._expect(3, line, *more, "--json").out)["pending"]

    def refused(self, line, *more):
        """Run a command that must be refused with nothing changed, and give the message."""
        before = self.path and (self.text("export"), self("log -n 1"))
        message = self._expect(2, line, *more).err
        assert before == (self.path and (self.text("export"), self("log -n 1")))
        return message


def spawn(*words, under=(), env=None, **how):
    """Run the command in a process of its own."""
    done = subprocess.run(
        [*under, *COMMAND, *map(str, words)],
        capture_output=True,
        stdin=subprocess.DEVNULL,
        env=os.environ | (env or {}),
        timeout=120,
        **how,
    )
    return Ran(
        done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    )


def played(world, line, tape=None):
    """Run one command's rule on a world, with no campaign. Gives the `Run`."""
    return run_play(read_play(line, world.game), world, tape or Sample("0"))
