"""The manual's commands and programs run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.kit import ROOT, dantian

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A block marked `console` installs, serves or measures, and is left to other tests.
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run_shell(script):
    """Run each line in this process, and give all that was printed."""
    printed = ""
    for command in filter(None, script.splitlines()):
        # What every shell reads alike: plain words and double quotes, on one line.
        bare = re.sub(r'"[^"$`\\]*"| #.*', "", command)
        assert re.fullmatch(r"dantian [\w .,:=+*/?!%-]*", bare), command
        ran = dantian(*shlex.split(command, comments=True)[1:])
        assert ran.status in (0, 3), f"{command}\n{ran.err}"
        printed += ran.out + ran.err
    return printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_as_written(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    text, printed, program = page.read_text(encoding="utf-8"), "", ""
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if saved := re.search(r" as `([\w.-]+)`:\s*$", text[: block.start()]):
            Path(saved[1]).write_text(code, encoding="utf-8")
        elif language == "sh":
            printed += run_shell(code)
        elif language == "python" and page.name == "python.md":
            program += code
        elif language == "text" and printed:
            shown = [line for line in map(str.strip, code.splitlines()) if "..." not in line]
            assert [line for line in shown if line not in printed] == []
    if program:
        (tmp_path / "program.py").write_text(program, encoding="utf-8")
        subprocess.run([sys.executable, "program.py"], check=True)
    links = re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", text))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_is_up_to_date(tmp_path):
    """To bring it up to date, run docs/reference/generate.py."""
    # In a process of its own, since `typing` keeps the first order that it sees of equal choices.
    subprocess.run([sys.executable, ROOT / "docs/reference/generate.py", tmp_path], check=True)
    made = {page.name: page.read_bytes() for page in tmp_path.glob("*.md")}
    assert made == {page.name: page.read_bytes() for page in ROOT.glob("docs/reference/*.md")}


def test_adding_a_game_prints_the_package_that_is_tested():
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    source = "".join(
        p.read_text(encoding="utf-8")
        for p in (ROOT / "examples" / "pearls").rglob("*.[pt][yo]*")
        if p.suffix in (".py", ".toml")
    )
    blocks = [code for language, code in BLOCK.findall(page) if language in ("python", "toml")]
    assert blocks
    assert [code for code in blocks if code not in source] == []
