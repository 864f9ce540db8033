"""dantian as it is installed, outside the checkout; and a sixth game from its own package."""

import os
import shutil
import subprocess
import sys

import httpx2
import pytest

from dantian.games import BUILT_IN
from tests.kit import ROOT, spawn


def install(what, target):
    # The dependencies and the build backend are those of this environment, so no index is needed.
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-qq",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", target, what], check=True)
    return {"PYTHONPATH": str(target)}


def from_wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def from_git(folder):
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for words in (
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.org commit -m copy",
    ):
        subprocess.run(["git", *words.split()], cwd=folder, check=True, capture_output=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_all_games_and_the_web_table_run_when_installed(source, tmp_path):
    site = tmp_path / "site"
    env = os.environ | install(source(tmp_path / "source"), site)

    def output(*words):
        return subprocess.run(words, env=env, capture_output=True, text=True, check=True).stdout

    assert output(sys.executable, "-c", "import dantian; print(dantian.__file__)").startswith(
        str(site)
    )
    assert (site / "dantian" / "py.typed").exists()
    command = site / "bin" / "dantian"
    for game in BUILT_IN:
        output(command, "new", game, "--game", game, "--starter")
        assert output(command, "-c", game, "show")
    words = [command, "-c", "qi", "serve", "--port", "0"]
    with subprocess.Popen(words, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().split()[-1]
            for url in (link, link.split("/t/")[0] + "/static/js/main.js"):
                assert httpx2.get(url, timeout=60, trust_env=False).status_code == 200
        finally:
            server.terminate()


def test_a_sixth_game_plugs_in(tmp_path):
    env = install(ROOT / "examples" / "pearls", tmp_path / "site")

    def dantian(line):
        return spawn(*line.split(), env=env)

    assert dantian("new sea.dantian --game pearls --starter").status == 0
    # 3d6 reaches 10 in 135 of 216 rolls.
    assert "62.50%" in dantian("pearls dive Mira --at Old --odds --as Mira").out
    assert (
        "only the GM knows"
        in dantian("pearls dive Mira --at Old --odds --as Mira --choose two").err
    )
    assert dantian("pearls dive Mira --at Old --dice 6,3,1").status == 3
    assert "A shark bites! (house rule: a bite costs 1 breath)" in dantian("answer two").out
    assert "pearls" in dantian("--help").out
    assert spawn("show").status == 2
